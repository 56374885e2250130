// The last step of a build: a field that names a resource follows that resource's new name.
import type { Node, ScalarNode } from '../../syntax/nodes';
import { addTo } from '../../text/lists';
import { changeFields, matchesKind, type NameReference } from './field-specs';
import { idOf, idsOf, withNode, type Resource } from './resources';
import { mapItems, newString, scalarAt, textAt, withValue } from './trees';

function endAlike(one: readonly string[] = [], other: readonly string[] = [], orEitherIsEmpty: boolean): boolean {
  const length = Math.min(one.length, other.length);
  if (length === 0) return orEitherIsEmpty || one.length === other.length;
  return one.slice(-length).join('\n') === other.slice(-length).join('\n');
}

/** Of several that had the name, it is the one that went through the same overlays. */
function referral(referrer: Resource, candidates: readonly Resource[]): Resource | undefined {
  for (const isLenient of [true, false]) {
    if (candidates.length <= 1) break;
    candidates = candidates.filter(
      ({ prefixes, suffixes }) =>
        endAlike(prefixes, referrer.prefixes, isLenient) && endAlike(suffixes, referrer.suffixes, isLenient),
    );
  }
  return new Set(candidates.map(({ node }) => idOf(node).name)).size === 1 ? candidates[0] : undefined;
}

function following(name: ScalarNode, target: Resource | undefined): ScalarNode {
  const current = scalarAt(target?.node, 'metadata', 'name');
  return !current || current.source === name.source ? name : newString(name, current.source, current);
}

function updated(field: Node, referrer: Resource, namesakes: (name: string) => readonly Resource[]): Node {
  if (field.type === 'list') return mapItems(field, (item) => updated(item, referrer, namesakes));
  if (field.type === 'scalar') return following(field, referral(referrer, namesakes(field.source)));
  const name = scalarAt(field, 'name');
  const namespace = textAt(field, 'namespace');
  const candidates = namesakes(name?.source ?? '').filter(
    (other) => namespace === '' || idsOf(other).some((id) => id.namespace === namespace),
  );
  const target = referral(referrer, candidates);
  if (!name || !target) return field;
  const named = withValue(field, ['name'], following(name, target));
  const current = scalarAt(target.node, 'metadata', 'namespace');
  return current ? withValue(named, ['namespace'], current) : named;
}

export function withNameReferences(
  resources: readonly Resource[],
  references: readonly NameReference[],
): readonly Resource[] {
  const byKind = new Map<string, Resource[]>();
  for (const resource of resources) {
    for (const kind of new Set(resource.earlierIds?.map((id) => id.kind))) addTo(byKind, kind, resource);
  }
  for (const reference of references) {
    const byEarlierName = new Map<string, Resource[]>();
    let isRenamed = false;
    for (const resource of (reference.kind ? byKind.get(reference.kind) : resources) ?? []) {
      const earlier = idsOf(resource).slice(0, -1);
      if (!earlier.some((id) => matchesKind(reference, id))) continue;
      for (const name of new Set(earlier.map((id) => id.name))) {
        addTo(byEarlierName, name, resource);
        isRenamed ||= name !== idOf(resource.node).name;
      }
    }
    // A new namespace matters only to references that hold one.
    const fieldSpecs = reference.fieldSpecs.filter(({ path }) => isRenamed || !/name$/i.test(path.at(-1) ?? ''));
    if (byEarlierName.size === 0 || fieldSpecs.length === 0) continue;
    resources = resources.map((referrer) => {
      const id = idOf(referrer.node);
      const isInReach = ({ node }: Resource): boolean =>
        !id.namespace ||
        (id.kind === 'RoleBinding' && reference.kind === 'ServiceAccount') ||
        ['', id.namespace].includes(idOf(node).namespace);
      if (
        id.kind.endsWith('RoleBinding') &&
        reference.kind?.endsWith('Role') &&
        reference.kind !== textAt(referrer.node, 'roleRef', 'kind')
      )
        return referrer;
      const namesakes = (name: string): Resource[] => byEarlierName.get(name)?.filter(isInReach) ?? [];
      const node = changeFields(referrer.node, id, fieldSpecs, (field) => field && updated(field, referrer, namesakes));
      return withNode(referrer, node);
    });
  }
  return resources;
}
