// Finds each resource of the baseline again, by its identity in a cluster. A namesake that was there before is never it.
import { hasKnownName } from '../cluster/updates/identity';
import { cached } from '../text/cached';
import { fileNameOf, folderOf } from '../text/uris';
import { isDeployer, keyOf, ownersOf, topOf, type Applied } from './applied';
import { clusterOf, clustersOf, idOfCluster, mayBeSameDestination, whyUndeployed } from './clusters';
import { fingerprintOf } from './content';
import { kustomizationAt, type Deployment } from './deployment';
import { groupBy, Pairing } from './pairing';
import type { Sides } from './sides';

export interface Matches {
  /** The same resource in the same cluster, which is still applied. */
  readonly successors: ReadonlyMap<Applied, Applied>;
  /** The same resource, which is still written but no longer applied. */
  readonly leftovers: ReadonlyMap<Applied, Applied>;
  /** The current resources that the baseline lacks. */
  readonly added: readonly Applied[];
}

export function areApart({ was, now }: Sides, before: Applied, after: Applied): boolean {
  const one = clusterOf(before);
  const other = clusterOf(after);
  if (one.tree === other.tree) return !mayBeSameDestination(one.destination, other.destination);
  return [was, now].some((deployment) => clustersOf(deployment).areApart(one, other));
}

/** Whether a resource has become a top of its own only because nothing includes it any more. */
function isUncovered(top: Applied, { earlier, was }: Sides): boolean {
  if (top.owner) return false;
  if (!top.build) return earlier.isBuilt(top.chunk.uri);
  const { folder } = top.build;
  return kustomizationAt(earlier, folder) !== undefined && was.buildsAt(folder).every(({ owner }) => owner);
}

function isNoLongerApplied(before: Applied, after: Applied, sides: Sides): boolean {
  const oldTop = topOf(before);
  const newTop = topOf(after);
  if (newTop.owner) return false;
  const isNewTop = ({ kind, name }: Applied): boolean => kind === newTop.kind && name === newTop.name;
  // A chart that bootstraps itself prints the same owner at two levels.
  const counterpart = [before, ...ownersOf(before)].findLast(isNewTop);
  if (counterpart?.owner && isDeployer(counterpart.owner)) return true;
  // A deployer that adopts a folder takes nothing away from it.
  if (clusterOf(after).hasDeployer && !clusterOf(before).hasDeployer) return false;
  if (isUncovered(newTop, sides)) {
    // Files whose own kustomization is deleted can be applied as they are.
    const folder = oldTop.build?.folder;
    const isUnwrapped = !newTop.build && folder === folderOf(newTop.chunk.uri) && before.namespace === after.namespace;
    return !isUnwrapped || kustomizationAt(sides.current, folder) !== undefined;
  }
  // A file that moves out of a kustomization which stays, as into an archive, has left what that one applies.
  if (oldTop.build && !newTop.build && kustomizationAt(sides.current, oldTop.build.folder)) return true;
  return whyUndeployed(after, sides.now) !== undefined && whyUndeployed(before, sides.was) === undefined;
}

/** An open namespace is whichever the resource is applied to. */
const isOpen = ({ namespace, root, object }: Applied): boolean =>
  (namespace === '' && object?.kindSpec?.namespaced !== false) || root.at('metadata.namespace').isPlaceholder;

const ownerKeyOf = ({ owner }: Applied): string => (owner ? keyOf(owner) : '');
const nameKeyOf = ({ kind, name }: Applied): string => `${kind} ${name}`;
const contentOf = ({ root: { node } }: Applied): string => (node ? fingerprintOf(node) : '');

const namesakesIn = cached(({ objects }: Deployment) => groupBy(objects, nameKeyOf));

/** Many apps call their claim `data`. Without a namespace, only its place or its content says which one it is. */
function isRecognisable(before: Applied, after: Applied, sides: Sides, isOnlyPair: boolean): boolean {
  const { earlier, current, sources } = sides;
  const { object, chunk } = before;
  // Earlier manifests that are given as one file lie nowhere in the project.
  if (sources?.has(chunk.uri)) return true;
  if (!object || (hasKnownName(object) && object.name !== undefined && !isOpen(before) && !isOpen(after))) return true;
  if (before.owner && ownerKeyOf(before) === ownerKeyOf(after)) return true;
  if (chunk.uri === after.chunk.uri || clusterOf(before).tree === clusterOf(after).tree) return true;
  if (contentOf(before) === contentOf(after)) return true;
  const endOf = (uri: string): string => `${fileNameOf(folderOf(uri))}/${fileNameOf(uri)}`;
  const isMoved = !current.sourceFile(chunk.uri) && !earlier.sourceFile(after.chunk.uri);
  const isUnique =
    isOnlyPair && object.name !== undefined && namesakesIn(sides.was).get(nameKeyOf(before))?.length === 1;
  return isMoved && (isUnique || endOf(chunk.uri) === endOf(after.chunk.uri));
}

/** From the surest sign to the weakest. */
const KEYS: readonly ((resource: Applied) => string)[] = [
  (one) => `${keyOf(one)} ${idOfCluster(clusterOf(one))} ${ownerKeyOf(one)} ${one.build?.id} ${one.chunk.uri}`,
  (one) => `${keyOf(one)} ${idOfCluster(clusterOf(one))} ${ownerKeyOf(one)} ${one.chunk.uri}`,
  (one) => `${keyOf(one)} ${idOfCluster(clusterOf(one))} ${ownerKeyOf(one)}`,
  (one) => `${keyOf(one)} ${idOfCluster(clusterOf(one))}`,
  (one) => `${keyOf(one)} ${ownerKeyOf(one)} ${contentOf(one)} ${fileNameOf(clusterOf(one).tree)}`,
  (one) => `${keyOf(one)} ${ownerKeyOf(one)} ${contentOf(one)}`,
  (one) => `${keyOf(one)} ${one.chunk.uri}`,
  keyOf,
  (one) => `${nameKeyOf(one)} ${one.chunk.uri}`,
  nameKeyOf,
];

export function match(befores: readonly Applied[], afters: readonly Applied[], sides: Sides): Matches {
  const isSame = (before: Applied, after: Applied, isOnlyPair = false): boolean =>
    (before.namespace === after.namespace || isOpen(before) || isOpen(after)) &&
    isRecognisable(before, after, sides, isOnlyPair);
  const applied = new Pairing(befores, afters);
  const isUntouched = (before: Applied, after: Applied): boolean =>
    before.root.node === after.root.node && before.build === after.build && topOf(before).build === topOf(after).build;
  const succeeds = (before: Applied, after: Applied, isOnlyPair: boolean): boolean =>
    (isUntouched(before, after) && !before.owner) ||
    (isSame(before, after, isOnlyPair) && !areApart(sides, before, after) && !isNoLongerApplied(before, after, sides));
  for (const key of KEYS) applied.by(key, succeeds);

  const unapplied = new Pairing(applied.befores, applied.afters);
  const isLeftOver = (before: Applied, after: Applied): boolean => isNoLongerApplied(before, after, sides);
  unapplied.by((one) => `${one.kind} ${one.chunk.uri} ${one.name}`, isLeftOver);
  unapplied.by((one) => `${one.kind} ${one.chunk.uri} ${one.root.node?.start} ${one.chunk.text}`, isLeftOver);
  unapplied.by(nameKeyOf, (before, after) => isLeftOver(before, after) && isSame(before, after));
  const added = unapplied.afters.filter((after) => !isUncovered(topOf(after), sides));
  return { successors: applied.pairs, leftovers: unapplied.pairs, added };
}
