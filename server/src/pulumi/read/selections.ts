import type { ChunkText, Span } from '../../syntax/nodes';
import type { PulumiSource } from '../options';

/** Whether a selection touches a span of a chunk, by default all of it. Without selections, everything is selected. */
export function isSelected(source: PulumiSource | undefined, chunk: ChunkText, span?: Span): boolean {
  if (!source?.selections) return true;
  const { sourceFile } = source.file;
  const from = sourceFile.toFileOffset(chunk, span?.start ?? 0);
  const to = sourceFile.toFileOffset(chunk, span?.end ?? chunk.text.length);
  const { lines } = sourceFile;
  return source.selections.some(({ start, end }) => lines.offsetAt(start) < to && lines.offsetAt(end) > from);
}
