// A file's text -> its chunks, and which of them are worth parsing.
import { releaseGuardsIn } from '../syntax/branches';
import type { Uncoloured } from '../syntax/colour-codes';
import { runsPast } from '../syntax/multiline-flow';
import { splitDocuments, splitItems } from '../syntax/split';
import { cached } from '../text/cached';
import { lineEndAt } from '../text/strings';
import type { Chunk } from './chunk';
import type { PlacedChunk } from './chunk-layout';
import type { ChunkPool } from './chunk-pool';
import { partsOf } from './document-parts';
import { itemContext, type ChunkContext } from './objects';
import { isDump, type Part } from './pasted';
import { holdsStorageKind, isPlainlyForeign, mayDeclareStorage, mayHoldEvidence, mayHoldStorage } from './recognise';
import { mayHoldRelated } from './related-kinds';
import { REMARKS } from './remarks';

/** Undefined if the document is no List that can be cut. */
function readList(text: string, start: number, around: ChunkContext, pool: ChunkPool): PlacedChunk[] | undefined {
  const items = splitItems(text);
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
    const list = context.remark || context.isItem ? undefined : readList(own, offset, context, pool);
    return list ?? [{ chunk: pool.take(own, context), offset }];
  });
}

// Cutting out the items has shown that nothing else stands between them, so their text need not be searched again.
const PRINTED_ENVELOPE = /^(?:---\r?\n)?apiVersion:[^\n]*\n(?:(?:items:|kind:|metadata:| )[^\n]*\n){2,20}$/;

function readDocument(
  text: string,
  start: number,
  isFirst: boolean,
  around: ChunkContext,
  pool: ChunkPool,
): PlacedChunk[] {
  const list = text.includes('items') ? readList(text, start, around, pool) : undefined;
  const placed = list ?? [{ chunk: pool.take(text, around), offset: start }];
  const { chunk } = placed[0] as PlacedChunk;
  if (chunk.isOneDocument) return placed;
  const isPrintedList =
    placed[0]?.gap !== undefined && chunk.problems.length === 0 && PRINTED_ENVELOPE.test(chunk.text);
  const parts = isPrintedList ? undefined : partsOf(text, chunk, isFirst);
  if (parts) return readParts(text, start, parts, around, pool);
  chunk.isOneDocument = true;
  return placed;
}

/** Every document, and every item of a List, in file order. `pool` hands out again those whose text is unchanged. */
export function readChunks({ text, firstCode }: Uncoloured, patch: boolean, pool: ChunkPool): PlacedChunk[] {
  const guards = releaseGuardsIn(text);
  const placed: PlacedChunk[] = [];
  for (const [index, { start, end }] of splitDocuments(text).entries()) {
    const isGuarded = guards.some((guard) => guard.start < start && start < guard.end) || undefined;
    for (const one of readDocument(text.slice(start, end), start, index === 0, { patch, isGuarded }, pool))
      placed.push(one);
  }
  if (firstCode === undefined || !(holdsStorageKind(text) || isDump(text))) return placed;
  const line = text.slice(firstCode, lineEndAt(text, firstCode));
  return [{ chunk: pool.take(line, { remark: REMARKS.colour }), offset: firstCode }, ...placed];
}

/** Whether a chunk may hold storage, or evidence about it. */
export const isWorthParsing = cached((chunk: Chunk): boolean => {
  const { text, context } = chunk;
  if (context.isItem || context.remark) return true;
  if (!isPlainlyForeign(text) && (mayHoldStorage(text) || mayHoldEvidence(text))) return true;
  if (mayHoldRelated(text) && !chunk.broken) return true;
  // Values that do not parse hide the storage that they declare.
  return mayDeclareStorage(chunk) && chunk.broken;
});
