// Flux Kustomizations and Argo CD Applications: the resources that have a folder built and applied.
import type { Chunk } from '../../model/chunk';
import type { MapNode, Node } from '../../syntax/nodes';
import { cached } from '../../text/cached';
import type { BuildOwner, BuiltResource } from '../builds/build';
import type { Kustomization } from '../kustomize/folders';
import { idOf } from '../kustomize/resources';
import { entriesAt, itemsAt, newList, newMap, nodeAt, textAt, withEntry, withValue } from '../kustomize/trees';

export type Deployer = Omit<BuildOwner, 'parent'>;

/** One folder that a deployer applies. */
export interface DeployedFolder {
  readonly folder: string;
  /** The top of the repository or artifact that the path counts from. */
  readonly root: string;
  /** The map that holds the path and its options. */
  readonly source: Node;
}

export function typeOf(node: Node): string {
  const { group, kind } = idOf(node);
  return `${group}/${kind}`;
}

export const APPLICATION_SET = 'argoproj.io/ApplicationSet';

const TOOLS = new Map<string, Deployer['tool']>([
  ['kustomize.toolkit.fluxcd.io/Kustomization', 'flux'],
  ['argoproj.io/Application', 'argo'],
]);

const deploys = cached((node: Node): boolean => TOOLS.has(typeOf(node)) || typeOf(node) === APPLICATION_SET);

export const mayDeploy = ({ node }: BuiltResource): boolean => deploys(node);

export const deployerOf = cached(({ node, chunk, partial }: BuiltResource): Deployer | undefined => {
  const tool = TOOLS.get(typeOf(node));
  // A resource with a uid was exported from a cluster, and deploys nothing from these files.
  if (!tool || nodeAt(node, 'metadata', 'uid')) return undefined;
  const namespace = textAt(node, 'metadata', 'namespace') || undefined;
  return { tool, name: idOf(node).name, namespace, resource: { node, chunk, partial } };
});

/** The maps that hold a `path`: a Kustomization's `spec`, or each source of an Application. */
export function sourcesOf({ tool, resource: { node } }: Deployer): readonly Node[] {
  const several = tool === 'argo' ? itemsAt(node, 'spec', 'sources') : [];
  const one = tool === 'argo' ? nodeAt(node, 'spec', 'source') : nodeAt(node, 'spec');
  return several.length > 0 || !one ? several : [one];
}

export function describeDeployer({ tool, name, resource }: Deployer): string {
  const kinds = { flux: 'Flux Kustomization', argo: 'Argo CD Application', helm: idOf(resource.node).kind };
  return `${kinds[tool]} ${name}`;
}

export const emptyKustomization = (folder: string, at: Node, chunk: Chunk): Kustomization => ({
  folder,
  node: newMap(at),
  chunk,
});

/** Both tools edit the folder's kustomization before they build it: a scalar is replaced, and a map or list is extended. */
export function edited(
  kustomization: Kustomization,
  settings: Readonly<Record<string, Node | undefined>>,
  additions: Readonly<Record<string, readonly Node[]>>,
): Kustomization {
  let node: MapNode = kustomization.node;
  for (const [key, value] of Object.entries(settings)) {
    const old = nodeAt(node, key);
    if (value) node = withValue(node, [key], old?.type === 'map' ? entriesAt(value).reduce(withEntry, old) : value);
  }
  for (const [key, items] of Object.entries(additions))
    if (items[0]) node = withValue(node, [key], newList(items[0], [...itemsAt(node, key), ...items]));
  return { ...kustomization, node };
}
