// Tells an object that was renamed from one that was removed, and either from one that only cannot be read just now.
import { NEWEST_RELEASE } from '../../catalog/releases';
import { LAST_APPLIED } from '../../cluster/updates/apply';
import { buildById, buildChain, hasKnownName, nameOf } from '../../cluster/updates/identity';
import { storedDifferences } from '../../cluster/updates/refusals';
import { declarationOf } from '../../derive/declarations/declaration';
import { annotation } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import type { SourceFile } from '../../model/source-file';
import type { Change } from '../../rules/changes/change';
import { folderOf } from '../../text/uris';
import type { Workspace } from '../../workspace/workspace';
import { groupBy, pairUp } from './pairing';
import type { Sides } from './sides';

/** Among more pairs than this, nothing is taken for a rename by its content. */
const MAX_COMPARED_PAIRS = 2500;

const homeOf = (workspace: Workspace, { kind, build, chunk }: KubeObject): string =>
  `${kind} ${buildById(workspace, build?.id)?.folder ?? folderOf(chunk.uri)}`;

const hasSameSpec = ({ before, isDump }: Change, after: KubeObject): boolean =>
  storedDifferences({ before, after, isDump, release: NEWEST_RELEASE }).found.every(
    ({ steps }) => steps[0] === 'metadata',
  );

function renameLikeness(change: Change, after: KubeObject, isOnlyPair: boolean): number {
  const { before, isDump } = change;
  const isSameSpec = hasSameSpec(change, after);
  if (isDump) return Number(isSameSpec && isOnlyPair && annotation(before, LAST_APPLIED).present);
  const isSameFile = before.chunk.uri === after.chunk.uri;
  const isSamePlace =
    isSameFile &&
    before.declaredBy !== undefined &&
    declarationOf(before)?.site.path === declarationOf(after)?.site.path;
  const signs = Number(isSameFile) + Number(isSameSpec) + Number(isOnlyPair) + Number(isSamePlace);
  return signs >= 2 ? signs : 0;
}

const brokenParts = (file: SourceFile | undefined): number =>
  file?.tooLarge ? Infinity : (file?.allChunks.filter(({ broken }) => broken).length ?? 0);

/** Whether an object that is not found may still be there: in text that is half typed, or under a name that is not known. */
function mayBeHidden(
  { baseline: { workspace: earlier }, current, changed }: Sides,
  added: readonly KubeObject[],
): (before: KubeObject) => boolean {
  const broken = [...changed].filter(
    (uri) => brokenParts(current.sourceFile(uri)) > brokenParts(earlier.sourceFile(uri)),
  );
  const unnamed = new Set(added.filter((object) => !hasKnownName(object)).map((object) => homeOf(current, object)));
  return (before) => {
    const chain = buildChain(earlier, before.build?.id);
    const isIncomplete = chain.some(({ id, isIncomplete: was }) => !was && buildById(current, id)?.isIncomplete);
    // A kustomization that still lists a deleted file fails to build, until that entry is removed too.
    const isFileGone = !current.sourceFile(before.chunk.uri);
    const isUnread = broken.some(
      (uri) => uri === before.chunk.uri || chain.length > 0 || current.sourceFile(uri)?.text.includes(nameOf(before)),
    );
    return !hasKnownName(before) || unnamed.has(homeOf(earlier, before)) || (isIncomplete && !isFileGone) || isUnread;
  };
}

/** Turns removals into renames where one of `fresh`, the objects that are new or edited, has taken the place. */
export function withRenames(
  sides: Sides,
  changes: readonly Change[],
  fresh: readonly KubeObject[],
  areApart: (before: KubeObject, after: KubeObject) => boolean,
): Change[] {
  const isLost = ({ relation }: Change): boolean => relation === 'removed' || relation === 'unbuilt';
  if (!changes.some(isLost)) return [...changes];
  const { baseline, current } = sides;
  const matched = new Set(changes.map(({ after }) => after));
  const canBeRenamed = ({ role, kind }: KubeObject): boolean => role === 'storage' || kind === 'StatefulSet';
  const added = fresh.filter((object) => !matched.has(object) && canBeRenamed(object));
  const isHidden = mayBeHidden(sides, added);
  const kept = changes.filter((change) => !isLost(change) || !isHidden(change.before));
  const removed = new Map(
    kept
      .filter(({ relation, before }) => relation === 'removed' && canBeRenamed(before))
      .map((change) => [change.before, change]),
  );
  const renames = new Map<KubeObject, KubeObject>();

  function pairWithin(
    keyOf: (workspace: Workspace, object: KubeObject) => string,
    likeness: typeof renameLikeness,
  ): void {
    const taken = new Set(renames.values());
    const candidates = groupBy(
      added.filter((after) => !taken.has(after)),
      (after) => keyOf(current, after),
    );
    const left = [...removed.keys()].filter((before) => !renames.has(before));
    for (const [key, befores] of groupBy(left, (before) => keyOf(baseline.workspace, before))) {
      const afters = candidates.get(key) ?? [];
      const count = befores.length * afters.length;
      const score = (before: KubeObject, after: KubeObject): number =>
        areApart(before, after) ? 0 : likeness(removed.get(before) as Change, after, count === 1);
      for (const pair of count > MAX_COMPARED_PAIRS ? [] : pairUp(befores, afters, score)) renames.set(...pair);
    }
  }
  // First those that only moved to another namespace.
  pairWithin(
    (_, object) => `${object.kind} ${nameOf(object)}`,
    ({ before, isDump }, after) =>
      isDump ? 0 : 1 + Number(before.chunk.uri === after.chunk.uri) + Number(before.build?.id === after.build?.id),
  );
  const fromDump = [...removed.values()].some(({ isDump }) => isDump);
  pairWithin(fromDump ? (_, { kind, namespace }) => `${kind} ${namespace ?? 'default'}` : homeOf, renameLikeness);
  return kept.map((change) => {
    const after = renames.get(change.before);
    return after ? { ...change, relation: 'renamed', after } : change;
  });
}
