// What makes two objects the same one in a cluster, and who puts each there.
import type { Build, BuildOwner } from '../../derive/builds/build';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { Workspace } from '../../workspace/workspace';

/** As written, even where a template or a variable decides it. */
const written = ({ node }: Field): string => (node?.type === 'scalar' && node.value !== null ? node.source : '');

export const nameOf = ({ name, root, declaredBy }: KubeObject): string =>
  name ?? (written(root.at('metadata.name')) || (declaredBy ? written(root.at('metadata.generateName')) : ''));

/** Empty where it is left to whoever applies the object. */
export const namespaceOf = (object: KubeObject): string =>
  object.kindSpec?.namespaced === false ? '' : (object.namespace ?? written(object.root.at('metadata.namespace')));

/** Whether its name tells it from every other object. What stands in for a declared one's name does. */
export const hasKnownName = ({ name, root, declaredBy }: KubeObject): boolean =>
  (name !== undefined || (declaredBy !== undefined && !declaredBy.root.at('metadata.name').isPlaceholder)) &&
  !root.at('metadata.namespace').isPlaceholder;

export const resourceKey = (root: Field): string =>
  ['kind', 'metadata.namespace', 'metadata.name'].map((path) => written(root.at(path))).join('/');

/** The HelmRelease, custom resource or values file that declares it. Empty for any other object. */
export function declarerKey({ declaredBy, chunk }: KubeObject): string {
  if (!declaredBy) return '';
  return declaredBy.root.get('kind').present ? resourceKey(declaredBy.root) : chunk.uri;
}

export const ownerKey = (owner: BuildOwner | undefined): string =>
  owner ? `${owner.tool}/${owner.namespace ?? ''}/${owner.name}` : '';

export const ownerLabel = ({ tool, name }: BuildOwner): string =>
  `${tool === 'flux' ? 'Flux Kustomization' : 'Argo CD Application'} ${name}`;

const knownBuilds = new WeakMap<readonly Build[], ReadonlyMap<string, Build>>();

export function buildById({ builds }: Workspace, id: string | undefined): Build | undefined {
  if (id === undefined) return undefined;
  const byId = knownBuilds.get(builds) ?? new Map(builds.map((build) => [build.id, build]));
  knownBuilds.set(builds, byId);
  return byId.get(id);
}

/** A build, the build that holds its Kustomization or Application, and so on up. */
export function buildChain(workspace: Workspace, id: string | undefined): Build[] {
  const chain: Build[] = [];
  for (let build = buildById(workspace, id); build && !chain.includes(build);) {
    chain.push(build);
    build = buildById(workspace, build.owner?.parent);
  }
  return chain;
}

/** Whether what `before` applied is applied by nothing once `after` has taken its place, as in an archive. */
export function isCutOff(earlier: Workspace, before: Build, current: Workspace, after: Build | undefined): boolean {
  const was = buildChain(earlier, before.id);
  const is = buildChain(current, after?.id);
  if (before.owner && !after?.owner) return true;
  const oldTop = was.at(-1);
  const newTop = is.at(-1);
  if (!oldTop || is.some(({ id }) => id === oldTop.id)) return false;
  // A tree that was moved as a whole has another top, and loses nothing unless a Kustomization is left on its own.
  if (!buildById(current, oldTop.id)) return was.length > 1 && is.length === 1;
  return !newTop || !buildById(earlier, newTop.id) || buildById(earlier, newTop.id)?.owner?.parent !== undefined;
}
