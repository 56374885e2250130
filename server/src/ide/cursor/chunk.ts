// The smallest stretch of a file that can be read alone around a position.
import type { SourceFile } from '../../model/source-file';
import { itemContext, type ChunkContext } from '../../model/objects';
import { splitDocuments } from '../../syntax/split';
import { lineStartAt } from '../../text/strings';
import type { Chunk } from '../../model/chunk';

export interface CursorChunk {
  readonly text: string;
  /** The position, within `text`. */
  readonly offset: number;
  readonly context: ChunkContext;
  /** The lines of a block scalar that holds YAML, such as an inline patch. */
  readonly isEmbedded?: boolean;
}

// A longer document in which the reader found no sign of storage is not one that was just begun.
const MAX_NEW_DOCUMENT_LENGTH = 8 * 1024;
// A chart's values and an operator's resource are not read as objects, and may be long.
const MAY_DECLARE = /storageClass|accessMode|persistence|substitute|^patches/im;
const MAX_VALUES_LENGTH = 256 * 1024;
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

/** Matches `  - patch: |-`, `  values.yaml: |` and `- |`, which start YAML inside a string. */
const YAML_BLOCK = /^( *)(?:(- +)?(?:patch|values|valuesContent|[\w.-]*values\.ya?ml): +|- +)\|[-+]? *\r?\n/gm;

function embeddedAt({ text, offset }: CursorChunk): CursorChunk | undefined {
  const header = [...text.slice(0, offset).matchAll(YAML_BLOCK)].at(-1);
  if (!header || (!header[0].includes(':') && !text.includes('patchesStrategicMerge'))) return undefined;
  const start = header.index + header[0].length;
  const column = (header[1]?.length ?? 0) + (header[2]?.length ?? 0);
  const length = text.slice(start).search(new RegExp(`^ {0,${column}}\\S`, 'm'));
  const end = length < 0 ? text.length : start + length;
  const isInside = (offset < end || length < 0) && offset - lineStartAt(text, offset) > column;
  return isInside ? { text: text.slice(start, end), offset: offset - start, context: {}, isEmbedded: true } : undefined;
}

export function cursorChunkAt(sourceFile: SourceFile, fileOffset: number): CursorChunk | undefined {
  const document = documentAt(sourceFile, fileOffset);
  return (document && embeddedAt(document)) ?? document;
}

function documentAt(sourceFile: SourceFile, fileOffset: number): CursorChunk | undefined {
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
  const text = sourceFile.text.slice(start, end);
  return text.length > (MAY_DECLARE.test(text) ? MAX_VALUES_LENGTH : MAX_NEW_DOCUMENT_LENGTH)
    ? undefined
    : { text, offset: fileOffset - start, context: {} };
}
