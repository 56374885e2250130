// A chunk's nodes -> the Kubernetes objects in it.
import { KINDS, objectType, type KindSpec, type Shape } from '../catalog/structure';
import { doubtsWhere, isPatch, mayLackKeys, type Doubt } from './certainty';
import { documentDirectives } from './directives';
import { Field } from './field';
import type { ChunkText, Node } from '../syntax/nodes';
import { pulumiManifestsIn } from './pulumi-state';
import { evidenceKindListed, POD_SPEC_PATHS, recognise, storageKindMeant } from './recognise';
import type { Remark } from './remarks';
import type { Parsed } from '../syntax/parse';
import { cached } from '../text/cached';

/** What an object needs of the chunk that it is read from. */
export interface ParsedChunk extends ChunkText, Parsed {
  readonly context: ChunkContext;
}

/** One run of Kustomize, Flux or Argo CD. */
export interface BuildName {
  /** The same in every revision of a project. */
  readonly id: string;
  /** For messages, such as `overlays/prod`. */
  readonly label: string;
}

export interface KubeObject {
  /**
   * `storage`: one of the catalog's kinds. `claim-template`: a claim inside a workload, its `owner`.
   * `list`: the envelope of a list, whose items are objects of their own. `foreign`: any other kind.
   */
  readonly role: 'storage' | 'claim-template' | 'list' | 'workload' | 'foreign';
  /** The kind that is meant, even where it is misspelt or left out. */
  readonly kind: string;
  /** As written, or as a typed list implies it. */
  readonly apiVersion: string | undefined;
  /** Set for `storage` and `claim-template`. */
  readonly kindSpec: KindSpec | undefined;
  readonly name: string | undefined;
  /** As written, so undefined also for the default one. Always undefined for cluster-scoped kinds. */
  readonly namespace: string | undefined;
  readonly root: Field;
  /** Where it is defined. The values of a built or declared object may be written elsewhere: their spans have an origin. */
  readonly chunk: ParsedChunk;
  readonly doubts: readonly Doubt[];
  /** A list or a comment gives its kind, or it is a bare `status`, so it need not name one. */
  readonly kindImplied: boolean;
  readonly owner?: KubeObject;
  /** A workload has its claim templates here. */
  readonly templates?: readonly KubeObject[];
  /** The build that it comes out of. */
  readonly build?: BuildName;
  /** Set where a chart or an operator creates it from the values of another resource. */
  readonly declaredBy?: Declarer;
}

export interface Declarer {
  /** The HelmRelease, custom resource or values file. */
  readonly root: Field;
  /** For messages, such as `HelmRelease grafana`. */
  readonly label: string;
}

/** What a chunk's surroundings say about it. */
export interface ChunkContext {
  /** The chunk is one item of a list, with its dash if it has one. */
  readonly isItem?: boolean;
  readonly itemKind?: string;
  readonly itemApiVersion?: string;
  readonly patch?: boolean;
  readonly doubt?: 'cut-off' | 'not-sent';
  /** It starts inside a template's `if` that asks what the cluster supports. */
  readonly isGuarded?: boolean;
  /** The chunk is not parsed. It only marks the text that this is said about. */
  readonly remark?: Remark;
}

const shapeOf = (type: string): Shape => ({ kind: 'object', type: objectType(type) });

/** The `spec` of the pod that a workload runs. */
export function podSpecOf(workload: KubeObject): Field {
  return workload.root.at(POD_SPEC_PATHS.get(workload.kind) ?? 'spec');
}

/** The claim templates of a workload. */
export const templatesOf = (workload: KubeObject): readonly KubeObject[] => workload.templates ?? [];

function readTemplates(owner: KubeObject): KubeObject[] {
  const ofSet = owner.kind === 'StatefulSet' ? owner.root.at('spec.volumeClaimTemplates').items : [];
  const ephemeral = podSpecOf(owner)
    .get('volumes')
    .items.map((volume) => volume.at('ephemeral.volumeClaimTemplate'));
  return [
    ...ofSet.map((field) => field.withShape(shapeOf('PersistentVolumeClaim'))),
    ...ephemeral
      .filter((field) => field.present)
      .map((field) => field.withShape(shapeOf('PersistentVolumeClaimTemplate'))),
  ].map((root) => ({
    ...owner,
    role: 'claim-template',
    kind: 'PersistentVolumeClaim',
    apiVersion: 'v1',
    kindSpec: KINDS.get('PersistentVolumeClaim'),
    name: root.at('metadata.name').string,
    root,
    kindImplied: true,
    owner,
    templates: undefined,
  }));
}

/** What a list's envelope implies for its items. */
export function itemContext(list: KubeObject): ChunkContext {
  const itemKind = list.kind.slice(0, -'List'.length) || undefined;
  return { itemKind, itemApiVersion: itemKind && list.apiVersion, patch: isPatch(list) };
}

/** What is known of a resource that is not written as such. */
export interface Derivation extends Pick<KubeObject, 'build' | 'declaredBy'> {
  readonly doubts?: readonly Doubt[];
}

/** The objects in a tree whose nodes all have an origin. `chunk` is where the resource is defined. */
export function derivedObjects(node: Node, chunk: ParsedChunk, derivation: Derivation): KubeObject[] {
  return [...objectsAt(node, chunk, {}, undefined, derivation)];
}

function* objectsAt(
  node: Node,
  chunk: ParsedChunk,
  around: ChunkContext,
  commentKind?: string,
  derivation?: Derivation,
): Generator<KubeObject> {
  if (node.type !== 'map') return;
  const plain = Field.root(node, undefined, false);
  const ofPulumi = derivation ? undefined : pulumiManifestsIn(plain);
  if (ofPulumi) {
    for (const manifest of ofPulumi) yield* objectsAt(manifest.node, chunk, { patch: manifest.patch });
    return;
  }
  const itemKind = evidenceKindListed(plain);
  if (itemKind) {
    const inList = { itemKind, itemApiVersion: plain.get('apiVersion').string };
    for (const item of plain.get('items').items) if (item.node) yield* objectsAt(item.node, chunk, inList);
    return;
  }
  const implied = around.itemKind ?? commentKind;
  const identity = recognise(plain, implied);
  if (!identity) return;

  const { role, kind } = identity;
  const kindSpec = role === 'storage' ? KINDS.get(kind) : undefined;
  const isFragment = identity.fragment === true || (commentKind !== undefined && !plain.get('kind').node);
  const hasBoth = kindSpec?.type.fields.has('spec') === true && kindSpec.type.fields.has('status');
  const statusOnly = hasBoth && plain.get('status').node !== undefined && plain.get('spec').node === undefined;
  const doubts = doubtsWhere({
    patch: around.patch === true || statusOnly || plain.get('$patch').present,
    fragment: isFragment,
    broken: chunk.broken,
    template: chunk.template === 'structure',
  }).concat(around.doubt ?? [], derivation?.doubts ?? []);
  const listShape = role === 'list' ? shapeOf('List') : undefined;
  const shape = kindSpec ? shapeOf(kind) : listShape;
  const templates: KubeObject[] = [];
  const object: KubeObject = {
    role,
    kind,
    kindSpec,
    apiVersion: plain.get('apiVersion').string ?? around.itemApiVersion,
    name: plain.at('metadata.name').string,
    namespace: kindSpec?.namespaced === false ? undefined : plain.at('metadata.namespace').string || undefined,
    root: Field.root(node, shape, mayLackKeys({ doubts })),
    chunk,
    doubts,
    kindImplied: isFragment || around.itemKind !== undefined,
    build: derivation?.build,
    declaredBy: derivation?.declaredBy,
    templates,
  };
  if (role === 'workload') templates.push(...readTemplates(object));
  yield object;
  yield* templates;
  for (const item of role === 'list' ? plain.get('items').items : [])
    if (item.node) yield* objectsAt(item.node, chunk, itemContext(object), undefined, derivation);
}

export function readObjects(chunk: ParsedChunk): Iterable<KubeObject> {
  const around = chunk.context;
  const { isPatch: isMarkedAsPatch, kind: written } = documentDirectives(chunk);
  const namedKind = written && storageKindMeant(written);
  const commentKind = namedKind && KINDS.has(namedKind) ? namedKind : undefined;
  const node = around.isItem && chunk.root?.type === 'list' ? chunk.root.items[0] : chunk.root;
  return node
    ? objectsAt(node, chunk, { ...around, patch: around.patch === true || isMarkedAsPatch }, commentKind)
    : [];
}

/** An instruction to a strategic merge, which is no field. */
export const isMergeDirective = (key: string): boolean =>
  /^\$(?:patch|retainKeys|setElementOrder\/|deleteFromPrimitiveList\/)/.test(key);

/** The server has seen this object: it was exported, not written. */
export const isLive = cached((object: KubeObject): boolean => {
  const metadata = object.root.get('metadata');
  return metadata.get('uid').present || metadata.get('resourceVersion').present;
});

export const isDerived = ({ build, declaredBy }: KubeObject): boolean =>
  build !== undefined || declaredBy !== undefined;
