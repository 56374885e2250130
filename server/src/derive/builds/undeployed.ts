// What lies in the files, although they show that nothing deploys it.
import { cached } from '../../text/cached';
import { addTo } from '../../text/lists';
import { folderOf, foldersAbove, rootHolding } from '../../text/uris';
import { mayDeploy, describeDeployer } from '../gitops/deployers';
import { isComponent, kustomizationIn } from '../kustomize/folders';
import type { ProjectFiles } from '../project-files';
import type { Build, BuildOwner } from './build';

// Matches /apps/.archive/, /_old/ and /apps/retired/. An app may be called `archive`, so that counts only at the top.
const ARCHIVE =
  /^\/archives?\/|\/[._](?:archives?|attic|old|trash|unused)\/|\/[._]?(?:archived|deprecated|disabled|graveyard|retired)\//i;

/** `path` counts from the top of the workspace, and starts with a slash. */
export const isArchivePath = (path: string): boolean => ARCHIVE.test(path);

export const isDeployer = (owner: BuildOwner | undefined): owner is BuildOwner =>
  owner?.tool === 'flux' || owner?.tool === 'argo';

const holdsDeployers = cached((resources: Build['resources']) => resources.some(mayDeploy));

interface DeployedBuild extends Pick<Build, 'resources'> {
  readonly owner: BuildOwner;
  /** The file or folder that is applied by hand, at the top of its chain of owners. */
  readonly top: string;
}

/** Each answer is a sentence that says why nothing deploys it, or undefined if something may. */
export class Undeployed {
  private readonly byFolder = new Map<string, DeployedBuild[]>();

  /** A build stands after the one that holds its owner. */
  constructor(
    builds: readonly Pick<Build, 'id' | 'owner' | 'folder' | 'resources'>[],
    private readonly files: Pick<ProjectFiles, 'roots' | 'get'>,
  ) {
    const tops = new Map<string | undefined, string>();
    for (const { id, owner, folder, resources } of builds) {
      const top = tops.get(owner?.parent) ?? owner?.resource.chunk.uri ?? `${folder}/`;
      tops.set(id, top);
      if (isDeployer(owner) && !isArchivePath(this.pathOf(top)))
        addTo(this.byFolder, folder, { owner, resources, top });
    }
  }

  private pathOf(uri: string): string {
    return uri.slice((rootHolding(this.files.roots, uri) ?? uri).length);
  }

  /** A folder's name alone shows nothing, so it counts only where deployers are seen to apply the rest. */
  whyArchived(uri: string): string | undefined {
    if (this.byFolder.size === 0 || !isArchivePath(this.pathOf(uri))) return undefined;
    return 'Nothing deploys it: it lies in an archive, which no Flux Kustomization or Argo CD Application applies.';
  }

  /** For a file that no build includes. */
  whyResource(uri: string): string | undefined {
    const beside = kustomizationIn(folderOf(uri), this.files.get);
    if (beside && !beside.chunk.broken) {
      return isComponent(beside)
        ? 'Nothing deploys it: no build takes it from the component beside its file.'
        : 'Nothing deploys it: the kustomization beside its file does not list it.';
    }
    const hasKustomization = (folder: string): boolean => kustomizationIn(folder, this.files.get) !== undefined;
    return this.whyArchived(uri) ?? this.whyLeftOut(uri, (_, folder) => hasKustomization(folder));
  }

  /** For a file of deployers, or a folder with a slash at its end, that no build includes. */
  whyDeployer(uri: string): string | undefined {
    // The first deployer of a cluster is applied by hand, and may lie among those that it applies.
    if (this.pathOf(uri).includes('bootstrap')) return this.whyArchived(uri);
    return this.whyArchived(uri) ?? this.whyLeftOut(uri, ({ resources }) => holdsDeployers(resources));
  }

  private whyLeftOut(uri: string, couldInclude: (build: DeployedBuild, folder: string) => boolean): string | undefined {
    const { roots, get } = this.files;
    for (const folder of foldersAbove(uri)) {
      // Any file lies below the top of the repository, and a chart's templates are not read as they are written.
      if (roots.includes(folder) || get(`${folder}/Chart.yaml`)) return undefined;
      if (kustomizationIn(folder, get)?.chunk.broken) return undefined;
      const build = this.byFolder.get(folder)?.find((one) => one.top !== uri && couldInclude(one, folder));
      if (build)
        return `Nothing deploys it: ${describeDeployer(build.owner)} builds a folder above it, and leaves it out.`;
    }
    return undefined;
  }
}
