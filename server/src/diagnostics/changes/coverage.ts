// Which outcomes concern the files and folders that the user asked about.
import type { Outcome } from '../../account/outcome';
import { buildChain } from '../../cluster/updates/identity';
import type { Build } from '../../derive/builds/build';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { originUris } from '../../model/origins';
import { cached } from '../../text/cached';
import { folderOf } from '../../text/uris';
import type { Workspace } from '../../workspace/workspace';
import type { ComparedSnapshots } from './sides';

/** A hook names the files that changed, but cannot name those that are deleted. */
export function namesWholeEdit({ baseline, current, changed, covers }: ComparedSnapshots): boolean {
  if (!covers) return true;
  const existing = [...changed].filter((uri) => current.sourceFile(uri) && !baseline.sources?.has(uri));
  return existing.length > 0 && existing.every((uri) => covers(uri) && !covers(folderOf(uri)));
}

export function coverageOf(sides: ComparedSnapshots): (outcome: Outcome) => boolean {
  const { baseline, current, changed, covers } = sides;
  if (!covers) return () => true;
  const isWholeEdit = namesWholeEdit(sides);
  const readsCoveredEdit = cached(({ reads }: Build) => [...reads].some((uri) => changed.has(uri) && covers(uri)));
  const isWrittenHere = (field: Field | undefined): boolean =>
    field?.node !== undefined && [...originUris(field.node)].some(covers);

  function isAskedAbout(object: KubeObject | undefined, side: Workspace): boolean {
    if (!object || !covers) return false;
    const { chunk, root, build } = object.owner ?? object;
    const own = side.buildOf(build);
    return covers(chunk.uri) || isWrittenHere(root) || (own !== undefined && covers(own.folder));
  }

  return ({ before, after, owners, removed, isDump, action, lostSafeguards }) => {
    if (isAskedAbout(before, baseline.workspace) || isAskedAbout(after, current)) return true;
    if (action === 'unchanged' && lostSafeguards.length === 0) return false;
    if (isWholeEdit || (isDump && !after)) return true;
    const builds = [...buildChain(baseline.workspace, before?.build?.id), ...buildChain(current, after?.build?.id)];
    const causes = [removed, ...owners.map(({ root }) => root), ...lostSafeguards.map(({ was }) => was)];
    return builds.some(readsCoveredEdit) || causes.some(isWrittenHere);
  };
}
