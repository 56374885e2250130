// A file's text -> its chunks, and which of them are worth parsing.
import { runsPast } from '../syntax/multiline-flow';
import { splitDocuments, splitItems } from '../syntax/split';
import type { Chunk } from './chunk';
import type { ChunkPool } from './chunk-pool';
import { itemContext } from './objects';
import { isPlainlyForeign, mayHoldStorage } from './recognise';

/** A chunk, and where it stands in one version of its file. */
export interface PlacedChunk {
  readonly chunk: Chunk;
  readonly offset: number;
  /** Where a List's envelope lacks the text of its items, which are chunks of their own. */
  readonly gap?: { readonly at: number; readonly length: number };
}

const NODE_DOCUMENT = /^kind: Node\s/m;

/** Undefined if the document is no List that can be cut. */
function readList(text: string, start: number, patch: boolean, pool: ChunkPool): PlacedChunk[] | undefined {
  const items = splitItems(text);
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last) return undefined;
  const envelope = pool.take(text.slice(0, first.start) + text.slice(last.end), { patch });
  const [list] = envelope.objects;
  // A later `items` key would override the one that was cut out.
  if (list?.role !== 'list' || list.root.get('items').keySpan.start >= first.start || envelope.template === 'structure')
    return undefined;

  const placed: PlacedChunk[] = [
    { chunk: envelope, offset: start, gap: { at: first.start, length: last.end - first.start } },
  ];
  const context = { ...itemContext(list), isItem: true };
  let isRefused = false;
  for (const item of items) {
    const chunk = pool.take(text.slice(item.start, item.end), context);
    // kubectl lets a quote or bracket run on into a line that starts like the next item. The first real fault settles it.
    const whole = !isRefused && chunk.broken && runsPast(text, item) ? pool.take(text, { patch }) : undefined;
    if (whole?.broken === false) return [{ chunk: whole, offset: start }];
    isRefused ||= chunk.broken;
    placed.push({ chunk, offset: start + item.start });
  }
  return placed;
}

/** Every document, and every item of a List, in file order. `pool` hands out again those whose text is unchanged. */
export function readChunks(text: string, patch: boolean, pool: ChunkPool): PlacedChunk[] {
  return splitDocuments(text).flatMap(({ start, end }) => {
    const document = text.slice(start, end);
    return readList(document, start, patch, pool) ?? { chunk: pool.take(document, { patch }), offset: start };
  });
}

const verdicts = new WeakMap<Chunk, boolean>();

/** Whether a chunk may hold storage, or evidence about it. */
export function isWorthParsing({ chunk, gap }: PlacedChunk): boolean {
  if (gap || chunk.context.isItem) return true;
  const { text } = chunk;
  // Nodes tell whether an attachment's machine is still there.
  const verdict =
    verdicts.get(chunk) ?? (!isPlainlyForeign(text) && (mayHoldStorage(text) || NODE_DOCUMENT.test(text)));
  verdicts.set(chunk, verdict);
  return verdict;
}
