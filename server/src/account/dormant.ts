// What lies in the files, but is deployed by nothing.
import type { Build } from '../derive/builds/build';
import { mayDeploy } from '../derive/gitops/deployers';
import { kustomizationIn, type Kustomization } from '../derive/kustomize/folders';
import { cached } from '../text/cached';
import { folderOf, foldersAbove } from '../text/uris';
import type { Workspace } from '../workspace/workspace';
import { isDeployer, topOf, type Applied } from './applied';
import type { Deployment } from './deployment';

export const kustomizationAt = (workspace: Workspace, folder: string): Kustomization | undefined =>
  kustomizationIn(folder, (uri) => workspace.sourceFile(uri));

const holdsDeployers = cached(({ resources }: Build) => resources.some(mayDeploy));

/** Why nothing deploys a resource, as a sentence. Undefined if something may. */
export function whyDormant(resource: Applied, deployment: Deployment): string | undefined {
  const { workspace } = deployment;
  const top = topOf(resource);
  if (top.build || top.object?.declaredBy) return undefined;
  const { uri } = top.chunk;
  if (!isDeployer(top)) {
    const beside = kustomizationAt(workspace, folderOf(uri));
    if (beside && !beside.chunk.broken)
      return 'Nothing deploys it: the kustomization beside its file does not list it.';
  }
  for (const folder of foldersAbove(uri)) {
    // Any file lies below the top of the repository, and a chart's templates are not read as they are written.
    if (workspace.roots.includes(folder) || workspace.sourceFile(`${folder}/Chart.yaml`)) return undefined;
    const kustomization = kustomizationAt(workspace, folder);
    if (kustomization?.chunk.broken) return undefined;
    const leavesItOut = (build: Build): boolean => {
      const owner = deployment.ownerOf(build);
      if (!owner || !isDeployer(owner) || topOf(owner) === top) return false;
      return isDeployer(top) ? holdsDeployers(build) : kustomization !== undefined;
    };
    const build = deployment.buildsAt(folder).find(leavesItOut);
    if (build) return `Nothing deploys it: ${build.label} does not include its file.`;
  }
  return undefined;
}
