// Finds what is being typed. The parser's own recovery misleads, so a copy of the text is repaired and parsed again.
import { Field } from '../model/field';
import { lineEndAt, lineStartAt } from '../text/strings';
import { Chunk } from '../model/chunk';
import type { FileView } from '../workspace/view';
import { layoutOf, type Layout } from './layout';
import { mend } from './repair';
import { cursorChunkAt, type CursorChunk } from './cursor-chunk';
import { MARKER, placesAt, type Place } from './completion-target';
import { tokenAt, type Token } from './token';

/** One way to read the cursor: as a key or a value, with the punctuation that it then still lacks. */
export interface Form {
  readonly on: 'key' | 'value';
  readonly lead: string;
  readonly trail: string;
}

export interface Cursor {
  /** With offsets into the file. */
  readonly token: Token;
  readonly form: Form;
  /** Where the inserted word will start. */
  readonly column: number;
  readonly layout: Layout;
  readonly places: readonly Place[];
}

// Characters parsed for one request, after which no further repair is tried. Only a huge document gets near it.
const PARSE_BUDGET = 512 * 1024;

/** The likeliest first. */
function formsOf(token: Token, text: string, { lineEnd, step, dashStep }: Layout): Form[] {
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
  const rest = (token.needsComma ? ', ' : token.hasColon ? '' : ' ') + text.slice(token.end);
  const unclosed = closers(lineStartAt(text, token.start));
  const closedHere = colon + unclosed + text.slice(lineEndAt(text, token.end));
  return [
    (head) => head + rest,
    ...(unclosed ? [(head: string) => head + closedHere, (head: string) => head + closers(0) + rest] : []),
    ...(token.brackets.length > 0 ? [(head: string) => head + rest + closers(0)] : []),
    (head) => mend(head + (unclosed ? closedHere : rest)),
    // A repeated key further down, as in a template's other branch, hides the cursor's.
    (head) => head + colon + closers(0),
  ];
}

/** Whether the catalog expects what the form puts there. Where it has no say, only the plainest form holds. */
function suits({ field, on, object }: Place, isPlainest: boolean): boolean {
  const holder = on === 'key' ? field.parent : field;
  if (!holder?.shape)
    return !holder?.parent || (isPlainest && !(object?.role === 'workload' && holder.name === 'volumeClaimTemplates'));
  const { kind } = holder.shape;
  return on === 'key' ? kind === 'object' || kind === 'map' : !['object', 'map', 'list', 'json'].includes(kind);
}

function holdsMarker(chunk: Chunk, offset: number, on: Form['on']): boolean {
  const found = Field.root(chunk.root, undefined, false).find(offset);
  return !chunk.broken && found?.on === on && (on === 'key' ? found.field.name : found.field.string) === MARKER;
}

function resolve(
  { text, context }: CursorChunk,
  token: Token,
  forms: readonly Form[],
): Pick<Cursor, 'form' | 'places'> | undefined {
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
      if (!holdsMarker(chunk, offset, form.on)) continue;
      const found = placesAt(chunk, offset);
      const places = found.filter((place) => suits(place, form === forms[0]));
      if (places.length > 0) return { form, places };
      if (found.length === 0 && form === forms[0]) return undefined;
      isRead ||= form === forms[0];
    }
    if (isRead) return undefined;
  }
  return undefined;
}

export function cursorAt(file: FileView, fileOffset: number): Cursor | undefined {
  const piece = cursorChunkAt(file.sourceFile, fileOffset);
  const token = piece && tokenAt(piece.text, piece.offset);
  if (!piece || !token) return undefined;
  const layout = layoutOf(file, piece);
  const resolved = resolve(piece, token, formsOf(token, piece.text, layout));
  if (!resolved) return undefined;
  const shift = fileOffset - piece.offset;
  const { start, end, missingComma } = token;
  const lineUpToWord = piece.text.slice(lineStartAt(piece.text, start), start) + resolved.form.lead;
  return {
    ...resolved,
    layout,
    column: lineUpToWord.length - lineStartAt(lineUpToWord, lineUpToWord.length),
    token: {
      ...token,
      start: start + shift,
      end: end + shift,
      missingComma: missingComma === undefined ? undefined : missingComma + shift,
    },
  };
}
