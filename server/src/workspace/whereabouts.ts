// Which cluster an object goes to, whether anything deploys it, and what to call its build.
import type { Location } from 'vscode-languageserver-types';
import type { Build } from '../derive/builds/build';
import { isDeployer, Undeployed } from '../derive/builds/undeployed';
import { describeDeployer } from '../derive/gitops/deployers';
import { sizeField } from '../model/binding-spec';
import type { BuildName, KubeObject } from '../model/objects';
import { chunkOf } from '../model/origins';
import { cached } from '../text/cached';
import { fileNameOf } from '../text/uris';
import type { Workspace } from './workspace';

export interface Cluster {
  readonly id: string;
  /** Empty where nothing tells one cluster from another. */
  readonly label: string;
  /** Flux or Argo CD applies to it. Otherwise it is only an overlay, a folder or a dump. */
  readonly hasDeployer?: boolean;
}

export function clusterOf(object: KubeObject, workspace: Workspace): Cluster {
  const { uri, isDump, environment } = workspace.placeOf(object);
  const cluster = workspace.buildOf(object.build)?.cluster;
  if (cluster && (cluster.hasDeployer || cluster.id !== '')) return cluster;
  return isDump ? { id: uri, label: decodeURIComponent(fileNameOf(uri)) } : { id: environment, label: environment };
}

const deployedFolders = cached(
  (builds: readonly Build[]) => new Set(builds.filter(({ owner }) => isDeployer(owner)).map(({ folder }) => folder)),
);

/** Whether it comes from a kustomization that is built on its own, although a deployer builds the same folder. */
export function isBuiltTwice(object: KubeObject, workspace: Workspace): boolean {
  let top = workspace.buildOf(object.build);
  if (!top?.cluster.isSetAside) return false;
  while (top?.owner?.parent !== undefined && top.owner.parent !== top.id)
    top = workspace.buildOf({ id: top.owner.parent });
  return top !== undefined && !top.owner && deployedFolders(workspace.builds).has(top.folder);
}

export const undeployedIn = cached(
  (workspace: Workspace) =>
    new Undeployed(workspace.builds, { roots: workspace.roots, get: (uri) => workspace.sourceFile(uri) }),
);

/** False for what lies in an archive, and for what the builds around it leave out. */
export function isDeployed(object: KubeObject, workspace: Workspace): boolean {
  const { uri, isSetAside, isDump } = workspace.placeOf(object);
  if (isSetAside) return false;
  // A kustomization may read the values of a chart, or install one, without listing it as a resource.
  const isOfValues = object.declaredBy !== undefined && !object.declaredBy.root.at('metadata.name').present;
  return object.build !== undefined || isDump || isOfValues || !undeployedIn(workspace).whyResource(uri);
}

/** Shorter than its label, and with its cluster, as in `Flux Kustomization wiki in clusters/prod`. */
export function titleOfBuild(name: BuildName, workspace: Workspace): string {
  const build = workspace.buildOf(name);
  if (!build?.owner) return name.label;
  return build.cluster.label
    ? `${describeDeployer(build.owner)} in ${build.cluster.label}`
    : describeDeployer(build.owner);
}

/** The line that sets a claim's size, if an overlay or a variable sets that in another file than the claim's. */
export function locateOverride(object: KubeObject, workspace: Workspace): Location | undefined {
  const size = sizeField(object);
  const isElsewhere = size.present && chunkOf(object, size.span).uri !== object.chunk.uri;
  return isElsewhere ? workspace.locate(object, size.span) : undefined;
}
