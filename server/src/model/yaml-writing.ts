// Values as YAML or JSON text, and where a new entry goes, in the style of the text around it.
import type { Node, Span } from '../syntax/nodes';
import { writeString } from '../syntax/scalars';
import { lineEndAt, lineStartAt } from '../text/strings';
import type { Field } from './field';

/** A value to write. */
export type Literal = string | number | boolean | null | readonly Literal[] | { readonly [key: string]: Literal };

export interface Replacement extends Span {
  readonly text: string;
}

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
export const columnOf = (text: string, offset: number): number => offset - lineStartAt(text, offset);
export const endOf = (node: Node): number => (node.alias ?? node).end;
export const isJson = (text: string): boolean => /^\s*\{\s*"/.test(text);
const isList = (value: Literal): value is readonly Literal[] => Array.isArray(value);

/** A line of template actions may stand for more of the block above it. */
export const hasActionLines = (text: string): boolean => text.includes('{{') && /^[ \t]*\{\{/m.test(text);

export function indentStep(field: Field, text: string): number {
  if (field.parent) return indentStep(field.parent, text);
  for (const { start, value } of field.node?.type === 'map' ? field.node.entries : []) {
    const inner = value.type === 'map' && !value.flow && !value.alias ? value.entries[0] : undefined;
    const step = inner && !inner.alias ? columnOf(text, inner.start) - columnOf(text, start) : 0;
    if (step > 0) return step;
  }
  return 2;
}

export function isInFlow(field: Field | undefined): boolean {
  if (!field) return false;
  return (field.node !== undefined && field.node.type !== 'scalar' && field.node.flow) || isInFlow(field.parent);
}

export function inline(value: Literal, json: boolean): string {
  if (typeof value !== 'object' || value === null)
    return typeof value === 'string' && !json ? writeString(value) : JSON.stringify(value);
  if (isList(value)) return `[${value.map((item) => inline(item, json)).join(', ')}]`;
  return `{${Object.entries(value)
    .map(([key, inner]) => `${inline(key, json)}: ${inline(inner, json)}`)
    .join(', ')}}`;
}

export function blockLines(key: string, value: Literal, step: number): string[] {
  if (typeof value !== 'object' || value === null || Object.keys(value).length === 0)
    return [`${writeString(key)}: ${inline(value, false)}`];
  const inner = isList(value)
    ? value.map((item) => `- ${inline(item, false)}`)
    : Object.entries(value).flatMap(([name, member]) => blockLines(name, member, step));
  return [`${writeString(key)}:`, ...inner.map((line) => ' '.repeat(step) + line)];
}

/** A string in the quotes of the one that it replaces, or with some if it needs them. */
export function requoted(value: string, written: string, json: boolean): string {
  if (written.startsWith("'") && !/[\r\n]/.test(value)) return `'${value.replaceAll("'", "''")}'`;
  return written.startsWith('"') || json ? JSON.stringify(value) : writeString(value);
}

/** Each line after a line break, at a column. */
export const onNewLines = (text: string, lines: readonly string[], column: number): string =>
  lines.map((line) => lineEndOf(text) + (line && ' '.repeat(column) + line)).join('');

/** The column of a block map's keys. Its span may start with its anchor or tag, on the line above them. */
export function keyColumnOf(text: string, map: Node): number {
  const properties = /^(?:[&!]\S*\s+(?:#.*\s+)*)*/.exec(text.slice(map.start, map.start + 500))?.[0] ?? '';
  return columnOf(text, map.start + properties.length);
}

/** Entries to add, in both forms, since their new place decides which is needed. */
export interface Addition {
  readonly flow: string | undefined;
  readonly block: readonly string[];
}

/** After the last key. In a template it is before the first, where no branch or included block can claim it. */
function insertionPoint(text: string, { entry, entries: [first] }: Field, map: Node): number | undefined {
  if (!hasActionLines(text)) return lineEndAt(text, map.end);
  if (entry) return lineEndAt(text, entry.end);
  return first?.present && first.node?.type === 'scalar' ? lineEndAt(text, endOf(first.node)) : undefined;
}

/** Adds to a map, writing the map and those above it if they are missing. */
export function insertEntries(text: string, parent: Field, { flow, block }: Addition): Replacement[] | undefined {
  const { node, entry } = parent;
  const step = indentStep(parent, text);
  const insert = (at: number | undefined, inserted: string): Replacement[] | undefined =>
    at === undefined ? undefined : [{ start: at, end: at, text: inserted }];

  if (!node) {
    if (!parent.parent || typeof parent.key !== 'string') return undefined;
    return insertEntries(text, parent.parent, {
      flow: flow && `${inline(parent.key, isJson(text))}: {${flow}}`,
      block: [`${writeString(parent.key)}:`, ...block.map((line) => line && ' '.repeat(step) + line)],
    });
  }
  if (node.type === 'map' && !node.flow)
    return insert(insertionPoint(text, parent, node), onNewLines(text, block, keyColumnOf(text, node)));
  if (node.type === 'map') {
    const last = node.entries.reduce(
      (end, { alias, value }) => Math.max(end, alias?.end ?? endOf(value)),
      node.start + 1,
    );
    return flow === undefined ? undefined : insert(last, (node.entries.length > 0 ? ', ' : '') + flow);
  }
  if (parent.present) return undefined;
  if (isInFlow(parent) || !entry) {
    const space = /\s/.test(text.charAt(node.start - 1)) ? '' : ' ';
    return flow === undefined ? undefined : [{ start: node.start, end: node.end, text: `${space}{${flow}}` }];
  }
  const dropNull = node.end > node.start ? [{ start: text.indexOf(':', entry.end) + 1, end: node.end, text: '' }] : [];
  const at = lineEndAt(text, node.end);
  return [...dropNull, { start: at, end: at, text: onNewLines(text, block, columnOf(text, entry.start) + step) }];
}
