// Builds multiply their files, and a process that runs out of memory dies without a word of ours.
import type { SourceFile } from '../../model/source-file';
import { cached } from '../../text/cached';
import { checkedChunksOf } from './resources';

/** Bytes: once for each character of a file that is built, and for each resource in each build. */
const COST = { character: 30, resource: 3000 };
/** The rest of the heap is for the files as they are written, and for findings. */
const SHARE_OF_HEAP = 0.5;

/** A List that cannot be cut into its items is one chunk. Each of them writes its own name, whatever it shares. */
const resourcesIn = (text: string): number =>
  /\bitems["']?:/.test(text) ? (text.match(/\bmetadata["']?:/g)?.length ?? 1) : 1;

const sizeOf = cached((file: SourceFile) => {
  const texts = checkedChunksOf(file).map(({ text }) => text);
  return {
    resources: texts.reduce((sum, text) => sum + resourcesIn(text), 0),
    characters: texts.reduce((sum, text) => sum + text.length, 0),
  };
});

/** What is left for all the builds of a project. */
export class HeapBudget {
  private left: number;
  private readonly parsed = new Set<SourceFile>();

  constructor(heapLimit = Infinity) {
    this.left = heapLimit * SHARE_OF_HEAP;
  }

  /** Counts the file in, if one more build of it fits. */
  admits(file: SourceFile): boolean {
    const { resources, characters } = sizeOf(file);
    const cost = resources * COST.resource + (this.parsed.has(file) ? 0 : characters * COST.character);
    if (cost > this.left) return false;
    this.left -= cost;
    this.parsed.add(file);
    return true;
  }
}
