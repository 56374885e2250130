// Small edits that keep the comments, quoting, indentation and line ends around them. Each is made where the field is
// written, records what it is meant to change, and gives undefined where the text's form allows no clean edit.
import { toJson, type ChunkText, type Node, type Span } from '../syntax/nodes';
import { lineEndAt, lineStartAt } from '../text/strings';
import type { Field } from './field';
import { writtenKey, writtenValue, type WrittenField, type WrittenYaml } from './written-fields';
import {
  blockLines,
  columnOf,
  endOf,
  hasActionLines,
  indentStep,
  inline,
  insertEntries,
  isInFlow,
  isJson,
  keyColumnOf,
  onNewLines,
  requoted,
  type Addition,
  type Literal,
  type Replacement,
} from './yaml-writing';

export { lineEndOf, type Literal } from './yaml-writing';

/** What one field is meant to hold after an edit. */
export interface Intent extends WrittenField {
  /** The field of the object, which for a built one is not `place`. */
  readonly field: Field;
  /** Undefined where it is removed. */
  readonly value: Literal | undefined;
}

export interface Edit extends Replacement {
  /** An edit without any cannot be proven, and so is never automatic. */
  readonly intents?: readonly Intent[];
}

const valueOf = (node: Node): Literal => toJson(node) as Literal;

const intending = (edits: readonly Replacement[] | undefined, ...intents: Intent[]): Edit[] | undefined =>
  edits?.map((edit, index) => ({ ...edit, intents: index === 0 ? intents : [] }));

const below = ({ yaml, place }: WrittenField, field: Field, key: string, value: Literal): Intent => ({
  yaml,
  place: place.get(key),
  field: field.get(key),
  value,
});

/** Replaces a scalar, unless a template or variable decides it. */
export function replaceValue(chunk: ChunkText, field: Field, value: Literal): Edit[] | undefined {
  const written = writtenValue(chunk, field);
  const node = written?.place.node;
  if (!written || node?.type !== 'scalar' || node.placeholder) return undefined;
  const { text } = written.yaml;
  const { start, end } = node;
  const replacement =
    typeof value === 'string' ? requoted(value, text.slice(start, end), isJson(text)) : inline(value, isJson(text));
  // A tag would overrule the new value's type.
  const tag = /(?<!\S)!\S*[ \t]+$/.exec(text.slice(written.place.entry?.end ?? lineStartAt(text, start), start));
  const padded = (/\s/.test(text.charAt(start - 1)) ? '' : ' ') + replacement + (text[end] === '#' ? ' ' : '');
  const edit =
    end > start ? { start: start - (tag?.[0].length ?? 0), end, text: replacement } : { start, end, text: padded };
  return intending([edit], { ...written, field, value });
}

export function replaceKey(chunk: ChunkText, field: Field, key: string): Edit[] | undefined {
  const written = writtenKey(chunk, field);
  const { entry, parent } = written?.place ?? {};
  if (!written || !entry || !parent || !field.parent || entry.placeholder || parent.get(key).node) return undefined;
  const { yaml } = written;
  return intending(
    [{ start: entry.start, end: entry.end, text: requoted(key, yaml.text.slice(entry.start, entry.end), false) }],
    { ...written, field, value: undefined },
    below({ yaml, place: parent }, field.parent, key, valueOf(entry.value)),
  );
}

/** Adds keys to a map, writing the map and those above it if they are missing. */
export function addEntries(
  chunk: ChunkText,
  parent: Field,
  entries: Readonly<Record<string, Literal>>,
): Edit[] | undefined {
  const written = writtenValue(chunk, parent);
  if (!written) return undefined;
  const { text } = written.yaml;
  const step = indentStep(written.place, text);
  const block = Object.entries(entries).flatMap(([key, value]) => blockLines(key, value, step));
  return intending(
    insertEntries(text, written.place, { flow: inline(entries, isJson(text)).slice(1, -1), block }),
    ...Object.entries(entries).map(([key, value]) => below(written, parent, key, value)),
  );
}

/** Writes a value at a place, whether or not the place is there. Only a scalar or an empty collection is overwritten. */
export function setValue(chunk: ChunkText, field: Field, value: Literal): Edit[] | undefined {
  if (!field.node) return field.parent && addEntries(chunk, field.parent, { [field.name]: value });
  const written = writtenValue(chunk, field);
  const { node, entry } = written?.place ?? {};
  if (!written || !node || field.isPlaceholder) return undefined;
  const { text } = written.yaml;
  const intent = { ...written, field, value };
  if (node.type !== 'scalar')
    return field.empty
      ? intending([{ start: node.start, end: node.end, text: inline(value, isJson(text)) }], intent)
      : undefined;
  const lines = blockLines(field.name, value, indentStep(written.place, text)).slice(1);
  if (lines.length === 0 || !entry || isInFlow(written.place) || node.style === 'block')
    return replaceValue(chunk, field, value);
  const end = lineEndAt(text, node.end);
  const start = Math.min(
    Math.max(text.indexOf(':', entry.end) + 1, lineEndAt(text, lineStartAt(text, node.start) - 1)),
    node.end,
  );
  return intending(
    [
      { start, end: node.end, text: text[node.end] === '#' ? ' ' : '' },
      { start: end, end, text: onNewLines(text, lines, columnOf(text, entry.start)) },
    ],
    intent,
  );
}

const startsItsLine = (text: string, offset: number): boolean =>
  lineStartAt(text, offset) > 0 && text.slice(lineStartAt(text, offset), offset).trim() === '';

/** Takes an entry out of its map, from `from` on, which may be a comment above its key. `left` are lines to leave in its place. */
function cut(
  { yaml: { text }, place }: WrittenField,
  from: number,
  left: readonly string[],
): Replacement[] | undefined {
  const { entry, parent } = place;
  if (!entry || parent?.node?.type !== 'map') return undefined;
  const start = entry.start;
  const end = endOf(entry.value);
  const isOpenEnded = entry.value.type === 'scalar' ? !place.present : !entry.value.flow;
  if (isOpenEnded && hasActionLines(text)) return undefined;
  if (parent.node.flow) {
    const after = /^\s*,\s*/.exec(text.slice(end, end + 200))?.[0].length;
    const before =
      after === undefined ? (/,\s*$/.exec(text.slice(Math.max(0, start - 200), start))?.[0].length ?? 0) : 0;
    return [{ start: start - before, end: end + (after ?? 0), text: '' }];
  }
  const rest = lineEndAt(text, end);
  const kept = onNewLines(text, left, columnOf(text, start));
  if (startsItsLine(text, start))
    return [{ start: lineEndAt(text, lineStartAt(text, from) - 1), end: rest, text: kept }];
  // It is the first key of the document or of a list's item, so the next line moves up in its place.
  const gap = parent.node.entries.length > 1 && kept === '' ? (/^\s*/.exec(text.slice(rest))?.[0].length ?? 0) : 0;
  return [{ start, end: rest + gap, text: kept.trimStart() }];
}

/** The comments on an entry's own lines. */
function commentsOf({ yaml, place: { entry, parent } }: WrittenField): string[] {
  if (!entry || isInFlow(parent)) return [];
  const lines = { start: entry.start, end: lineEndAt(yaml.text, endOf(entry.value)) };
  return yaml.commentsIn(lines).map(({ start, end }) => yaml.text.slice(start, end));
}

/** The comments on the lines right above a key, at its column. */
function commentsAbove(yaml: WrittenYaml, key: Span): Span[] {
  const { text } = yaml;
  if (!startsItsLine(text, key.start)) return [];
  const start = lineStartAt(text, lineStartAt(text, key.start) - 1) + columnOf(text, key.start);
  const [above] = start < lineStartAt(text, key.start) ? yaml.commentsIn({ start, end: start + 1 }) : [];
  return above && startsItsLine(text, start) ? [...commentsAbove(yaml, above), above] : [];
}

/** The entry that has to go for `field` to go: with `prune`, the map above it if that holds nothing else. */
function outermost(written: WrittenField, field: Field, prune: boolean): WrittenField & { readonly field: Field } {
  const { yaml, place } = written;
  const map = place.parent;
  const above = field.parent;
  // With a comment or an anchor between the two keys, the map's own line stays.
  const isBare = map?.entry && /^:\s*\{?\s*$/.test(yaml.text.slice(map.entry.end, place.keySpan.start));
  return prune && isBare && map.entries.length === 1 && above?.entries.length === 1 && !hasActionLines(yaml.text)
    ? { yaml, place: map, field: above }
    : { ...written, field };
}

/** Removes a key with its value, and with `prune` the map that it leaves empty. Its comments stay. */
export function removeEntry(chunk: ChunkText, field: Field, prune = false): Edit[] | undefined {
  const written = writtenKey(chunk, field);
  const gone = written && outermost(written, field, prune);
  return gone && intending(cut(gone, gone.place.keySpan.start, commentsOf(gone)), { ...gone, value: undefined });
}

/** An entry's text under `key`, with its quotes and comments, or with `value` in place of its own. */
function rewritten(written: WrittenField, key: string, value: Literal | undefined): Addition {
  const { yaml, place } = written;
  const { text } = yaml;
  const { entry, node } = place;
  if (!entry || !node) return { flow: undefined, block: [] };
  const name = key === place.name ? text.slice(entry.start, entry.end) : inline(key, isJson(text));
  const own = name + text.slice(entry.end, endOf(node));
  const fitsFlow = isInFlow(place.parent) || (!own.includes('\n') && (isInFlow(place) || !/[,[\]{}]/.test(own)));
  const flow = value === undefined && fitsFlow ? own : `${name}: ${inline(value ?? valueOf(node), isJson(text))}`;
  if (value !== undefined) {
    const [first = '', ...others] = blockLines(key, value, indentStep(place, text));
    const comments = commentsOf(written);
    return { flow, block: [...comments.slice(0, -1), [first, ...comments.slice(-1)].join(' '), ...others] };
  }
  const trailing = isInFlow(place.parent) ? '' : text.slice(endOf(node), lineEndAt(text, endOf(node)));
  const outdent = new RegExp(`^ {0,${columnOf(text, entry.start)}}`);
  return { flow, block: (own + trailing).split(/\r?\n/).map((line) => line.replace(outdent, '')) };
}

/** Moves an entry into another map. Its comments move with it, or stay behind if that map is in flow style. */
export function moveEntry(
  chunk: ChunkText,
  field: Field,
  target: Field,
  key = field.name,
  value?: Literal,
  prune = false,
): Edit[] | undefined {
  const from = writtenKey(chunk, field);
  const to = writtenValue(chunk, target);
  const entry = from?.place.entry;
  if (!from || !entry || from.yaml !== to?.yaml || to.place.get(key).node) return undefined;
  const { text } = from.yaml;
  const above = isInFlow(to.place) || isInFlow(from.place.parent) ? [] : commentsAbove(from.yaml, entry);
  const { flow, block } = rewritten(from, key, value);
  const addition = { flow, block: [...above.map(({ start, end }) => text.slice(start, end)), ...block] };
  const arrival = below(to, target, key, value ?? valueOf(entry.value));
  if (to.place.node === from.place.parent?.node && !isInFlow(to.place) && startsItsLine(text, entry.start))
    return intending(cut(from, entry.start, block), { ...from, field, value: undefined }, arrival);
  const gone = outermost(from, field, prune);
  const left = isInFlow(to.place) || isInFlow(from.place.parent) ? commentsOf(gone) : [];
  const removal = cut(gone, above[0]?.start ?? gone.place.keySpan.start, left);
  return together(
    intending(removal, { ...gone, value: undefined }),
    intending(insertEntries(text, to.place, addition), arrival),
  );
}

/** Puts the entries of a map in the place of the map's own key. */
export function unwrapEntry(chunk: ChunkText, field: Field): Edit[] | undefined {
  const written = writtenKey(chunk, field);
  const { entry, parent } = written?.place ?? {};
  const outer = field.parent;
  if (!written || !parent || !outer || entry?.value.type !== 'map' || entry.value.alias) return undefined;
  const { yaml } = written;
  const { text } = yaml;
  const map = entry.value;
  const values = map.entries.map(({ key, value }): [string, Literal] => [key, valueOf(value)]);
  if (values.some(([key]) => parent.get(key).node) || hasActionLines(text)) return undefined;
  if (map.flow) return together(removeEntry(chunk, field), addEntries(chunk, outer, Object.fromEntries(values)));
  const outdent = new RegExp(`\\n {0,${keyColumnOf(text, map) - columnOf(text, entry.start)}}`, 'g');
  const body = text.slice(text.indexOf(':', entry.end) + 1, map.end).replace(outdent, '\n');
  return intending(
    [{ start: entry.start, end: map.end, text: body.trimStart() }],
    { ...written, field, value: undefined },
    ...values.map(([key, value]) => below({ yaml, place: parent }, outer, key, value)),
  );
}

/** All of the edits, or none. */
export function together(...parts: readonly (Edit[] | undefined)[]): Edit[] | undefined {
  return parts.includes(undefined) ? undefined : parts.flatMap((part) => part ?? []);
}

/** By position, and an insertion before a removal that starts at the same place, as editors require. */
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
