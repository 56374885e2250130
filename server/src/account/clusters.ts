// Which cluster a resource goes to, if any. Two are apart by what deploys to them, and never by the words in a path.
import type { BuildCluster } from '../derive/builds/build';
import { destinationOf as destinationIn, labelOfDestination } from '../derive/builds/clusters';
import { cached } from '../text/cached';
import { addTo } from '../text/lists';
import { fileNameOf, folderOf, isInside } from '../text/uris';
import { undeployedIn } from '../workspace/whereabouts';
import type { Workspace } from '../workspace/workspace';
import { isDeployer, keyOf, toolOf, topOf, type Applied } from './applied';
import { Deployment } from './deployment';

export type DeploymentCluster = Pick<BuildCluster, 'tree' | 'destination' | 'hasDeployer' | 'label'>;

/** Where an owner sends its resources. Empty for the cluster that it runs in. */
export const destinationOf = (owner: Applied): string =>
  destinationIn(owner.root.get('spec').node, toolOf(owner) === 'argo');

/** Argo CD knows one cluster both by its name and by its address, and the files do not show which go together. */
export function mayBeSameDestination(one: string, other: string): boolean {
  const forms = [one, other].map((destination) => destination.split(' ')[0]);
  return one === other || (forms.includes('name') && forms.includes('server'));
}

/** That of the build which holds a resource. A file that no build includes goes with its folder. */
const clusterAround = ({ build, chunk }: Applied): DeploymentCluster =>
  build?.cluster ?? { tree: folderOf(chunk.uri), destination: '', hasDeployer: false, label: '' };

/** An owner whose source is not in the files has no build, but its values may still declare claims. */
const clusterOwnedBy = cached((owner: Applied): DeploymentCluster => {
  if (owner.ownBuild) return owner.ownBuild.cluster;
  const around = clusterAround(owner);
  const destination = destinationOf(owner);
  const own = destination === '' ? {} : { destination, label: labelOfDestination(destination) };
  return { ...around, ...own, hasDeployer: around.hasDeployer || isDeployer(owner) };
});

export const clusterOf = (resource: Applied): DeploymentCluster =>
  resource.owner ? clusterOwnedBy(resource.owner) : clusterAround(resource);

/** Why nothing deploys a resource, as a sentence. Undefined if something may. */
export function whyUndeployed(resource: Applied, { workspace }: Deployment): string | undefined {
  const top = topOf(resource);
  const build = top.build ?? top.ownBuild;
  if (build) return build.cluster.whyUndeployed;
  const undeployed = undeployedIn(workspace);
  const { uri } = top.chunk;
  // A kustomization may read the values of a chart without listing them as a resource.
  if (top.object?.declaredBy) return undeployed.whyArchived(uri);
  return isDeployer(top) ? undeployed.whyDeployer(uri) : undeployed.whyResource(uri);
}

export const idOfCluster = ({ tree, destination }: DeploymentCluster): string => `${tree} ${destination}`;

class Clusters {
  /** For each tree, what it defines that another tree defines too. One cluster cannot hold both. */
  private readonly contested = new Map<string, Set<string>>();

  constructor(private readonly deployment: Deployment) {
    const treesByKey = new Map<string, string[]>();
    const named = deployment.objects.filter(({ namespace }) => namespace !== '');
    for (const resource of [...deployment.resources.filter(isDeployer), ...named]) {
      const { tree, destination } = clusterOf(resource);
      addTo(treesByKey, `${destination} ${keyOf(resource)}`, tree);
    }
    // Overlays of one base are alternatives, whatever they call their objects.
    for (const build of deployment.workspace.builds)
      if (build.isVariant && !build.owner) addTo(treesByKey, 'overlay', build.cluster.tree);
    for (const [key, trees] of treesByKey) {
      if (trees.every((tree) => tree === trees[0])) continue;
      for (const tree of trees) this.contested.set(tree, (this.contested.get(tree) ?? new Set<string>()).add(key));
    }
  }

  /** Whether the files show that they are two clusters. */
  areApart(one: DeploymentCluster, other: DeploymentCluster): boolean {
    if (one.hasDeployer && other.hasDeployer) {
      if (!mayBeSameDestination(one.destination, other.destination)) return true;
      if (one.destination !== '') return false;
    }
    const own = this.contested.get(one.tree);
    const theirs = this.contested.get(other.tree);
    if (!own || !theirs || own === theirs) return false;
    for (const key of own) if (theirs.has(key)) return true;
    return false;
  }

  /** Trees that have no label are named only where they define the same object, and so need telling apart. */
  labelOf({ tree, label }: DeploymentCluster): string {
    if (label !== '' || !this.contested.has(tree)) return label;
    const root = this.deployment.workspace.roots.find((folder) => isInside(folder, tree));
    return decodeURIComponent(root === undefined || root === tree ? fileNameOf(tree) : tree.slice(root.length + 1));
  }
}

/** For questions about one snapshot, with no edit. */
export const deploymentOf = cached((workspace: Workspace) => new Deployment(workspace));

export const clustersOf = cached((deployment: Deployment) => new Clusters(deployment));

export const clusterLabelOf = (resource: Applied, deployment: Deployment): string =>
  clustersOf(deployment).labelOf(clusterOf(resource));
