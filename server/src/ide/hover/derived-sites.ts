// From a place in the text to the fields of built and declared objects that are written there.
import type { Chunk } from '../../model/chunk';
import { Field } from '../../model/field';
import { isDerived } from '../../model/objects';
import type { FieldAtOffset, SourceFile } from '../../model/source-file';
import type { ChunkText, Span } from '../../syntax/nodes';
import type { FileView } from '../../workspace/view';

export interface DerivedSite extends FieldAtOffset {
  /** The word as it is written, in `chunk`. */
  readonly span: Span;
  readonly chunk: Chunk;
}

export function* fieldsBelow(field: Field): Generator<Field> {
  yield field;
  for (const child of field.children) yield* fieldsBelow(child);
}

/** A patch file is read twice, as a patch and for the builds. This gives the file's own copy of an origin's chunk. */
export function ownChunk(file: SourceFile, chunk: ChunkText): ChunkText | undefined {
  if (chunk.uri !== file.uri) return undefined;
  return file.has(chunk) ? chunk : file.allChunks.find(({ text }) => text === chunk.text);
}

/** The innermost chunk at a file offset, whether or not it holds objects of its own. */
export function anyChunkAt({ sourceFile }: FileView, offset: number): Chunk | undefined {
  return sourceFile.allChunks.findLast(
    (chunk) =>
      !chunk.context.remark &&
      sourceFile.toFileOffset(chunk, 0) <= offset &&
      offset <= sourceFile.toFileOffset(chunk, chunk.text.length),
  );
}

/** There is one for each built or declared object. Those that the catalog describes come first. */
export function derivedSitesAt(file: FileView, fileOffset: number): DerivedSite[] {
  const objects = file.workspace
    .objectsFrom(file.uri)
    .filter((object) => isDerived(object) && object.role !== 'foreign');
  const chunk = objects.length > 0 ? anyChunkAt(file, fileOffset) : undefined;
  if (!chunk) return [];
  const offset = file.sourceFile.fromFileOffset(chunk, fileOffset);
  const isHere = (span: Span | undefined): span is Span =>
    span?.origin?.editable === true && ownChunk(file.sourceFile, span.origin.chunk) === chunk;
  const holds = (span: Span | undefined): boolean => isHere(span) && span.start <= offset && offset <= span.end;
  // A chart's key has another name than the field, so it is known by its value.
  const written = Field.root(chunk.root, undefined, false).find(offset);
  const key = written?.on === 'key' ? written.field.entry : undefined;
  // What a variable or an action gives is computed from the text, or from a part of it.
  const computed = written?.on === 'value' && written.field.isPlaceholder ? written.field.node : undefined;
  const comesFrom = ({ origin, start, end }: Span, whole: Span): boolean =>
    origin !== undefined &&
    ownChunk(file.sourceFile, origin.chunk) === chunk &&
    whole.start <= start &&
    end <= whole.end;

  const sites = objects.toReversed().flatMap((object) =>
    [...fieldsBelow(object.root)].flatMap((field): DerivedSite | [] => {
      const { node, entry } = field;
      if (node?.type === 'scalar' && holds(node)) return { object, field, chunk, on: 'value', span: node };
      if (computed && node?.type === 'scalar' && !node.placeholder && comesFrom(node, computed))
        return { object, field, chunk, on: 'value', span: computed };
      const isItsValue = key && isHere(node) && node.start === key.value.start && node.end === key.value.end;
      const keyOfValue = isItsValue ? key : undefined;
      const span = holds(entry) ? entry : keyOfValue;
      return span && field.parent ? { object, field, chunk, on: 'key', span } : [];
    }),
  );
  return sites.sort((a, b) => Number(!a.field.shape) - Number(!b.field.shape));
}

/** The file as one of its derived objects sees it: a base has other neighbours in each build. */
export const viewFrom = (file: FileView, { object }: Partial<FieldAtOffset>): FileView =>
  object && isDerived(object) ? { ...file, lookup: file.workspace.lookupFrom(object) } : file;
