// Where the chunks of one version of a file stand.
import type { ChunkText } from '../syntax/nodes';
import { lastAtOrBefore } from '../text/difference';
import type { Chunk } from './chunk';

/** A chunk, and where it stands in one version of its file. */
export interface PlacedChunk {
  readonly chunk: Chunk;
  readonly offset: number;
  /** Where a List's envelope lacks the text of its items, which are chunks of their own. */
  readonly gap?: { readonly at: number; readonly length: number };
}

export class ChunkLayout {
  /** In file order. */
  readonly chunks: readonly Chunk[];
  private readonly offsets: readonly number[];
  private readonly places = new Map<ChunkText, PlacedChunk>();

  constructor(placed: readonly PlacedChunk[]) {
    this.chunks = placed.map(({ chunk }) => chunk);
    this.offsets = placed.map(({ offset }) => offset);
    for (const place of placed) this.places.set(place.chunk, place);
  }

  has(chunk: ChunkText): boolean {
    return this.places.has(chunk);
  }

  offsetOf(chunk: ChunkText): number {
    return this.places.get(chunk)?.offset ?? 0;
  }

  gapOf(chunk: ChunkText): PlacedChunk['gap'] {
    return this.places.get(chunk)?.gap;
  }

  /** The last chunk that starts at or before `offset`. */
  lastFrom(offset: number): Chunk | undefined {
    return this.chunks[lastAtOrBefore(this.offsets, offset)];
  }
}
