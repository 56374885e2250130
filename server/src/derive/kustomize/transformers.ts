// kustomize's built-in transformers for namespaces, names, labels, annotations and replicas.
import type { Entry, Node, ScalarNode } from '../../syntax/nodes';
import { quoted } from '../../text/wording';
import { changeFields, matchesKind, type TransformedField } from './field-specs';
import { firstIdOf, idOf, idsOf, renamed, withNode, type Resource } from './resources';
import { noteUnfollowed, type Run } from './run';
import { asString, mapItems, newMap, newString, nodeAt, scalarAt, textAt, withEntry, withValue } from './trees';

export function withNamespace(
  resource: Resource,
  written: ScalarNode,
  fieldSpecs: readonly TransformedField[],
  isUnsetOnly = false,
): Resource {
  const id = idOf(resource.node);
  const namespace = asString(written);
  const change = (field: Node | undefined): Node | undefined => (isUnsetOnly && textAt(field) ? undefined : namespace);
  const isSet = id.namespace !== '' && change(nodeAt(resource.node, 'metadata', 'namespace'));
  let node = isSet ? withValue(resource.node, ['metadata', 'namespace'], namespace) : resource.node;
  const subjects = id.kind.endsWith('RoleBinding') ? nodeAt(node, 'subjects') : undefined;
  const moved = (subject: Node): Node =>
    subject.type === 'map' && textAt(subject, 'name') === 'default' && change(nodeAt(subject, 'namespace'))
      ? withValue(subject, ['namespace'], namespace)
      : subject;
  if (subjects?.type === 'list') node = withValue(node, ['subjects'], mapItems(subjects, moved));
  const others = fieldSpecs.filter(({ path }) => path.join('/') !== 'metadata/namespace');
  return renamed(resource, changeFields(node, id, others, change));
}

const KEEP_THEIR_NAMES = ['CustomResourceDefinition', 'APIService', 'Namespace'];

export function withAffix(
  resource: Resource,
  side: 'prefixes' | 'suffixes',
  affix: ScalarNode,
  fieldSpecs: readonly TransformedField[],
): Resource {
  const id = idOf(resource.node);
  if (KEEP_THEIR_NAMES.includes(firstIdOf(resource).kind)) return resource;
  const node = changeFields(resource.node, id, fieldSpecs, (field) => {
    const old = scalarAt(field);
    const text = side === 'prefixes' ? affix.source + textAt(old) : textAt(old) + affix.source;
    return old ? newString(old, text, old, affix) : asString(affix);
  });
  if (idOf(node).name === id.name) return withNode(resource, node);
  return { ...renamed(resource, node), [side]: [...(resource[side] ?? []), affix.source] };
}

/** Adds labels or annotations. */
export function withPairs(
  resource: Resource,
  pairs: readonly Entry[],
  fieldSpecs: readonly TransformedField[],
): Resource {
  const [first] = pairs;
  if (!first) return resource;
  const strings = pairs.map((pair) => (pair.value.type === 'scalar' ? { ...pair, value: asString(pair.value) } : pair));
  const node = changeFields(resource.node, idOf(resource.node), fieldSpecs, (field = newMap(first)) =>
    field.type === 'map' ? strings.reduce(withEntry, field) : undefined,
  );
  return withNode(resource, node);
}

/** `replica` has a `name` and a `count`. */
export function withReplicas(
  run: Run,
  resources: readonly Resource[],
  replica: Node,
  fieldSpecs: readonly TransformedField[],
): Resource[] {
  const name = textAt(replica, 'name');
  const count = scalarAt(replica, 'count');
  const specsOf = (resource: Resource): TransformedField[] =>
    fieldSpecs.filter((spec) => idsOf(resource).some((id) => id.name === name && matchesKind(spec, id)));
  if (!resources.some((resource) => specsOf(resource).length > 0))
    noteUnfollowed(run, replica, `the replicas of ${quoted(name)}`);
  return resources.map((resource) =>
    withNode(
      resource,
      changeFields(resource.node, idOf(resource.node), specsOf(resource), () => count),
    ),
  );
}
