// The smallest stretch of a file that can be read alone around a position.
import type { SourceFile } from '../model/source-file';
import { itemContext, type ChunkContext } from '../model/objects';
import { splitDocuments } from '../syntax/split';
import type { Chunk } from '../model/chunk';

export interface CursorChunk {
  readonly text: string;
  /** The position, within `text`. */
  readonly offset: number;
  readonly context: ChunkContext;
}

// A longer document in which the reader found no sign of storage is not one that was just begun.
const JUST_BEGUN = 8 * 1024;
// Up to this length, parsing a whole JSON list again costs nothing that shows.
const SHORT_LIST = 16 * 1024;

function bracketedItemAt(chunk: Chunk, offset: number): CursorChunk | undefined {
  const [list] = chunk.objects;
  if (list?.role !== 'list' || chunk.text.length <= SHORT_LIST) return undefined;
  const items = list.root.get('items').node;
  const item =
    items?.type === 'list' ? items.items.find(({ start, end }) => start < offset && offset < end) : undefined;
  if (item?.type !== 'map' || !item.flow) return undefined;
  return { text: chunk.text.slice(item.start, item.end), offset: offset - item.start, context: itemContext(list) };
}

export function cursorChunkAt(sourceFile: SourceFile, fileOffset: number): CursorChunk | undefined {
  if (sourceFile.tooLarge) return undefined;
  const chunk = sourceFile.chunkAt(fileOffset);
  if (chunk?.isPastLimit) return undefined;
  if (chunk) {
    const offset = sourceFile.fromFileOffset(chunk, fileOffset);
    return bracketedItemAt(chunk, offset) ?? { text: chunk.text, offset, context: chunk.context };
  }
  const { start, end } = splitDocuments(sourceFile.text).findLast((span) => span.start <= fileOffset) ?? {
    start: fileOffset,
    end: fileOffset,
  };
  return end - start > JUST_BEGUN
    ? undefined
    : { text: sourceFile.text.slice(start, end), offset: fileOffset - start, context: {} };
}
