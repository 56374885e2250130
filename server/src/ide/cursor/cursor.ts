// Finds what is being typed. The parser's own recovery misleads, so a copy of the text is repaired and parsed again.
import { Field } from '../../model/field';
import { lineEndAt, lineStartAt } from '../../text/strings';
import { Chunk } from '../../model/chunk';
import type { FileView } from '../../workspace/view';
import { layoutOf, type TextLayout } from '../completion/layout';
import { blankInvalidLines } from './repair';
import { declaredKeyPlaces, derivedPlaces, mayDerive, type Trial } from './derived-places';
import { cursorChunkAt } from './chunk';
import { MARKER, placesAt, type CompletionPlace } from '../completion/target';
import { tokenAt, type Token } from './token';

/** One way to read the cursor: as a key or a value, with the punctuation that it then still lacks. */
export interface Form {
  readonly on: 'key' | 'value';
  readonly lead: string;
  readonly trail: string;
}

export interface Cursor {
  /** Its offsets count from the start of the file. */
  readonly token: Token;
  readonly form: Form;
  /** Where the inserted word will start. */
  readonly column: number;
  readonly layout: TextLayout;
  readonly places: readonly CompletionPlace[];
}

// Characters parsed for one request, after which no further repair is tried. Only a huge document gets near it.
const PARSE_BUDGET = 512 * 1024;
const MAX_ITEM_LENGTH = 8 * 1024;

/** The ways to read the cursor, the likeliest first. */
function formsOf(token: Token, text: string, { lineEnd, step, dashStep }: TextLayout): Form[] {
  const space = token.cramped ? ' ' : '';
  const key = (lead = space, trail = ''): Form => ({ on: 'key', lead, trail });
  const value = (lead = space, trail = ''): Form => ({ on: 'value', lead, trail });
  if (token.hasColon) return [key()];
  const closer = token.brackets.at(-1)?.closer;
  if (closer && token.follows === 'colon')
    return [value(), key(`${space}{`, '}'), value(`${space}[`, ']'), key(`${space}[{`, '}]')];
  if (closer) return closer === '}' ? [key()] : [value(), key('{', '}')];
  if (token.follows === 'dash') return [key(), value()];
  if (token.follows === 'start') return [key(), value('- '), key('- '), value()];
  const keyColumn = text.slice(lineStartAt(text, token.start), token.start).search(/[^\s-]/);
  const below = (columns: number): string => lineEnd + ' '.repeat(keyColumn + columns);
  return [value(), key(below(step)), value(`${below(dashStep)}- `), key(`${below(dashStep)}- `)];
}

/** Ways to go on behind the cursor's word, from the most faithful to the most drastic. */
function repairsOf(text: string, token: Token): ((head: string) => string)[] {
  const closers = (from: number): string =>
    token.brackets
      .filter(({ at }) => at >= from)
      .map(({ closer }) => closer)
      .reverse()
      .join('');
  const colon = token.hasColon ? ': ' : '';
  const space = token.hasColon ? '' : ' ';
  const rest = (token.needsComma ? ', ' : space) + text.slice(token.end);
  const unclosed = closers(lineStartAt(text, token.start));
  const closedHere = colon + unclosed + text.slice(lineEndAt(text, token.end));
  return [
    (head) => head + rest,
    ...(unclosed ? [(head: string) => head + closedHere, (head: string) => head + closers(0) + rest] : []),
    ...(token.brackets.length > 0 ? [(head: string) => head + rest + closers(0)] : []),
    (head) => blankInvalidLines(head + (unclosed ? closedHere : rest)),
    // A repeated key further down, as in a template's other branch, hides the cursor's.
    (head) => head + colon + closers(0),
  ];
}

/** Whether the catalog expects what the form puts there. Where the catalog has no such field, only the likeliest form is accepted. */
function suits({ field, on, object }: CompletionPlace, isLikeliest: boolean): boolean {
  const holder = on === 'key' ? field.parent : field;
  if (!holder?.shape)
    return !holder?.parent || (isLikeliest && !(object?.role === 'workload' && holder.name === 'volumeClaimTemplates'));
  const { kind } = holder.shape;
  return on === 'key' ? kind === 'object' || kind === 'map' : !['object', 'map', 'list', 'json'].includes(kind);
}

function markerIn(chunk: Chunk, offset: number, on: Form['on']): Field | undefined {
  const found = Field.root(chunk.root, undefined, false).find(offset);
  const isThere =
    !chunk.broken && found?.on === on && (on === 'key' ? found.field.name : found.field.string) === MARKER;
  return isThere ? found.field : undefined;
}

/** The cursor's places in the document's own objects, or else in those that are built or declared from it. */
function placesFor(trial: Trial, chunk: Chunk, offset: number, marker: Field, form: Form): CompletionPlace[] {
  const own = placesAt(chunk, offset);
  if (own.some(({ object, kind }) => object ?? kind) || !mayDerive(trial.file, trial.piece)) return own;
  const derived = derivedPlaces(trial, chunk.text, offset);
  if (derived.length > 0 || form.on === 'value' || !marker.parent?.parent) return derived.length > 0 ? derived : own;
  const at = marker.entry?.start ?? 0;
  const isFlow = marker.parent.node?.type === 'map' && marker.parent.node.flow;
  return declaredKeyPlaces(
    trial,
    chunk.text,
    marker,
    isFlow ? ', ' : `\n${' '.repeat(at - lineStartAt(chunk.text, at))}`,
  );
}

function resolve(trial: Trial, token: Token, forms: readonly Form[]): Pick<Cursor, 'form' | 'places'> | undefined {
  const { text, context } = trial.piece;
  const { missingComma, start } = token;
  const before =
    missingComma === undefined
      ? text.slice(0, start)
      : `${text.slice(0, missingComma)},${text.slice(missingComma, start)}`;
  let parsed = 0;
  for (const repair of repairsOf(text, token)) {
    let isRead = false;
    for (const form of forms) {
      if (parsed > PARSE_BUDGET) return undefined;
      parsed += text.length;
      const colon = form.on === 'key' && !token.hasColon ? ': ' : '';
      const chunk = new Chunk(repair(before + form.lead + MARKER + colon + form.trail), context);
      const offset = before.length + form.lead.length + 1;
      const marker = markerIn(chunk, offset, form.on);
      if (!marker) continue;
      const found = placesFor(trial, chunk, offset, marker, form);
      const places = found.filter((place) => place.writtenKey !== undefined || suits(place, form === forms[0]));
      if (places.length > 0) return { form, places };
      if (found.length === 0 && form === forms[0]) return undefined;
      isRead ||= form === forms[0];
    }
    if (isRead) return undefined;
  }
  return undefined;
}

/**
 * Enter leaves the cursor below the dash of a list's item, not below its keys. This is the form that goes on with that item.
 */
function continuationOf({ follows, hasColon, brackets, start }: Token, text: string): Form | undefined {
  if (follows !== 'start' || hasColon || brackets.length > 0) return undefined;
  const lineStart = lineStartAt(text, start);
  const column = start - lineStart;
  const above = text.slice(Math.max(0, lineStart - MAX_ITEM_LENGTH), lineStart);
  const last = [...above.matchAll(new RegExp(`^ {0,${column}}[^\\s#].*`, 'gm'))].at(-1)?.[0];
  const dash = /^- +(?=[\w./"'-]+:)/.exec(last?.slice(column) ?? '')?.[0];
  return dash && last?.search(/\S/) === column ? { on: 'key', lead: ' '.repeat(dash.length), trail: '' } : undefined;
}

/** The plain reading of the cursor, and the one that goes on with the list item above it. */
export function cursorsAt(file: FileView, fileOffset: number): { plain?: Cursor; inItem?: Cursor } {
  const piece = cursorChunkAt(file.sourceFile, fileOffset);
  const token = piece && tokenAt(piece.text, piece.offset);
  if (!piece || !token) return {};
  const layout = layoutOf(file, piece);
  const shift = fileOffset - piece.offset;
  const { start, end, missingComma } = token;
  const placed = {
    ...token,
    start: start + shift,
    end: end + shift,
    missingComma: missingComma === undefined ? undefined : missingComma + shift,
  };
  const readAs = (forms: readonly Form[]): Cursor | undefined => {
    const resolved = resolve({ file, piece, start: shift }, token, forms);
    if (!resolved) return undefined;
    const lineUpToWord = piece.text.slice(lineStartAt(piece.text, start), start) + resolved.form.lead;
    return {
      ...resolved,
      layout,
      token: placed,
      column: lineUpToWord.length - lineStartAt(lineUpToWord, lineUpToWord.length),
    };
  };
  const continuation = continuationOf(token, piece.text);
  return { plain: readAs(formsOf(token, piece.text, layout)), inItem: continuation && readAs([continuation]) };
}
