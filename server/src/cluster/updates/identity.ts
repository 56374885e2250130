// What makes two objects the same one in a cluster, and who puts each there.
import type { Build } from '../../derive/builds/build';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { Workspace } from '../../workspace/workspace';

/** As written, even where a template or a variable decides it. */
export const written = ({ node }: Field): string => (node?.type === 'scalar' && node.value !== null ? node.source : '');

export const writtenNameOf = ({ name, root, declaredBy }: KubeObject): string =>
  name ?? (written(root.at('metadata.name')) || (declaredBy ? written(root.at('metadata.generateName')) : ''));

/** Empty where it is left to whoever applies the object. */
export const namespaceOf = (object: KubeObject): string =>
  object.kindSpec?.namespaced === false ? '' : (object.namespace ?? written(object.root.at('metadata.namespace')));

/** Whether its name tells it from every other object. What stands in for a declared one's name does. */
export const hasKnownName = ({ name, root, declaredBy }: KubeObject): boolean =>
  (name !== undefined || (declaredBy !== undefined && !declaredBy.root.at('metadata.name').isPlaceholder)) &&
  !root.at('metadata.namespace').isPlaceholder;

/** The HelmRelease, custom resource or values file that declares it. Empty for any other object. */
export function declarerKey({ declaredBy, chunk }: KubeObject): string {
  if (!declaredBy) return '';
  const parts = ['kind', 'metadata.namespace', 'metadata.name'].map((path) => written(declaredBy.root.at(path)));
  return declaredBy.root.get('kind').present ? parts.join('/') : chunk.uri;
}

export const buildById = (workspace: Workspace, id: string | undefined): Build | undefined =>
  id === undefined ? undefined : workspace.buildOf({ id });

/** A build, the build that holds its Kustomization or Application, and so on up. */
export function buildChain(workspace: Workspace, id: string | undefined): Build[] {
  const chain: Build[] = [];
  for (let build = buildById(workspace, id); build && !chain.includes(build);) {
    chain.push(build);
    build = buildById(workspace, build.owner?.parent);
  }
  return chain;
}
