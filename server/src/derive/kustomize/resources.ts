// A resource on its way through a build, and how kustomize tells resources apart.
import type { Chunk } from '../../model/chunk';
import type { SourceFile } from '../../model/source-file';
import { resourceIn } from '../../model/origins';
import { KEY_OR_KIND_WORDS } from '../../model/storage-words';
import type { Entry, MapNode, Node } from '../../syntax/nodes';
import { cached } from '../../text/cached';
import type { BuiltResource } from '../builds/build';
import { asString, asUnknown, entriesAt, itemsAt, mapScalars, mapScalarsOf, mapValues, nodeAt, textAt } from './trees';

export interface ResourceId {
  readonly group: string;
  readonly version: string;
  readonly kind: string;
  readonly name: string;
  /** `default` where none is written, and empty for a kind that has none. */
  readonly namespace: string;
}

export interface Resource extends BuiltResource {
  /** What it was called before, oldest first. Patches and references may still use those names. */
  readonly earlierIds?: readonly ResourceId[];
  readonly prefixes?: readonly string[];
  readonly suffixes?: readonly string[];
  readonly needsHash?: boolean;
  /** Set once a merge patch has replaced its `volumeClaimTemplates`. */
  readonly replacedTemplates?: { readonly by: Entry; readonly earlier: readonly Node[] };
}

// kustomize knows the kinds of Kubernetes 1.21. It gives any other kind a namespace.
const CLUSTER_SCOPED = new Set(
  Object.entries({
    '': 'ComponentStatus Namespace Node PersistentVolume',
    'admissionregistration.k8s.io': 'MutatingWebhookConfiguration ValidatingWebhookConfiguration',
    'apiextensions.k8s.io': 'CustomResourceDefinition',
    'apiregistration.k8s.io': 'APIService',
    'certificates.k8s.io': 'CertificateSigningRequest',
    'networking.k8s.io': 'IngressClass',
    'node.k8s.io': 'RuntimeClass',
    policy: 'PodSecurityPolicy',
    'rbac.authorization.k8s.io': 'ClusterRole ClusterRoleBinding',
    'scheduling.k8s.io': 'PriorityClass',
    'storage.k8s.io': 'CSIDriver CSINode StorageClass VolumeAttachment',
  }).flatMap(([group, kinds]) => kinds.split(' ').map((kind) => `${group}/${kind}`)),
);

export const idOf = cached((node: Node): ResourceId => {
  const apiVersion = textAt(node, 'apiVersion');
  const kind = textAt(node, 'kind');
  const slash = apiVersion.indexOf('/');
  const group = apiVersion.slice(0, Math.max(0, slash));
  const namespace = CLUSTER_SCOPED.has(`${group}/${kind}`) ? '' : textAt(node, 'metadata', 'namespace') || 'default';
  return { group, version: apiVersion.slice(slash + 1), kind, name: textAt(node, 'metadata', 'name'), namespace };
});

export const keyOfId = ({ group, version, kind, namespace, name }: ResourceId): string =>
  `${group}/${version} ${kind} ${namespace}/${name}`;

export const keyOfResource = cached(({ node }: BuiltResource): string => keyOfId(idOf(node)));

/** Every id that it has had, oldest first. A patch may have changed its API version, which holds for all of them. */
export function idsOf({ node, earlierIds = [] }: Resource): ResourceId[] {
  const { group, version } = idOf(node);
  return [...earlierIds.map((id) => ({ ...id, group, version })), idOf(node)];
}

export const firstIdOf = ({ node, earlierIds }: Resource): ResourceId => earlierIds?.[0] ?? idOf(node);

/** The resource as `node`, still known by the id that it has now. */
export const renamed = (resource: Resource, node: MapNode): Resource => ({
  ...resource,
  node,
  earlierIds: [...(resource.earlierIds ?? []), idOf(resource.node)],
});

export const withNode = (resource: Resource, node: MapNode): Resource =>
  node === resource.node ? resource : { ...resource, node };

/** Keeps what a step made of each resource, so that a large build repeats it only for those that an edit touched. */
export class StepResults<T> {
  private readonly byStep = new WeakMap<Node, WeakMap<Resource, T>>();

  get(step: Node, resource: Resource, compute: () => T): T {
    const results = this.byStep.get(step) ?? new WeakMap<Resource, T>();
    const result = results.get(resource) ?? compute();
    this.byStep.set(step, results.set(resource, result));
    return result;
  }
}

const IDENTITY_KEYS = ['apiVersion', 'kind', 'metadata'];

/** After a step that cannot be followed, all but its identity is unknown. */
export function withUnknownValues(resource: Resource): Resource {
  const node = mapValues(resource.node, (value, key) =>
    IDENTITY_KEYS.includes(key) ? value : mapScalars(value, asUnknown),
  );
  return { ...resource, node, partial: true };
}

// This matches `enabled: yes` and `[on, off]`.
const SHORT_BOOLEAN = /[:,[-] *(?:y|n|yes|no|on|off) *(?:[,\]}#]|\r?$)/im;

/** kustomize reads YAML 1.2 and quotes what it prints, so `yes` and `off` reach the server as strings. */
export const withStrictBooleans = (node: MapNode): MapNode =>
  mapScalarsOf(node, (scalar) =>
    typeof scalar.value === 'boolean' && !/^(?:true|false)$/i.test(scalar.source) ? asString(scalar) : scalar,
  );

/** A List stands for its items. */
export function withoutLists(node: Node): MapNode[] {
  if (node.type !== 'map') return [];
  const isList = textAt(node, 'kind').endsWith('List') && nodeAt(node, 'items') !== undefined;
  return isList ? itemsAt(node, 'items').flatMap(withoutLists) : [node];
}

// They are often most of a project's text, and no other resource depends on them in a build.
const DEFINITION = /^kind: +CustomResourceDefinition *\r?$/m;

export const isDefinition = ({ text }: Pick<Chunk, 'text'>): boolean => DEFINITION.test(text);

/** As kubectl reads them. */
export const checkedChunksOf = (file: SourceFile): Chunk[] => file.allChunks.filter((chunk) => !isDefinition(chunk));

export function resourcesIn(chunk: Chunk): Resource[] {
  const root = resourceIn(chunk);
  const partial = root !== undefined && (chunk.broken || chunk.template === 'structure');
  return (root ? withoutLists(root) : [])
    .filter((node) => textAt(node, 'kind') !== '')
    .map((node) => ({ node, chunk, partial }));
}

/** As kustomize reads them. */
export const kustomizeResourcesIn = cached((chunk: Chunk): readonly Resource[] => {
  const resources = resourcesIn(chunk);
  if (!SHORT_BOOLEAN.test(chunk.text)) return resources;
  return resources.map((resource) => withNode(resource, withStrictBooleans(resource.node)));
});

export const isStorageWord = (text: string): boolean => KEY_OR_KIND_WORDS.test(text);

/** Whether a resource, a patch or a target has to do with storage. The faults of others are not Kubestow's to report. */
export function concernsStorage(node: Node | undefined): boolean {
  if (node?.type === 'list') return node.items.some(concernsStorage);
  return entriesAt(node).some(
    ({ key, value }) =>
      isStorageWord(key) || (key === 'kind' || key === 'path' ? isStorageWord(textAt(value)) : concernsStorage(value)),
  );
}
