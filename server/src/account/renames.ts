// Tells an object that got another name from one that was removed. Either way, the old object has the same fate.
import { NEWEST_RELEASE } from '../catalog/releases';
import { LAST_APPLIED } from '../cluster/updates/apply';
import { storedDifferences } from '../cluster/updates/refusals';
import { declarationOf } from '../derive/declarations/declaration';
import { annotation } from '../model/binding-spec';
import type { KubeObject } from '../model/objects';
import { fileNameOf, folderOf } from '../text/uris';
import type { Applied } from './applied';
import { areApart } from './matching';
import { Pairing } from './pairing';
import type { Sides } from './sides';

/** One ApplicationSet declares the claims of many apps, each from values of its own. */
const valuesFileOf = ({ object }: Applied): string | undefined =>
  object && declarationOf(object)?.site.span.origin?.chunk.uri;

export function homeOf(resource: Applied): string {
  const { kind, build, chunk } = resource;
  const values = valuesFileOf(resource);
  return `${kind} ${values ? folderOf(values) : (build?.folder ?? folderOf(chunk.uri))}`;
}

const canBeRenamed = ({ object, kind }: Applied): boolean => object?.role === 'storage' || kind === 'StatefulSet';

/** With `mayResize`, the size is not compared. */
function hasSameSpec(before: Applied, after: Applied, isDump: boolean, mayResize = false): boolean {
  const edit = { before: before.object as KubeObject, after: after.object as KubeObject, isDump };
  return storedDifferences({ ...edit, release: NEWEST_RELEASE }).found.every(
    ({ steps }) => steps[0] === 'metadata' || (mayResize && steps.includes('requests')),
  );
}

const valuesPathOf = ({ object }: Applied): string | undefined => object && declarationOf(object)?.site.path;

export function findRenames(
  removed: readonly Applied[],
  added: readonly Applied[],
  sides: Sides,
): ReadonlyMap<Applied, Applied> {
  const pairing = new Pairing(removed.filter(canBeRenamed), added.filter(canBeRenamed));
  const by: Pairing['by'] = (key, fits) =>
    pairing.by(key, (before, after, isOnly) => !areApart(sides, before, after) && fits(before, after, isOnly));
  const inFile = (one: Applied): string => `${homeOf(one)} ${one.chunk.uri}`;
  // First those that only moved to another namespace.
  by(
    (one) => `${inFile(one)} ${one.name}`,
    () => true,
  );
  by(
    (one) => `${homeOf(one)} ${one.name}`,
    () => true,
  );
  by(
    (one) => `${one.kind} ${fileNameOf(one.chunk.uri)} ${one.name}`,
    (before, after) => hasSameSpec(before, after, false),
  );
  // Then those that a prefix or a release's name renames.
  by(
    (one) => `${inFile(one)} ${one.root.node?.start} ${valuesPathOf(one)} ${one.chunk.text}`,
    () => true,
  );
  by(
    (one) => `${inFile(one)} ${valuesPathOf(one)}`,
    (before) => valuesPathOf(before) !== undefined,
  );
  by(inFile, (before, after, isOnlyPair) => isOnlyPair || hasSameSpec(before, after, false));
  by(homeOf, (before, after, isOnlyPair) => isOnlyPair && hasSameSpec(before, after, false, true));
  return pairing.pairs;
}

/** A dump has no files to go by, so only a lone pair with one spec counts. */
export function findRenamesInDump(
  removed: readonly Applied[],
  added: readonly Applied[],
): ReadonlyMap<Applied, Applied> {
  const wasApplied = ({ object }: Applied): boolean => !!object && annotation(object, LAST_APPLIED).present;
  const pairing = new Pairing(removed.filter(canBeRenamed), added.filter(canBeRenamed));
  pairing.by(
    ({ kind, namespace }) => `${kind} ${namespace || 'default'}`,
    (before, after, isOnlyPair) => isOnlyPair && wasApplied(before) && hasSameSpec(before, after, true),
  );
  return pairing.pairs;
}
