import type { ChunkContext } from './objects';
import { Chunk } from './chunk';

const sameContext = (a: ChunkContext, b: ChunkContext): boolean =>
  a.isItem === b.isItem &&
  a.itemKind === b.itemKind &&
  a.itemApiVersion === b.itemApiVersion &&
  a.patch === b.patch &&
  a.doubt === b.doubt &&
  a.isGuarded === b.isGuarded &&
  a.remark === b.remark;

/** The chunks of the text before an edit, handed out again where their text has not changed. */
export class ChunkPool {
  /** Undefined once taken. */
  private readonly chunks: (Chunk | undefined)[];
  private readonly placesByText = new Map<string, number[]>();
  private next = 0;

  constructor(
    private readonly uri: string,
    chunks: readonly Chunk[],
  ) {
    this.chunks = [...chunks];
    for (let place = chunks.length - 1; place >= 0; place--) {
      const { text } = chunks[place] as Chunk;
      const twins = this.placesByText.get(text);
      if (twins) twins.push(place);
      else this.placesByText.set(text, [place]);
    }
  }

  /** Chunks mostly come in their old order, and comparing a text is much cheaper than hashing it. */
  private placeOf(text: string): number | undefined {
    if (this.chunks[this.next]?.text === text) return this.next;
    const twins = this.placesByText.get(text) ?? [];
    while (twins.length > 0 && !this.chunks[twins.at(-1) as number]) twins.pop();
    return twins.at(-1);
  }

  private remove(text: string): Chunk | undefined {
    const place = this.placeOf(text);
    if (place === undefined) return undefined;
    const chunk = this.chunks[place];
    this.chunks[place] = undefined;
    this.next = place + 1;
    return chunk;
  }

  take(text: string, context: ChunkContext): Chunk {
    const old = this.remove(text);
    if (old && sameContext(old.context, context)) return old;
    // A slice keeps the whole text of its version alive. That is cheaper than copies only for the first.
    return new Chunk(this.chunks.length === 0 ? text : structuredClone(text), context, this.uri);
  }
}
