// Tells clusters apart by what deploys to them, and never by the words in a path.
import { destinationOf as destinationIn, labelOfDestination } from '../derive/builds/clusters';
import type { Build } from '../derive/builds/build';
import { cached } from '../text/cached';
import { addTo } from '../text/lists';
import { fileNameOf, folderOf, isInside } from '../text/uris';
import type { Workspace } from '../workspace/workspace';
import { isDeployer, keyOf, ownersOf, toolOf, topOf, type Applied } from './applied';
import { Deployment } from './deployment';

export interface Cluster {
  /** The folder at the top of the tree of owners. Two trees may still go to one cluster. */
  readonly tree: string;
  /** Such as `server https://eu.example.com`. Empty for the cluster that the top of the tree is applied to. */
  readonly destination: string;
  /** Whether a Flux Kustomization or an Argo CD Application deploys to it. */
  readonly hasDeployer: boolean;
}

/** Where an owner sends its resources. Empty for the cluster that it runs in. */
export const destinationOf = (owner: Applied): string =>
  destinationIn(owner.root.get('spec').node, toolOf(owner) === 'argo');

/** Argo CD knows one cluster both by its name and by its address, and the files do not show which go together. */
export function mayBeSameDestination(one: string, other: string): boolean {
  const forms = [one, other].map((destination) => destination.split(' ')[0]);
  return one === other || (forms.includes('name') && forms.includes('server'));
}

/** A chart that nothing installs is rendered once for each of its values files. */
const treeOf = ({ valuesFile, folder }: Build): string => valuesFile ?? folder;

const treeAbove = ({ build, chunk }: Applied): string => (build ? treeOf(build) : folderOf(chunk.uri));

function clusterBelow(owners: readonly Applied[], top: Applied): Cluster {
  return {
    tree: treeAbove(top),
    destination: owners.map(destinationOf).find(Boolean) ?? '',
    hasDeployer: owners.some(isDeployer),
  };
}

const clusterOwnedBy = cached((owner: Applied) =>
  clusterBelow([...new Set([owner, ...ownersOf(owner)])], topOf(owner)),
);

export function clusterOf(resource: Applied): Cluster {
  return resource.owner ? clusterOwnedBy(resource.owner) : clusterBelow([], resource);
}

export const idOfCluster = ({ tree, destination }: Cluster): string => `${tree} ${destination}`;

export class Clusters {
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
      if (build.isVariant && !build.owner) addTo(treesByKey, 'overlay', treeOf(build));
    for (const [key, trees] of treesByKey) {
      if (trees.every((tree) => tree === trees[0])) continue;
      for (const tree of trees) this.contested.set(tree, (this.contested.get(tree) ?? new Set<string>()).add(key));
    }
  }

  /** Whether the files show that they are two clusters. */
  areApart(one: Cluster, other: Cluster): boolean {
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

  /** Empty where nothing sets it apart from the rest of the files. */
  labelOf({ tree, destination }: Cluster): string {
    if (destination !== '') return labelOfDestination(destination);
    const isBootstrapped = this.deployment.buildsAt(tree).some(({ id, owner }) => owner?.parent === id);
    if (!isBootstrapped && !this.contested.has(tree)) return '';
    const root = this.deployment.workspace.roots.find((folder) => isInside(folder, tree));
    return decodeURIComponent(root === undefined || root === tree ? fileNameOf(tree) : tree.slice(root.length + 1));
  }
}

/** For questions about one snapshot, with no edit. */
export const deploymentOf = cached((workspace: Workspace) => new Deployment(workspace));

export const clustersOf = cached((deployment: Deployment) => new Clusters(deployment));
