// Which nodes the scheduler accepts for a volume and for a pod, by labels and taints.
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import { readLabels, readSelector, satisfies, type Labels, type Requirement } from '../model/selector';

/** A node must meet every requirement of one term. */
export type NodeTerms = readonly (readonly Requirement[])[];

export interface NodeConstraint {
  readonly terms: NodeTerms;
  /** The lines that state it. */
  readonly fields: readonly Field[];
}

/** Stands among the labels for the one field that a term can match. */
const NODE_NAME = 'metadata.name';
const ZONE_LABELS = new Map([
  ['topology.kubernetes.io/zone', 'topology.kubernetes.io/zone'],
  ['topology.kubernetes.io/region', 'topology.kubernetes.io/region'],
  ['failure-domain.beta.kubernetes.io/zone', 'topology.kubernetes.io/zone'],
  ['failure-domain.beta.kubernetes.io/region', 'topology.kubernetes.io/region'],
]);
const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'] as const;

const knownLabels = new WeakMap<KubeObject, Labels>();

export function labelsOf(node: KubeObject): Labels {
  const labels =
    knownLabels.get(node) ??
    new Map([...(readLabels(node.root.at('metadata.labels')) ?? []), [NODE_NAME, node.name ?? '']]);
  knownLabels.set(node, labels);
  return labels;
}

export const meets = (node: KubeObject, terms: NodeTerms): boolean =>
  terms.some((term) => term.every((requirement) => satisfies(labelsOf(node), requirement)));

/** `Gt` and `Lt` are left out, so that no node is refused on their account. */
function readTerms(terms: readonly (readonly Field[])[]): NodeConstraint | undefined {
  const read = (expression: Field): Requirement | [] => {
    const key = expression.get('key').string;
    const operator = OPERATORS.find((known) => known === (expression.get('operator').string ?? 'In'));
    return key && operator ? { key, operator, values: expression.get('values').strings } : [];
  };
  const fields = terms.flat().flatMap((expression) => [expression.get('key'), expression.get('values')]);
  return terms.length > 0 ? { terms: terms.map((term) => term.flatMap(read)), fields } : undefined;
}

const readAffinity = (required: Field): NodeConstraint | undefined =>
  readTerms(
    required
      .get('nodeSelectorTerms')
      .items.map((term) => [...term.get('matchExpressions').items, ...term.get('matchFields').items]),
  );

export const volumeAffinity = ({ root }: KubeObject): NodeConstraint | undefined =>
  readAffinity(root.at('spec.nodeAffinity.required'));

/** The zone and region labels of a volume bind it just as an affinity does. Several zones are joined by `__`. */
export function volumeZone({ root }: KubeObject): NodeConstraint | undefined {
  const fields = root.at('metadata.labels').entries.filter(({ name, string }) => string && ZONE_LABELS.has(name));
  const termOf = (keyOf: (name: string) => string): Requirement[] =>
    fields.map(({ name, string = '' }) => ({ key: keyOf(name), operator: 'In', values: string.split('__') }));
  const isOld = fields.some(({ name }) => ZONE_LABELS.get(name) !== name);
  const terms = [termOf((name) => ZONE_LABELS.get(name) ?? name), ...(isOld ? [termOf((name) => name)] : [])];
  return fields.length > 0 ? { terms, fields } : undefined;
}

export const classTopology = ({ root }: KubeObject): NodeConstraint | undefined =>
  readTerms(root.get('allowedTopologies').items.map((term) => term.get('matchLabelExpressions').items));

/** A CSIStorageCapacity without a topology is reachable from no node. */
export function capacityReaches({ root }: KubeObject, node: KubeObject): boolean {
  const topology = root.get('nodeTopology');
  return topology.present && meets(node, [readSelector(topology) ?? []]);
}

function tolerates({ root }: KubeObject, key: string | undefined, effect: string | undefined, value = ''): boolean {
  return root.at('spec.tolerations').items.some((toleration) => {
    const is = (name: string, wanted: string | undefined): boolean => ['', wanted].includes(toleration.get(name).text);
    const anyValue = toleration.get('operator').string === 'Exists';
    return is('effect', effect) && is('key', key) && (anyValue || toleration.get('value').text === value);
  });
}

export interface NodeRefusal {
  /** A clause in which "it" is the node. */
  readonly text: string;
  readonly object: KubeObject;
  readonly at: Field;
}

/** Why a pod cannot run on a node, storage and free resources aside. */
export function refusalOf(pod: KubeObject, node: KubeObject): NodeRefusal | undefined {
  const selector = pod.root
    .at('spec.nodeSelector')
    .entries.find(({ name, string }) => labelsOf(node).get(name) !== string);
  if (selector) return { text: "it does not match the pod's nodeSelector", object: pod, at: selector };
  const affinity = readAffinity(
    pod.root.at('spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution'),
  );
  if (affinity && !meets(node, affinity.terms))
    return { text: "it does not match the pod's node affinity", object: pod, at: affinity.fields[0] ?? pod.root };
  const cordon = node.root.at('spec.unschedulable');
  if (cordon.boolean && !tolerates(pod, 'node.kubernetes.io/unschedulable', 'NoSchedule'))
    return { text: 'it is cordoned', object: node, at: cordon };
  for (const taint of node.root.at('spec.taints').items) {
    const [key, effect, value] = ['key', 'effect', 'value'].map((name) => taint.get(name).string);
    if (effect !== 'PreferNoSchedule' && !tolerates(pod, key, effect, value))
      return { text: `it has the taint ${key}, which the pod does not tolerate`, object: node, at: taint.get('key') };
  }
  return undefined;
}
