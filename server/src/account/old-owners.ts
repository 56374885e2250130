// What an owner builds from the current files while the cluster still has its old settings.
import { written } from '../cluster/updates/identity';
import type { Build } from '../derive/builds/build';
import { idOf } from '../derive/kustomize/resources';
import { Field } from '../model/field';
import { originUris } from '../model/origins';
import { cached } from '../text/cached';
import { foldersAbove } from '../text/uris';
import type { Workspace } from '../workspace/workspace';
import { isDeployer, type Applied } from './applied';
import type { Matches } from './matching';
import { groupBy } from './pairing';
import type { Sides } from './sides';

/** Every folder that holds a file, at any depth. */
export const foldersOf = cached((workspace: Workspace) => {
  const folders = new Set<string>();
  for (const { uri } of workspace.sourceFiles()) {
    for (const folder of foldersAbove(uri)) {
      if (folders.has(folder)) break;
      folders.add(folder);
    }
  }
  return folders;
});

const buildKey = ({ owner, folder }: Build): string => `${owner?.tool} ${owner?.name} ${folder}`;

const resourceKeysOf = cached(
  ({ resources }: Build) =>
    new Set(
      resources.map(
        ({ node }) => `${idOf(node).kind} ${written(Field.root(node, undefined, false).at('metadata.name'))}`,
      ),
    ),
);

export class OldOwners {
  private rebuilt: ReadonlyMap<string, readonly Build[]> | undefined;

  constructor(
    private readonly sides: Sides,
    private readonly matches: Matches,
  ) {}

  /** Whether an owner that has moved on, or left the files, still builds its old folder, but without the resource. */
  drops(owner: Applied, resource: Applied): boolean {
    const { build } = resource;
    if (!build || resource.object?.declaredBy || !this.hasLeftItsFolder(owner)) return false;
    this.rebuilt ??= this.rebuild();
    const builds = this.rebuilt.get(buildKey(build)) ?? [];
    const fails = ({ problems }: Build): boolean => problems.some(({ code }) => code === 'build-fails');
    return builds.some((one) => !fails(one) && !resourceKeysOf(one).has(`${resource.kind} ${resource.name}`));
  }

  private hasLeftItsFolder(owner: Applied): boolean {
    const { was, now, current } = this.sides;
    const [build] = was.buildsOf(owner);
    const ownerNow = this.matches.successors.get(owner);
    if (!build || (ownerNow && now.buildsOf(ownerNow)[0]?.folder === build.folder)) return false;
    return isDeployer(owner) && foldersOf(current).has(build.folder);
  }

  /** All such owners are put back at once, so that the files are built once more at most. */
  private rebuild(): Map<string, Build[]> {
    const { was, earlier, current, changed } = this.sides;
    const uris = new Set<string>();
    for (const owner of was.resources)
      if (owner.root.node && this.hasLeftItsFolder(owner)) originUris(owner.root.node, uris);
    const reverted = [...uris].filter((uri) => changed.has(uri));
    const { builds } = current.with(reverted.map((uri) => ({ uri, text: earlier.sourceFile(uri)?.text })));
    return groupBy(builds, buildKey);
  }
}
