// Small edits that keep the comments, quoting, indentation and line ends around them.
// Each gives undefined where the text's form allows no clean edit, as behind an alias.
import type { Field } from './field';
import type { Node, Span } from '../syntax/nodes';
import { writeString } from '../syntax/scalars';
import { lineEndAt, lineStartAt } from '../text/strings';
import type { ChunkText } from '../syntax/nodes';

export interface Edit extends Span {
  readonly text: string;
}

/** A value to write. */
export type Literal = string | number | boolean | readonly Literal[] | { readonly [key: string]: Literal };

export const lineEndOf = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');
const columnOf = (text: string, offset: number): number => offset - lineStartAt(text, offset);
const endOf = (node: Node): number => (node.alias ?? node).end;
const isList = (value: Literal): value is readonly Literal[] => Array.isArray(value);

function indentStep(field: Field, text: string): number {
  if (field.parent) return indentStep(field.parent, text);
  for (const { start, value } of field.node?.type === 'map' ? field.node.entries : []) {
    const inner = value.type === 'map' && !value.flow && !value.alias ? value.entries[0] : undefined;
    const step = inner ? columnOf(text, inner.start) - columnOf(text, start) : 0;
    if (step > 0) return step;
  }
  return 2;
}

function isInFlow(field: Field | undefined): boolean {
  return (
    field !== undefined &&
    ((field.node !== undefined && field.node.type !== 'scalar' && field.node.flow) || isInFlow(field.parent))
  );
}

const isJson = (chunk: ChunkText): boolean => /^\s*\{\s*"/.test(chunk.text);

function inline(value: Literal, json: boolean): string {
  if (typeof value !== 'object') return typeof value === 'string' && !json ? writeString(value) : JSON.stringify(value);
  if (isList(value)) return `[${value.map((item) => inline(item, json)).join(', ')}]`;
  return `{${Object.entries(value)
    .map(([key, inner]) => `${inline(key, json)}: ${inline(inner, json)}`)
    .join(', ')}}`;
}

function blockLines(key: string, value: Literal, step: number): string[] {
  const pad = (line: string): string => ' '.repeat(step) + line;
  if (typeof value !== 'object' || Object.keys(value).length === 0)
    return [`${writeString(key)}: ${inline(value, false)}`];
  const inner = isList(value)
    ? value.map((item) => `- ${inline(item, false)}`)
    : Object.entries(value).flatMap(([name, member]) => blockLines(name, member, step));
  return [`${writeString(key)}:`, ...inner.map(pad)];
}

function requoted(value: string, written: string, json: boolean): string {
  if (written.startsWith("'") && !/[\r\n]/.test(value)) return `'${value.replaceAll("'", "''")}'`;
  return written.startsWith('"') || json ? JSON.stringify(value) : writeString(value);
}

/** Replaces a scalar. A string keeps the quotes that were there, and gets some if it needs them. */
export function replaceValue(chunk: ChunkText, field: Field, value: Literal): Edit[] | undefined {
  const { node } = field;
  if (node?.type !== 'scalar' || field.alias) return undefined;
  const written = chunk.text.slice(node.start, node.end);
  const text = typeof value === 'string' ? requoted(value, written, isJson(chunk)) : inline(value, isJson(chunk));
  if (node.end > node.start) {
    // A tag would overrule the new value's type.
    const tag =
      /(?<!\S)!\S*[ \t]+$/.exec(
        chunk.text.slice(field.entry?.end ?? lineStartAt(chunk.text, node.start), node.start),
      )?.[0] ?? '';
    return [{ start: node.start - tag.length, end: node.end, text }];
  }
  const before = /\s/.test(chunk.text.charAt(node.start - 1)) ? '' : ' ';
  return [{ start: node.start, end: node.end, text: before + text + (chunk.text[node.end] === '#' ? ' ' : '') }];
}

export function replaceKey(chunk: ChunkText, field: Field, key: string): Edit[] | undefined {
  const { entry } = field;
  if (!entry || entry.alias || field.parent?.alias) return undefined;
  return [{ start: entry.start, end: entry.end, text: requoted(key, chunk.text.slice(entry.start, entry.end), false) }];
}

/** An entry to add, in the form that its new place needs. */
interface Addition {
  readonly flow: string | undefined;
  readonly block: readonly string[];
}

function add(chunk: ChunkText, parent: Field, addition: Addition): Edit[] | undefined {
  const { text } = chunk;
  const { node } = parent;
  const step = indentStep(parent, text);
  if (parent.alias) return undefined;
  const insert = (at: number, inserted: string): Edit[] => [{ start: at, end: at, text: inserted }];
  const lines = (column: number): string =>
    addition.block.map((line) => lineEndOf(text) + (line && ' '.repeat(column) + line)).join('');

  if (!node) {
    if (!parent.parent || typeof parent.key !== 'string') return undefined;
    const flow = addition.flow && `${inline(parent.key, isJson(chunk))}: {${addition.flow}}`;
    return add(chunk, parent.parent, {
      flow,
      block: [`${writeString(parent.key)}:`, ...addition.block.map((line) => line && ' '.repeat(step) + line)],
    });
  }
  if (node.type === 'map' && !node.flow) {
    return insert(lineEndAt(text, node.end), lines(columnOf(text, firstKeyStart(text, node))));
  }
  if (node.type === 'map') {
    const last = Math.max(
      ...node.entries.map((entry) => (entry.alias ? entry.alias.end : endOf(entry.value))),
      node.start + 1,
    );
    return addition.flow === undefined
      ? undefined
      : insert(last, (node.entries.length > 0 ? ', ' : '') + addition.flow);
  }
  if (parent.present) return undefined;
  if (isInFlow(parent) || !parent.entry) {
    const space = /\s/.test(text.charAt(node.start - 1)) ? '' : ' ';
    return addition.flow === undefined
      ? undefined
      : [{ start: node.start, end: node.end, text: `${space}{${addition.flow}}` }];
  }
  const dropNull =
    node.end > node.start ? [{ start: text.indexOf(':', parent.entry.end) + 1, end: node.end, text: '' }] : [];
  return [...dropNull, ...insert(lineEndAt(text, node.end), lines(columnOf(text, parent.entry.start) + step))];
}

// A map's span may start with its anchor or tag, on the line above its keys.
function firstKeyStart(text: string, node: Node): number {
  return node.start + (/^(?:[&!]\S*\s+(?:#.*\s+)*)*/.exec(text.slice(node.start, node.start + 500))?.[0].length ?? 0);
}

/** Adds keys to a map, writing the map and those above it if they are missing. */
export function addEntries(
  chunk: ChunkText,
  parent: Field,
  entries: Readonly<Record<string, Literal>>,
): Edit[] | undefined {
  const step = indentStep(parent, chunk.text);
  const block = Object.entries(entries).flatMap(([key, value]) => blockLines(key, value, step));
  return add(chunk, parent, { flow: inline(entries, isJson(chunk)).slice(1, -1), block });
}

/** Writes a value at a place, whether or not the place is there. Only a scalar or an empty collection is overwritten. */
export function setValue(chunk: ChunkText, field: Field, value: Literal): Edit[] | undefined {
  const { node, entry } = field;
  if (!node) return field.parent && addEntries(chunk, field.parent, { [field.name]: value });
  if (field.alias) return undefined;
  if (node.type !== 'scalar')
    return field.empty ? [{ start: node.start, end: node.end, text: inline(value, isJson(chunk)) }] : undefined;
  if (typeof value !== 'object' || !entry || isInFlow(field) || node.style === 'block')
    return replaceValue(chunk, field, value);
  const { text } = chunk;
  const indent = ' '.repeat(columnOf(text, entry.start));
  const lines = blockLines(field.name, value, indentStep(field, text)).slice(1);
  const end = lineEndAt(text, node.end);
  return [
    { start: text.indexOf(':', entry.end) + 1, end: node.end, text: text[node.end] === '#' ? ' ' : '' },
    { start: end, end, text: lines.map((line) => lineEndOf(text) + indent + line).join('') },
  ];
}

/** Removes a key with its value. Comments on other lines stay. */
export function removeEntry(chunk: ChunkText, field: Field): Edit[] | undefined {
  const { text } = chunk;
  const { entry, parent } = field;
  if (!entry || entry.alias || parent?.alias || parent?.node?.type !== 'map') return undefined;
  const [start, end] = [entry.start, endOf(entry.value)];
  if (/(?:^|[\s[{,])&\S/.test(text.slice(start, end))) return undefined;
  if (parent.node.flow) {
    const after = /^\s*,\s*/.exec(text.slice(end, end + 200))?.[0].length;
    const before =
      after === undefined ? (/,\s*$/.exec(text.slice(Math.max(0, start - 200), start))?.[0].length ?? 0) : 0;
    return [{ start: start - before, end: end + (after ?? 0), text: '' }];
  }
  const from = lineStartAt(text, start);
  if (text.slice(from, start).trim() === '' && from > 0) {
    return [{ start: lineEndAt(text, from - 1), end: lineEndAt(text, end), text: '' }];
  }
  // It is the first key of the document or of a list's item, so the next line moves up in its place.
  const rest = lineEndAt(text, end);
  const gap = parent.node.entries.length > 1 ? (/^\s*/.exec(text.slice(rest))?.[0].length ?? 0) : 0;
  return [{ start, end: rest + gap, text: '' }];
}

/** Writes an entry's value, with its quotes and comments, under `key` in another map. */
export function copyEntry(chunk: ChunkText, field: Field, target: Field, key: string): Edit[] | undefined {
  const { text } = chunk;
  const { entry } = field;
  if (!entry || field.alias) return undefined;
  const renamed = key === field.name ? text.slice(entry.start, entry.end) : inline(key, isJson(chunk));
  const written = renamed + text.slice(entry.end, endOf(entry.value));
  const comment = isInFlow(field.parent) ? '' : text.slice(endOf(entry.value), lineEndAt(text, endOf(entry.value)));
  const outdent = new RegExp(`^ {0,${columnOf(text, entry.start)}}`);
  const block = (written + comment).split(/\r?\n/).map((line) => line.replace(outdent, ''));
  const fitsFlow =
    isInFlow(field.parent) ||
    (block.length === 1 && comment.trim() === '' && (isInFlow(field) || !/[,[\]{}]/.test(written)));
  return add(chunk, target, { flow: fitsFlow ? written : undefined, block });
}

export function moveEntry(chunk: ChunkText, field: Field, target: Field): Edit[] | undefined {
  return together(removeEntry(chunk, field), copyEntry(chunk, field, target, field.name));
}

/** Both edits, or neither. */
export function together(first: Edit[] | undefined, second: Edit[] | undefined): Edit[] | undefined {
  return first && second && [...first, ...second];
}

/** By position, and an insertion before a removal that starts at the same place, as editors demand. */
export function inOrder(edits: readonly Edit[]): Edit[] {
  return edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

/** Edits must not overlap. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  let result = '';
  let done = 0;
  for (const edit of inOrder(edits)) {
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}
