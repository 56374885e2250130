// The values of a backup tool's chart, as an object that the claims of its cluster can look up.
import { derivedObjects, type BuildName, type KubeObject } from '../../model/objects';
import { BACKUP_CHARTS, BACKUP_RELEASE } from '../../model/related-kinds';
import type { BuiltRelease } from '../helm/built-release';
import { valuesOf } from './releases';
import { compose, entriesOf, fieldOf } from './compose';

export function backupReleaseOf({ chart, state, written, at, chunk }: BuiltRelease, build: BuildName): KubeObject[] {
  if (!BACKUP_CHARTS.some((name) => name === chart)) return [];
  const [group, kind] = BACKUP_RELEASE.split('/');
  const given = entriesOf(fieldOf(valuesOf(written.layers)));
  // Where the chart is rendered, its schedules are resources of the build.
  const values = state === 'rendered' ? { ...given, schedules: undefined } : given;
  const node = compose({ apiVersion: `${group}/v1`, kind, metadata: { name: chart }, values }, at);
  return node ? derivedObjects(node, chunk, { build }) : [];
}
