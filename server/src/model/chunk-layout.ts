// Where the chunks of one version of a file stand.
import type { ChunkText } from '../syntax/nodes';
import { spliced } from '../text/difference';
import { Offsets } from '../text/offsets';
import { visiting, type Work } from '../text/work';
import type { Chunk } from './chunk';
import type { PlacedChunk } from './read-chunks';

/** Up to this many chunks are simply searched. */
const MAX_SEARCHED = 16;

const isBrokenItem = (chunk: Chunk): boolean => chunk.context.isItem === true && chunk.broken;

export class ChunkLayout {
  private constructor(
    /** In file order. */
    readonly chunks: readonly Chunk[],
    private readonly offsets: Offsets,
    private readonly gaps: ReadonlyMap<ChunkText, PlacedChunk['gap']> | undefined,
    /** Shared with the versions that differ in single chunks, so an entry counts only if the chunk is really there. */
    private readonly indexes: WeakMap<ChunkText, number> | undefined,
    /** The items of Lists that do not parse. */
    readonly brokenItems: readonly Chunk[],
  ) {}

  static *of(placed: readonly PlacedChunk[]): Work<ChunkLayout> {
    const chunks = placed.map(({ chunk }) => chunk);
    const gaps = placed.filter(({ gap }) => gap).map(({ chunk, gap }) => [chunk, gap] as const);
    const indexes = chunks.length > MAX_SEARCHED ? new WeakMap<ChunkText, number>() : undefined;
    if (indexes) yield* visiting(chunks, (chunk, index) => indexes.set(chunk, index));
    return new ChunkLayout(
      chunks,
      new Offsets(placed.map(({ offset }) => offset)),
      gaps.length > 0 ? new Map(gaps) : undefined,
      indexes,
      chunks.filter(isBrokenItem),
    );
  }

  /** -1 for a chunk of another file or version. */
  indexOf(chunk: ChunkText): number {
    const index = this.indexes ? (this.indexes.get(chunk) ?? -1) : this.chunks.indexOf(chunk as Chunk);
    return this.chunks[index] === chunk ? index : -1;
  }

  offsetOf(chunk: ChunkText): number {
    return this.offsets.at(this.indexOf(chunk)) ?? 0;
  }

  gapOf(chunk: ChunkText): PlacedChunk['gap'] {
    return this.gaps?.get(chunk);
  }

  /** The List that an item was cut out of. */
  envelopeOf(item: Chunk): ChunkText | undefined {
    const at = this.offsetOf(item);
    for (const [envelope, gap] of this.gaps ?? []) {
      const start = this.offsetOf(envelope) + (gap?.at ?? 0);
      if (gap && start <= at && at < start + gap.length) return envelope;
    }
    return undefined;
  }

  /** The last chunk that starts at or before `offset`. */
  lastFrom(offset: number): Chunk | undefined {
    return this.chunks[this.offsets.lastAtOrBefore(offset)];
  }

  with(old: Chunk, fresh: Chunk): ChunkLayout {
    const index = this.indexOf(old);
    const growth = fresh.text.length - old.text.length;
    const chunks = spliced(this.chunks, index, 1, [fresh]);
    const offsets = this.offsets.moved(index + 1, growth);
    const envelope = this.envelopeOf(old);
    const gap = envelope && this.gapOf(envelope);
    const gaps = gap ? new Map(this.gaps).set(envelope, { at: gap.at, length: gap.length + growth }) : this.gaps;
    const brokenItems = [...this.brokenItems.filter((item) => item !== old), fresh].filter(isBrokenItem);
    return new ChunkLayout(chunks, offsets, gaps, this.indexes?.set(fresh, index), brokenItems);
  }
}
