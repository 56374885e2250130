// A unit's nodes -> the Kubernetes objects in it.
import { KINDS, objectType, type KindSpec, type Shape } from '../catalog/structure';
import { Field } from './field';
import type { Node } from './nodes';
import { POD_SPEC_PATHS, recognise, storageKindMeant } from './recognise';
import type { Unit } from './unit';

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
  readonly unit: Unit;
  /** Checked for what it has, not for what it lacks. */
  readonly patch: boolean;
  /** A list or a comment gives its kind, or it is a bare `status`, so it need not name one. */
  readonly kindImplied: boolean;
  readonly owner?: KubeObject;
}

/** What a unit's surroundings say about it. */
export interface Surroundings {
  /** The unit is one item of a list, with its dash if it has one. */
  readonly isItem?: boolean;
  readonly itemKind?: string;
  readonly itemApiVersion?: string;
  readonly patch?: boolean;
}

const shapeOf = (type: string): Shape => ({ kind: 'object', type: objectType(type) });

/** The `spec` of the pod that a workload runs. */
export function podSpecOf(workload: KubeObject): Field {
  return workload.root.at(POD_SPEC_PATHS.get(workload.kind) ?? 'spec');
}

function claimTemplates(owner: KubeObject): KubeObject[] {
  const ofSet = owner.kind === 'StatefulSet' ? owner.root.at('spec.volumeClaimTemplates').items : [];
  const ephemeral = podSpecOf(owner).get('volumes').items.map((volume) => volume.at('ephemeral.volumeClaimTemplate'));
  return [
    ...ofSet.map((field) => field.withShape(shapeOf('PersistentVolumeClaim'))),
    ...ephemeral.filter((field) => field.present).map((field) => field.withShape(shapeOf('PersistentVolumeClaimTemplate'))),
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
  }));
}

/** What a list's envelope implies for its items. */
export function itemSurroundings(list: KubeObject): Surroundings {
  const itemKind = list.kind.slice(0, -'List'.length) || undefined;
  return { itemKind, itemApiVersion: itemKind && list.apiVersion, patch: list.patch };
}

function* objectsAt(node: Node, unit: Unit, around: Surroundings, commentKind?: string): Generator<KubeObject> {
  if (node.type !== 'map') return;
  const plain = Field.root(node, undefined, false);
  const implied = around.itemKind ?? commentKind;
  const identity = recognise(plain, implied);
  if (!identity) return;

  const { role, kind } = identity;
  const kindSpec = role === 'storage' ? KINDS.get(kind) : undefined;
  const isFragment = identity.fragment === true || (commentKind !== undefined && !plain.get('kind').node);
  const hasBoth = kindSpec?.type.fields.has('spec') === true && kindSpec.type.fields.has('status');
  const statusOnly = hasBoth && plain.get('status').node !== undefined && plain.get('spec').node === undefined;
  const patch = around.patch === true || isFragment || statusOnly || plain.get('$patch').present;
  const shape = kindSpec ? shapeOf(kind) : role === 'list' ? shapeOf('List') : undefined;
  const object: KubeObject = {
    role,
    kind,
    kindSpec,
    apiVersion: plain.get('apiVersion').string ?? around.itemApiVersion,
    name: plain.at('metadata.name').string,
    namespace: kindSpec?.namespaced === false ? undefined : plain.at('metadata.namespace').string || undefined,
    root: Field.root(node, shape, patch || unit.template === 'structure'),
    unit,
    patch,
    kindImplied: isFragment || around.itemKind !== undefined,
  };
  yield object;
  if (role === 'workload') yield* claimTemplates(object);
  for (const item of role === 'list' ? plain.get('items').items : []) if (item.node) yield* objectsAt(item.node, unit, itemSurroundings(object));
}

/** Whether a document is a bare sequence of storage objects, which kubectl does not take for a list. */
export function isBareSequence({ root, surroundings }: Unit): boolean {
  if (root?.type !== 'list' || surroundings.isItem) return false;
  const items = Field.root(root, undefined, false).items;
  const isManifest = (item: Field): boolean => item.get('apiVersion').present && item.get('kind').present && item.get('metadata').present;
  return items.every(isManifest) && items.some((item) => recognise(item, undefined)?.role === 'storage');
}

export function readObjects(unit: Unit, around: Surroundings): Iterable<KubeObject> {
  const directives = unit.comments.flatMap(({ start, end }) => /^#\s*kubestow:(.*)/.exec(unit.text.slice(start, end))?.[1]?.split(/[\s,]+/) ?? []);
  const namedKind = storageKindMeant(directives.find((word) => word.startsWith('kind='))?.slice('kind='.length) ?? '');
  const commentKind = namedKind && KINDS.has(namedKind) ? namedKind : undefined;
  const node = around.isItem && unit.root?.type === 'list' ? unit.root.items[0] : unit.root;
  return node ? objectsAt(node, unit, { ...around, patch: around.patch === true || directives.includes('patch') }, commentKind) : [];
}

/** An instruction to a strategic merge, which is no field. */
export const isMergeDirective = (key: string): boolean => /^\$(?:patch|retainKeys|setElementOrder\/|deleteFromPrimitiveList\/)/.test(key);
