// Which outcomes concern the files and folders that the user asked about.
import type { Outcome } from '../../account/outcome';
import { kustomizationAt } from '../../account/dormant';
import { buildChain } from '../../cluster/updates/identity';
import { resourcePathsOf, uriAt } from '../../derive/kustomize/folders';
import { scalarsAt } from '../../derive/kustomize/trees';
import type { KubeObject } from '../../model/objects';
import { originUris } from '../../model/origins';
import { folderOf, foldersAbove } from '../../text/uris';
import type { Workspace } from '../../workspace/workspace';
import type { Sides } from './sides';

export function coverageOf({ baseline, current, changed, covers }: Sides): (outcome: Outcome) => boolean {
  if (!covers) return () => true;
  const existing = [...changed].filter((uri) => current.sourceFile(uri) && !baseline.sources?.has(uri));
  // A hook names the files that changed, but cannot name those that are deleted.
  const isNamed = (uri: string): boolean => covers(uri) && !covers(folderOf(uri));
  const isWholeEdit = existing.length > 0 && existing.every(isNamed);
  const touched = new Set([...changed].filter(covers).flatMap((uri) => [...foldersAbove(uri)]));
  const known = new Map<string, boolean>();

  /** Whether a covered file that changed lies in a folder, or in one that its kustomization includes. */
  function readsCoveredEdit(folder: string): boolean {
    if (known.has(folder)) return known.get(folder) === true;
    known.set(folder, false);
    const included = [baseline.workspace, current].flatMap((side) => {
      const node = kustomizationAt(side, folder)?.node;
      return node ? [...resourcePathsOf(node), ...scalarsAt(node, 'components')] : [];
    });
    const reads = touched.has(folder) || included.some(({ source }) => readsCoveredEdit(uriAt(folder, source)));
    known.set(folder, reads);
    return reads;
  }

  const concerns = (object: KubeObject | undefined, side: Workspace): boolean => {
    if (!object) return false;
    const { chunk, root, build } = object.owner ?? object;
    if (covers(chunk.uri) || (root.node && [...originUris(root.node)].some(covers))) return true;
    const [own] = buildChain(side, build?.id);
    return own !== undefined && (covers(own.folder) || readsCoveredEdit(own.folder));
  };

  return (outcome) => {
    const { before, after, owners, removed, isDump, action } = outcome;
    if (concerns(before, baseline.workspace) || concerns(after, current)) return true;
    if (action === 'unchanged' && outcome.lostSafeguards.length === 0) return false;
    if (isWholeEdit || (isDump && !after)) return true;
    const roots = [removed, ...owners.map(({ root }) => root), ...outcome.lostSafeguards.map(({ was }) => was)];
    const isEditedAbove = buildChain(baseline.workspace, before?.build?.id).some(({ owner }) => {
      const uri = owner?.resource.chunk.uri;
      return uri !== undefined && [...foldersAbove(uri)].some((folder) => hasCoveredKustomization(folder));
    });
    return isEditedAbove || roots.some((root) => root?.node && [...originUris(root.node)].some(covers));
  };

  function hasCoveredKustomization(folder: string): boolean {
    const uri = kustomizationAt(current, folder)?.chunk.uri;
    return uri !== undefined && changed.has(uri) && covers?.(uri) === true;
  }
}
