// Reads trees with origins, and makes changed copies that share the rest.
import { concealed, revealed, secretIn } from '../../model/secrets';
import type { Entry, ListNode, MapNode, Node, ScalarNode, Span } from '../../syntax/nodes';

export const isNull = (node: Node | undefined): boolean => node?.type === 'scalar' && node.value === null;

export function entryOf(node: Node | undefined, key: string): Entry | undefined {
  if (node?.type === 'map') for (const entry of node.entries) if (entry.key === key) return entry;
  return undefined;
}

function follow(node: Node | undefined, keys: readonly string[]): Node | undefined {
  for (const key of keys) node = entryOf(node, key)?.value;
  return node;
}

export const nodeAt = (node: Node | undefined, ...keys: string[]): Node | undefined => follow(node, keys);

/** Undefined for null. */
export function scalarAt(node: Node | undefined, ...keys: string[]): ScalarNode | undefined {
  const found = follow(node, keys);
  return found?.type === 'scalar' && found.value !== null ? found : undefined;
}

/** The text as kustomize sees it, to which a variable is no different from any other word. Empty if unset. */
export function textAt(node: Node | undefined, ...keys: string[]): string {
  const found = follow(node, keys);
  return found?.type === 'scalar' && found.value !== null ? found.source : '';
}

export const isTrueAt = (node: Node | undefined, ...keys: string[]): boolean => scalarAt(node, ...keys)?.value === true;

export function itemsAt(node: Node | undefined, ...keys: string[]): readonly Node[] {
  const found = follow(node, keys);
  return found?.type === 'list' ? found.items : [];
}

export const scalarsAt = (node: Node | undefined, ...keys: string[]): ScalarNode[] =>
  itemsAt(node, ...keys).flatMap((item) => scalarAt(item) ?? []);

export function entriesAt(node: Node | undefined, ...keys: string[]): readonly Entry[] {
  const found = follow(node, keys);
  return found?.type === 'map' ? found.entries : [];
}

/** The place of `at`, for something that is computed from what is written there. */
export function computedFrom({ start, end, origin }: Span): Span {
  return { start, end, origin: origin && { chunk: origin.chunk, path: origin.path, editable: false } };
}

export const newMap = (at: Span, entries: readonly Entry[] = []): MapNode => ({
  type: 'map',
  entries,
  flow: false,
  ...computedFrom(at),
});

export const newList = (at: Span, items: readonly Node[] = []): ListNode => ({
  type: 'list',
  items,
  flow: false,
  ...computedFrom(at),
});

export const newEntry = (at: Span, key: string, value: Node): Entry => ({ key, value, ...computedFrom(at) });

/** It is unknown, or secret, if any of the values that it is made of is. */
export function newString(at: Span, text: string, ...parts: ScalarNode[]): ScalarNode {
  const placeholder = parts.find((part) => part.placeholder)?.placeholder;
  const node: ScalarNode = {
    type: 'scalar',
    value: text,
    source: text,
    style: 'plain',
    placeholder,
    ...computedFrom(at),
  };
  const secretName = parts.map(secretIn).find((name) => name !== undefined);
  if (secretName === undefined) return node;
  const realText = parts.reduce((joined, part) => joined.replace(part.source, () => textAt(revealed(part))), text);
  const realParts = parts.flatMap((part) => scalarAt(revealed(part)) ?? []);
  const real = { ...newString(at, realText), placeholder: realParts.find((part) => part.placeholder)?.placeholder };
  return concealed(node, real, secretName);
}

export const asString = (node: ScalarNode): ScalarNode =>
  typeof node.value === 'string' ? node : { ...node, value: node.source };

export const asUnknown = (node: ScalarNode): ScalarNode => ({ ...asString(node), placeholder: 'variable' });

export function withEntry(map: MapNode, entry: Entry): MapNode {
  const index = map.entries.findIndex(({ key }) => key === entry.key);
  return { ...map, entries: index < 0 ? [...map.entries, entry] : map.entries.with(index, entry) };
}

export const withoutKey = (map: MapNode, key: string): MapNode => ({
  ...map,
  entries: map.entries.filter((entry) => entry.key !== key),
});

/** Sets the value at `keys`. A key or map that is missing on the way is placed at the value. */
export function withValue(map: MapNode, [key, ...rest]: readonly string[], value: Node): MapNode {
  if (key === undefined) return map;
  const entry = entryOf(map, key);
  const inner =
    rest.length === 0 ? value : withValue(entry?.value.type === 'map' ? entry.value : newMap(value), rest, value);
  if (entry?.value === inner) return map;
  return withEntry(map, entry ? { ...entry, value: inner } : newEntry(value, key, inner));
}

/** The same array if `change` leaves every element as it is. */
export function mapSharing<T>(elements: readonly T[], change: (element: T, index: number) => T): readonly T[] {
  let copy: T[] | undefined;
  elements.forEach((element, index) => {
    const changed = change(element, index);
    if (changed !== element) (copy ??= [...elements])[index] = changed;
  });
  return copy ?? elements;
}

export function mapItems(list: ListNode, change: (item: Node, index: number) => Node): ListNode {
  const items = mapSharing(list.items, change);
  return items === list.items ? list : { ...list, items };
}

export function mapValues(map: MapNode, change: (value: Node, key: string) => Node): MapNode {
  const entries = mapSharing(map.entries, (entry) => {
    const value = change(entry.value, entry.key);
    return value === entry.value ? entry : { ...entry, value };
  });
  return entries === map.entries ? map : { ...map, entries };
}

export function mapScalars(node: Node, change: (scalar: ScalarNode) => Node): Node {
  if (node.type === 'scalar') return change(node);
  const below = (child: Node): Node => mapScalars(child, change);
  return node.type === 'list' ? mapItems(node, below) : mapValues(node, below);
}

export const mapScalarsOf = (map: MapNode, change: (scalar: ScalarNode) => Node): MapNode =>
  mapValues(map, (value) => mapScalars(value, change));

const isSamePlace = (one: Span, other: Span): boolean =>
  one.start === other.start && one.end === other.end && one.origin?.chunk === other.origin?.chunk;

/** The same values, written in the same places. */
export function isSameTree(one: Node | undefined, other: Node | undefined): boolean {
  if (one === other) return true;
  if (!one || !other || !isSamePlace(one, other)) return false;
  // A computed text may hold documents, whose origins do not show here.
  if (one.type === 'scalar' && one.origin?.editable === false && one.source.includes('\n')) return false;
  if (!isSameTree(one.origin?.secret?.value, other.origin?.secret?.value)) return false;
  if (one.type === 'scalar')
    return other.type === 'scalar' && one.value === other.value && one.placeholder === other.placeholder;
  if (one.type === 'list') {
    const items = itemsAt(other);
    return one.items.length === items.length && one.items.every((item, index) => isSameTree(item, items[index]));
  }
  const entries = entriesAt(other);
  return (
    one.entries.length === entries.length &&
    one.entries.every((entry, index) => {
      const twin = entries[index];
      return twin?.key === entry.key && isSamePlace(entry, twin) && isSameTree(entry.value, twin.value);
    })
  );
}
