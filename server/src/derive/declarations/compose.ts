// Puts trees together from written nodes. What is not written stands at the text that it follows from, and is not editable.
import { Field } from '../../model/field';
import type { Entry, MapNode, Node, ScalarNode, Span } from '../../syntax/nodes';
import { placeholderIn } from '../../syntax/templates';
import { computedFrom, mapScalars } from '../kustomize/trees';

/** A `Field` gives its written node. Keys whose value is undefined, or an unwritten field, are left out. */
export type Draft = Field | string | number | boolean | null | undefined | readonly Draft[] | DraftMap;
export interface DraftMap {
  readonly [key: string]: Draft;
}

export const fieldOf = (node: Node | undefined): Field => Field.root(node, undefined, false);

function scalarAt(value: ScalarNode['value'], at: Span): ScalarNode {
  const placeholder = typeof value === 'string' ? placeholderIn(value) : undefined;
  return { ...computedFrom(at), type: 'scalar', value, source: String(value), style: 'double', placeholder };
}

function entryOf(key: string, draft: Draft, at: Span): Entry[] {
  const value = compose(draft, at);
  if (!value) return [];
  const written = draft instanceof Field ? draft.entry : undefined;
  if (written?.key === key) return [{ ...written, value }];
  return [{ ...computedFrom(written ?? at), key, value, alias: written?.alias }];
}

const isList = (draft: Draft): draft is readonly Draft[] => Array.isArray(draft);

export function compose(draft: Draft, at: Span): Node | undefined {
  if (draft === undefined) return undefined;
  if (draft instanceof Field) return draft.node && (draft.alias ? { ...draft.node, alias: draft.alias } : draft.node);
  if (draft === null || typeof draft !== 'object') return scalarAt(draft, at);
  if (isList(draft))
    return { ...computedFrom(at), type: 'list', flow: false, items: draft.flatMap((item) => compose(item, at) ?? []) };
  const entries = Object.entries(draft).flatMap(([key, value]) => entryOf(key, value, at));
  return { ...computedFrom(at), type: 'map', flow: false, entries };
}

/** A field under the same key as `field`, which holds `node`. */
function withNode(field: Field, node: Node): Field {
  const placed = field.alias ? { ...node, alias: field.alias } : node;
  if (!field.entry) return fieldOf(placed);
  const entries = [{ ...field.entry, value: placed }];
  return fieldOf({ ...field.entry, alias: undefined, type: 'map', flow: false, entries }).get(field.entry.key);
}

/** A written scalar as a chart reads it, such as a number that it quotes. Replacing the text still sets it. */
export function readAs(field: Field, value: ScalarNode['value']): Field {
  return field.node?.type === 'scalar' ? withNode(field, { ...field.node, value, style: 'double' }) : field;
}

/** A map's entries by key, to be spread into a draft. */
export const entriesOf = (field: Field): Record<string, Field> =>
  Object.fromEntries(field.entries.map((child) => [child.name, child]));

/** A written map with other values under some keys. It stays the written node if there are none. */
export function amended(field: Field, changes: DraftMap): Draft {
  const changed = Object.entries(changes).filter(([, value]) => value !== undefined);
  return changed.length === 0 && field.present ? field : { ...entriesOf(field), ...Object.fromEntries(changed) };
}

/** As Helm merges values: maps key by key, and anything else as a whole. */
export function merged(under: Node | undefined, over: Node | undefined): Node | undefined {
  if (under?.type !== 'map' || over?.type !== 'map') return over ?? under;
  const below = new Map(under.entries.map((entry) => [entry.key, entry]));
  const entries = over.entries.map((entry) => {
    const value = merged(below.get(entry.key)?.value, entry.value) as Node;
    below.delete(entry.key);
    return value === entry.value ? entry : { ...entry, value };
  });
  return { ...over, entries: [...entries, ...below.values()] };
}

/** It comes from the table of charts, not from the user. */
export const isChartDefault = ({ node }: Field): boolean => node?.isChartDefault === true;

function asDefault(node: Node): Node {
  if (node.type === 'scalar') return { ...node, isChartDefault: true };
  if (node.type === 'list') return { ...node, isChartDefault: true, items: node.items.map(asDefault) };
  const entries = node.entries.map((entry) => ({ ...entry, value: asDefault(entry.value) }));
  return { ...node, isChartDefault: true, entries };
}

/** Fills in a chart's defaults. Each stands at the nearest key that is written, and else at `at`. */
export function withDefaults(node: Node | undefined, defaults: Draft, at: Span): Node | undefined {
  if (!node) {
    const filled = compose(defaults, at);
    return filled && asDefault(filled);
  }
  if (node.type !== 'map' || typeof defaults !== 'object' || defaults === null || isList(defaults)) return node;
  const entries = new Map(node.entries.map((entry) => [entry.key, entry]));
  for (const [key, below] of Object.entries(defaults as DraftMap)) {
    const written = entries.get(key);
    const value = withDefaults(written?.value, below, written ?? at);
    if (value) entries.set(key, { ...(written ?? computedFrom(at)), key, value });
  }
  return { ...node, entries: [...entries.values()] } satisfies MapNode;
}

/** A scalar's text. One whose value is unknown keeps a placeholder in it, and so does any name made from it. */
export function textOf({ node }: Field): string | undefined {
  if (node?.type !== 'scalar') return undefined;
  if (node.placeholder) return placeholderIn(node.source) ? node.source : `{{ ${node.source} }}`;
  return node.value === null || node.value === '' ? undefined : String(node.value);
}

export const isKnown = (text: string): boolean => placeholderIn(text) === undefined;

/** Fills in the template actions whose value is known, such as `{{ .Release.Name }}`. */
export function withActionsFilled(values: Node, known: ReadonlyMap<string, string | undefined>): Node {
  return mapScalars(values, (node) => {
    if (node.placeholder !== 'action') return node;
    const text = node.source.replace(
      /\{\{-? *\$?([.\w]+) *-?\}\}/g,
      (action, name: string) => known.get(name) ?? action,
    );
    return text === node.source ? node : { ...scalarAt(text, node), style: node.style, alias: node.alias };
  });
}
