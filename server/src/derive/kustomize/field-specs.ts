// Field specs: kustomize's way to say which fields of which kinds a transformer writes.
import type { MapNode, Node } from '../../syntax/nodes';
import type { ResourceId } from './resources';
import { entryOf, isNull, isTrueAt, itemsAt, mapItems, newEntry, newMap, textAt, withEntry } from './trees';

/** A part that is left out matches anything. */
export type KindPattern = Partial<Pick<ResourceId, 'group' | 'version' | 'kind'>>;

export interface TransformedField extends KindPattern {
  readonly path: readonly string[];
  readonly create?: boolean;
}

/** Fields that hold the name of a resource of one kind. */
export interface NameReference extends KindPattern {
  readonly fieldSpecs: readonly TransformedField[];
}

export const matchesKind = ({ group, version, kind }: KindPattern, id: ResourceId): boolean =>
  (!kind || kind === id.kind) && (!group || group === id.group) && (!version || version === id.version);

export const splitPath = (path: string, separator: '/' | '.'): string[] =>
  path
    .split(separator === '/' ? /(?<!\\)\// : /(?<!\\)\./)
    .filter((step) => step !== '')
    .map((step) => step.replaceAll(`\\${separator}`, separator));

export const kindPatternOf = (node: Node): KindPattern => ({
  group: textAt(node, 'group'),
  version: textAt(node, 'version'),
  kind: textAt(node, 'kind'),
});

export const fieldSpecsAt = (node: Node, key: string): TransformedField[] =>
  itemsAt(node, key).map((spec) => ({
    ...kindPatternOf(spec),
    path: splitPath(textAt(spec, 'path'), '/'),
    create: isTrueAt(spec, 'create'),
  }));

/** Gives the new value of a field, or undefined to leave it. The field is undefined where it is unset. */
export type FieldChange = (field: Node | undefined) => Node | undefined;

function changeBelow(node: Node, path: readonly string[], create: boolean, change: FieldChange): Node {
  const [step, ...rest] = path;
  if (node.type === 'list') return mapItems(node, (item) => changeBelow(item, path, create, change));
  if (node.type !== 'map' || step === undefined) return node;
  const key = step.replace(/\[\]$/, '');
  const entry = entryOf(node, key);
  const field = isNull(entry?.value) ? undefined : entry?.value;
  if (!field && (!create || key !== step)) return node;
  const value = rest.length === 0 ? change(field) : changeBelow(field ?? newMap(node), rest, create, change);
  if (!value || value === field) return node;
  return withEntry(node, entry ? { ...entry, value } : newEntry(value, key, value));
}

/** Changes each field that one of `fieldSpecs` names in a resource of that `id`. Lists on the way are entered. */
export function changeFields(
  node: MapNode,
  id: ResourceId,
  fieldSpecs: readonly TransformedField[],
  change: FieldChange,
): MapNode {
  for (const spec of fieldSpecs)
    if (matchesKind(spec, id)) node = changeBelow(node, spec.path, spec.create === true, change) as MapNode;
  return node;
}
