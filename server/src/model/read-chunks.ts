// A file's text -> its chunks, and which of them are worth parsing.
import { releaseGuardsIn } from '../syntax/branches';
import type { Uncoloured } from '../syntax/colour-codes';
import { runsPast } from '../syntax/multiline-flow';
import { splitDocuments, splittingDocuments, splittingItems } from '../syntax/split';
import type { Lines } from '../text/lines';
import { lineEndAt } from '../text/strings';
import { finish, type Work } from '../text/work';
import { Chunk } from './chunk';
import type { ChunkLayout } from './chunk-layout';
import { ChunkPool } from './chunk-pool';
import { partsOf } from './document-parts';
import { itemContext, type ChunkContext } from './objects';
import { isDump, type Part } from './pasted';
import { holdsStorageKind, isPlainlyForeign, mayDeclareStorage, mayHoldEvidence, mayHoldStorage } from './recognise';
import { REMARKS } from './remarks';

/** A chunk, and where it stands in one version of its file. */
export interface PlacedChunk {
  readonly chunk: Chunk;
  readonly offset: number;
  /** Where a List's envelope lacks the text of its items, which are chunks of their own. */
  readonly gap?: { readonly at: number; readonly length: number };
}

/** Undefined if the document is no List that can be cut. */
function* readList(
  text: string,
  start: number,
  around: ChunkContext,
  pool: ChunkPool,
): Work<PlacedChunk[] | undefined> {
  const items = yield* splittingItems(text);
  const first = items[0];
  const last = items.at(-1);
  if (!first || !last) return undefined;
  const envelope = pool.take(text.slice(0, first.start) + text.slice(last.end), around);
  const [list] = envelope.objects;
  // A later `items` key would override the one that was cut out.
  if (list?.role !== 'list' || list.root.get('items').keySpan.start >= first.start || envelope.template === 'structure')
    return undefined;

  const placed: PlacedChunk[] = [
    { chunk: envelope, offset: start, gap: { at: first.start, length: last.end - first.start } },
  ];
  const context = { isItem: true, ...around, ...itemContext(list) };
  let isRefused = false;
  for (const item of items) {
    const chunk = pool.take(text.slice(item.start, item.end), context);
    // kubectl lets a quote or bracket run on into a line that starts like the next item. The first real fault settles it.
    const whole = !isRefused && chunk.broken && runsPast(text, item) ? pool.take(text, around) : undefined;
    if (whole?.broken === false) return [{ chunk: whole, offset: start }];
    isRefused ||= chunk.broken;
    placed.push({ chunk, offset: start + item.start });
    yield;
  }
  return placed;
}

/** Places the parts of a document that kubectl would not read as its author meant. */
function readParts(
  text: string,
  start: number,
  parts: readonly Part[],
  around: ChunkContext,
  pool: ChunkPool,
): PlacedChunk[] {
  const isOurs = holdsStorageKind(text) || isDump(text);
  // Like any syntax error, a prompt is reported once.
  const prompt = parts.find(({ context }) => context?.remark === REMARKS.prompt);
  return parts.flatMap((part): PlacedChunk[] => {
    const offset = start + part.start;
    const own = text.slice(part.start, part.end);
    const context = { ...around, ...part.context };
    if ((context.remark && !isOurs) || (context.remark === REMARKS.prompt && part !== prompt)) return [];
    const list = context.remark || context.isItem ? undefined : finish(readList(own, offset, context, pool));
    return list ?? [{ chunk: pool.take(own, context), offset }];
  });
}

// Cutting out the items has shown that nothing else stands between them, so their text need not be searched again.
const PRINTED_ENVELOPE = /^(?:---\r?\n)?apiVersion:[^\n]*\n(?:(?:items:|kind:|metadata:| )[^\n]*\n){2,20}$/;

/** Chunks that are known to be one ordinary document. */
const ordinary = new WeakSet<Chunk>();

function* readDocument(
  text: string,
  start: number,
  isFirst: boolean,
  around: ChunkContext,
  pool: ChunkPool,
): Work<PlacedChunk[]> {
  const list = text.includes('items') ? yield* readList(text, start, around, pool) : undefined;
  const placed = list ?? [{ chunk: pool.take(text, around), offset: start }];
  const { chunk } = placed[0] as PlacedChunk;
  if (ordinary.has(chunk)) return placed;
  const isPrintedList =
    placed[0]?.gap !== undefined && chunk.problems.length === 0 && PRINTED_ENVELOPE.test(chunk.text);
  const parts = isPrintedList ? undefined : partsOf(text, chunk, isFirst);
  if (parts) return readParts(text, start, parts, around, pool);
  ordinary.add(chunk);
  return placed;
}

/** Every document, and every item of a List, in file order. `pool` hands out again those whose text is unchanged. */
export function* readChunks({ text, firstCode }: Uncoloured, patch: boolean, pool: ChunkPool): Work<PlacedChunk[]> {
  const guards = releaseGuardsIn(text);
  const placed: PlacedChunk[] = [];
  for (const [index, { start, end }] of (yield* splittingDocuments(text)).entries()) {
    const isGuarded = guards.some((guard) => guard.start < start && start < guard.end) || undefined;
    for (const one of yield* readDocument(text.slice(start, end), start, index === 0, { patch, isGuarded }, pool))
      placed.push(one);
    yield;
  }
  if (firstCode === undefined || !(holdsStorageKind(text) || isDump(text))) return placed;
  const line = text.slice(firstCode, lineEndAt(text, firstCode));
  return [{ chunk: pool.take(line, { remark: REMARKS.colour }), offset: firstCode }, ...placed];
}

// These can change how other chunks are read: anchors, directives, template actions and colour codes.
// eslint-disable-next-line no-control-regex -- the start of a colour code
const FAR_REACHING = /(?<![^\s,[{])[&*]|^%|\{\{|\x1b/m;
const CLOSED_VALUE = /(?<=[:-] )(?:"[^"\\\n]*"|'[^'\n]*'|\{\}|\[\])(?=\r?\n)/g;
const QUOTE_OR_BRACKET = /["'[\]{}]/;

const isSingle = (placed: readonly PlacedChunk[]): boolean => placed.length === 1 && !placed[0]?.gap;

/**
 * What `old`, which starts at `start`, has become in `lines`, which differs only within it and past its first line.
 * Undefined where the edit may change how the rest of the file is cut, so that all of it must be read again.
 */
export function readEdited(
  old: Chunk,
  lines: Lines,
  start: number,
  end: number,
  layout: ChunkLayout,
): Chunk | undefined {
  const text = lines.text;
  const own = lines.slice(start, end);
  const { context, uri } = old;
  if (context.remark || context.isCut || context.isDropped || FAR_REACHING.test(own) || FAR_REACHING.test(old.text))
    return undefined;
  if (splitDocuments(own).length !== 1 || (end < text.length && !own.endsWith('\n'))) return undefined;
  if (!context.isItem) {
    const placed = ordinary.has(old)
      ? finish(readDocument(own, start, start === 0, context, new ChunkPool(uri, [])))
      : [];
    return isSingle(placed) && ordinary.has(placed[0]?.chunk as Chunk) ? placed[0]?.chunk : undefined;
  }
  const dash = /^ *- /.exec(own)?.[0];
  const [item, next, more] = dash ? finish(splittingItems(`items:\n${own}${dash}next\n`)) : [];
  if (!item || !next || more || item.end - item.start !== own.length || !ordinary.has(layout.envelopeOf(old) as Chunk))
    return undefined;
  const fresh = new Chunk(structuredClone(own), context, uri);
  // A quote that is left open may run on into other items, or close one that is open above.
  const isQuoted = (chunk: Chunk): boolean => QUOTE_OR_BRACKET.test(chunk.text);
  const mayRunOn =
    (fresh.broken && QUOTE_OR_BRACKET.test(own.replace(CLOSED_VALUE, '')) && runsPast(text, { start, end })) ||
    ((old.broken || isQuoted(old) || isQuoted(fresh)) && layout.brokenItems.some((other) => other !== old));
  return mayRunOn ? undefined : fresh;
}

const verdicts = new WeakMap<Chunk, boolean>();

/** Whether a chunk may hold storage, or evidence about it. */
export function isWorthParsing(chunk: Chunk, isEnvelope: boolean): boolean {
  if (isEnvelope || chunk.context.isItem || chunk.context.remark) return true;
  const { text } = chunk;
  const verdict =
    verdicts.get(chunk) ??
    ((!isPlainlyForeign(text) && (mayHoldStorage(text) || mayHoldEvidence(text))) ||
      // Values that do not parse hide the storage that they declare.
      (mayDeclareStorage(chunk) && chunk.broken));
  verdicts.set(chunk, verdict);
  return verdict;
}
