// A resource as it is applied to a cluster, and the chain of owners that puts it there.
import type { Build } from '../derive/builds/build';
import { declarationOf } from '../derive/declarations/declaration';
import type { Field } from '../model/field';
import type { KubeObject, ParsedChunk } from '../model/objects';
import type { Owner, Tool } from './outcome';

export interface Applied {
  readonly kind: string;
  readonly name: string;
  /** Empty where the kind has none, or where it is left to whoever applies the resource. */
  readonly namespace: string;
  readonly root: Field;
  readonly chunk: ParsedChunk;
  /** Set for storage and workloads. */
  readonly object?: KubeObject;
  /** The build that it comes out of. */
  readonly build: Build | undefined;
  /** Undefined if it is applied by hand, or by something that the files do not show. It may own itself. */
  owner: Applied | undefined;
  /** For an owner, the first of the builds that it applies. */
  ownBuild?: Build;
}

export const keyOf = ({ kind, namespace, name }: Applied): string => `${kind} ${namespace}/${name}`;

export const groupOf = (root: Field): string => root.get('apiVersion').string?.split('/')[0] ?? '';

const TOOLS = new Map<string, Tool>([
  ['kustomize.toolkit.fluxcd.io/Kustomization', 'flux'],
  ['argoproj.io/Application', 'argo'],
  ['argoproj.io/ApplicationSet', 'application-set'],
  ['helm.toolkit.fluxcd.io/HelmRelease', 'helm'],
  ['helm.cattle.io/HelmChart', 'helm'],
]);

/** The tool that acts on a resource's behalf. */
export const toolOf = ({ root, kind }: Applied): Tool => TOOLS.get(`${groupOf(root)}/${kind}`) ?? 'operator';

export const isDeployer = (resource: Applied): boolean =>
  !resource.object && ['flux', 'argo', 'application-set'].includes(toolOf(resource));

/** The tool that applies a resource. A chart may hand its claims to an operator. */
export function applierOf({ object, owner }: Applied): Tool {
  if (object && declarationOf(object)?.by === 'operator') return 'operator';
  return owner ? toolOf(owner) : 'manual';
}

export function describeApplied(resource: Applied): string {
  const tool = toolOf(resource);
  if (tool === 'flux') return `Flux Kustomization ${resource.name}`;
  return `${tool === 'argo' ? 'Argo CD Application' : resource.kind} ${resource.name}`;
}

/** How a cause names a resource. "It" is always the object that holds the data. */
export function wordFor(resource: Applied): string {
  if (!resource.object) return describeApplied(resource);
  return resource.kind === 'StatefulSet' ? 'the StatefulSet' : 'it';
}

/** The nearest first. */
export function ownersOf(resource: Applied): Applied[] {
  const owners = new Set<Applied>();
  for (let { owner } = resource; owner && !owners.has(owner); { owner } = owner) owners.add(owner);
  return [...owners];
}

/** The resource at the top of the chain, which may be the one that is asked about. */
export const topOf = (resource: Applied): Applied => ownersOf(resource).at(-1) ?? resource;

export const describeOwner = (owner: Applied): Owner => ({
  tool: toolOf(owner),
  label: describeApplied(owner),
  root: owner.root,
});
