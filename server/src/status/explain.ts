// One object -> what its status means.
import type { Release } from '../catalog/releases';
import type { KubeObject } from '../manifest/objects';
import type { FileView } from '../workspace/view';
import type { Workspace } from '../workspace/workspace';
import { readAttachment } from './attachment';
import { readClaim } from './claim';
import type { Concern, Explanation, Reading, Surroundings } from './explanation';
import { isDeleting } from './fields';
import { readSnapshot } from './snapshot';
import { readVolume } from './volume';

const READERS = new Map<string, (object: KubeObject, around: Surroundings) => Reading>([
  ['PersistentVolumeClaim', readClaim],
  ['PersistentVolume', readVolume],
  ['VolumeAttachment', readAttachment],
  ['VolumeSnapshot', readSnapshot],
  ['VolumeSnapshotContent', readSnapshot],
]);

export const EXPLAINED_KINDS: readonly string[] = [...READERS.keys()];

/** A claim template is no claim: a dumped StatefulSet shows its templates as Pending for ever. */
export const canBeExplained = ({ role, kind, unit }: KubeObject): boolean => role === 'storage' && READERS.has(kind) && !unit.broken;

/** The gravest first. */
export function concernsOf(object: KubeObject, around: Surroundings): { concerns: Concern[]; calm: Reading['calm'] } {
  const reading = canBeExplained(object) ? READERS.get(object.kind)?.(object, around) : undefined;
  const concerns = reading?.concerns.flatMap((concern) => concern ?? []) ?? [];
  return { concerns: concerns.sort((a, b) => Number(b.state === 'stuck') - Number(a.state === 'stuck')), calm: reading?.calm };
}

function explain(object: KubeObject, around: Surroundings): Explanation | undefined {
  const { concerns: all, calm } = concernsOf(object, around);
  const concerns = all.filter(({ isConsequence, severity }) => !isConsequence && severity !== 'hint');
  const [first, ...others] = concerns;
  if (!first) return calm && { ...calm, state: 'healthy', concerns };
  return { state: first.state, headline: others.length > 0 ? `${first.headline} (and ${others.length} more)` : first.headline, concerns };
}

type Explainer = (uri: string, object: KubeObject) => Explanation | undefined;
const explainers = new WeakMap<Workspace, Map<Release, Explainer>>();

/** Undefined for a manifest: without a status it can have faults, but no state. */
export function explanationOf({ workspace, release, uri }: FileView, object: KubeObject): Explanation | undefined {
  if (!canBeExplained(object) || (object.root.get('status').entries.length === 0 && !isDeleting(object))) return undefined;
  const byRelease = explainers.get(workspace) ?? new Map<Release, Explainer>();
  const explainer = byRelease.get(release) ?? workspace.memoize((subject, neighbours) => explain(subject, { neighbours, release }));
  explainers.set(workspace, byRelease.set(release, explainer));
  return explainer(uri, object);
}
