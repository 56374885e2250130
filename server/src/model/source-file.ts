import type { Range } from 'vscode-languageserver-types';
import { Uncoloured } from '../syntax/colour-codes';
import { dialectOf, type Dialect } from '../syntax/dialect';
import type { ChunkText, Span } from '../syntax/nodes';
import { differenceOf, spliced } from '../text/difference';
import { LIMITS } from '../text/limits';
import { Lines, withLineFeeds } from '../text/lines';
import { filtering, finish, visiting, type Work } from '../text/work';
import type { Chunk } from './chunk';
import { ChunkLayout } from './chunk-layout';
import { ChunkPool } from './chunk-pool';
import type { Field } from './field';
import { Mentions, MIN_REMEMBERED_LENGTH, offsetsOf } from './mentions';
import type { KubeObject } from './objects';
import { isWorthParsing, readChunks, readEdited } from './read-chunks';
import { mayMatter } from './recognise';

export interface ReadOptions {
  readonly uri?: string;
  /** Also parse the documents that hold no storage. */
  readonly everything?: boolean;
  /** The whole file is a patch. */
  readonly patch?: boolean;
}

/** One version of one file. It never changes, and reads its text only as far as it is asked to. */
export class SourceFile {
  readonly uri: string;
  private knownLayout: ChunkLayout | undefined;
  private knownMentions: Mentions | undefined;
  private knownChunks: readonly Chunk[] | undefined;
  private knownObjects: readonly KubeObject[] | undefined;
  private knownPlain: Uncoloured | undefined;
  private knownMayMatter: boolean | undefined;

  constructor(
    readonly text: string,
    private readonly options: ReadOptions = {},
    private earlier: readonly Chunk[] = [],
    private knownLines?: Lines,
  ) {
    this.uri = options.uri ?? '';
  }

  /** Another version. Chunks and objects whose text did not change are the same instances in both. */
  withText(text: string, lines?: Lines): SourceFile {
    if (text === this.text) return this;
    const next = new SourceFile(text, this.options, this.knownLayout?.chunks ?? this.earlier, lines);
    if (!next.tooLarge) this.passOn(next);
    return next;
  }

  /** Where an edit stays inside one chunk, hands the next version all that is known of the others. */
  private passOn(next: SourceFile): void {
    const { knownLayout: layout, knownChunks: chunks, text } = this;
    // In a short file there is little to save.
    if (!layout || !chunks || chunks.length < 3 || this.plain.text !== text) return;
    const difference = next.knownLines?.differenceFrom(this.lines) ?? differenceOf(text, next.text);
    const old = layout.lastFrom(difference.start);
    if (!old || layout.gapOf(old)) return;
    const start = layout.offsetOf(old);
    const end = start + old.text.length;
    if (difference.oldEnd > end || difference.start <= start + old.text.indexOf('\n')) return;
    const { oldEnd, newEnd } = difference;
    next.knownLines ??= this.lines.edited(difference.start, oldEnd, next.text.slice(difference.start, newEnd));
    if (next.knownLines.hasLoneReturn) return;
    const fresh = readEdited(old, next.knownLines, start, end + next.text.length - text.length, layout);
    const at = chunks === layout.chunks ? layout.indexOf(old) : chunks.indexOf(old);
    if (!fresh || at < 0 || !isWorthParsing(fresh, false)) return;

    next.earlier = [];
    next.knownLayout = layout.with(old, fresh);
    next.knownPlain = new Uncoloured(next.text, false);
    next.knownChunks = chunks === layout.chunks ? next.knownLayout.chunks : spliced(chunks, at, 1, [fresh]);
    next.knownMayMatter = true;
    const first = old.objects[0] && this.knownObjects?.indexOf(old.objects[0]);
    if (this.knownObjects && first !== undefined)
      next.knownObjects = spliced(this.knownObjects, first, old.objects.length, fresh.objects);
    next.knownMentions = this.knownMentions?.after(next.text, start, old.text, fresh.text);
  }

  private get remembered(): Mentions | undefined {
    return this.text.length < MIN_REMEMBERED_LENGTH ? undefined : (this.knownMentions ??= new Mentions(this.text));
  }

  /** Whether `pattern`, which matches within one line, is anywhere in the text. */
  mentions(pattern: RegExp): boolean {
    return this.remembered?.has(pattern) ?? pattern.test(this.text);
  }

  /** Zero-based, in order. */
  linesWith(word: string): number[] {
    const offsets = this.remembered?.offsetsOf(word) ?? offsetsOf(word, this.text);
    return [...new Set(offsets.map((offset) => this.lines.positionAt(offset).line))];
  }

  private get layout(): ChunkLayout {
    return this.knownLayout ?? finish(this.cutting());
  }

  private *cutting(): Work<ChunkLayout> {
    const pool = new ChunkPool(this.uri, this.earlier);
    this.earlier = [];
    const placed = this.tooLarge ? [] : yield* readChunks(this.plain, this.isPatch, pool);
    const layout = yield* ChunkLayout.of(placed);
    return (this.knownLayout ??= layout);
  }

  /** Whether any of the text is worth parsing. It errs towards yes. */
  *screening(): Work<boolean> {
    if (this.tooLarge) return false;
    this.knownPlain ??= new Uncoloured(yield* withLineFeeds(this.text));
    return (this.knownMayMatter ??= yield* mayMatter({ uri: this.uri, text: this.knownPlain.text }));
  }

  private *choosingChunks(): Work<readonly Chunk[]> {
    if (!(yield* this.screening())) return [];
    const layout = this.knownLayout ?? (yield* this.cutting());
    const chunks = yield* filtering(layout.chunks, (chunk) => isWorthParsing(chunk, layout.gapOf(chunk) !== undefined));
    return chunks.length === layout.chunks.length ? layout.chunks : chunks;
  }

  /** Reads ahead what the engine would read in one step. */
  *reading(): Work {
    yield* this.remembered?.searching() ?? [];
    this.knownChunks ??= yield* this.choosingChunks();
    if (this.knownObjects) return;
    const objects: KubeObject[] = [];
    for (const chunk of this.knownChunks) {
      yield* chunk.reading();
      for (const object of chunk.objects) objects.push(object);
      yield;
    }
    this.knownObjects ??= objects.slice();
  }

  *findingLines(): Work {
    this.knownLines ??= yield* Lines.finding(this.text);
  }

  /** The text that the chunks are cut from. */
  private get plain(): Uncoloured {
    return (this.knownPlain ??= new Uncoloured(finish(withLineFeeds(this.text))));
  }

  get dialect(): Dialect {
    // Two characters besides white space decide, and a search in an edited text would copy all of it.
    const start = this.lines.slice(0, 1024);
    return dialectOf(/\S\s*\S/.test(start) ? start : this.text, this.uri);
  }

  /** In file order, whatever they hold. */
  get allChunks(): readonly Chunk[] {
    return this.layout.chunks;
  }

  /** In file order. Documents that cannot hold storage, or evidence about it, are left out. */
  get chunks(): readonly Chunk[] {
    if (this.options.everything) return (this.knownChunks ??= this.allChunks);
    return (this.knownChunks ??= finish(this.choosingChunks()));
  }

  /** As written, in file order; a List before its items and a workload before its claim templates. */
  get objects(): readonly KubeObject[] {
    return (this.knownObjects ??= this.chunks.flatMap(({ objects }) => objects));
  }

  /** Frees the trees that can be read again, and keeps what identifies each object. */
  forgettingTrees(): Work {
    return visiting(this.knownChunks ?? [], (chunk) => chunk.forgetTree());
  }

  get isPatch(): boolean {
    return this.options.patch === true;
  }

  get tooLarge(): boolean {
    return this.text.length > LIMITS.fileSize;
  }

  get lines(): Lines {
    return (this.knownLines ??= Lines.of(this.text));
  }

  has(chunk: ChunkText): boolean {
    return this.layout.indexOf(chunk) >= 0;
  }

  toFileOffset(chunk: ChunkText, offset: number): number {
    const start = this.layout.offsetOf(chunk);
    const gap = this.layout.gapOf(chunk);
    return this.plain.toWritten(start + offset + (gap && offset >= gap.at ? gap.length : 0));
  }

  fromFileOffset(chunk: ChunkText, fileOffset: number): number {
    const start = this.layout.offsetOf(chunk);
    const gap = this.layout.gapOf(chunk);
    const offset = this.plain.fromWritten(fileOffset) - start;
    return gap && offset >= gap.at ? Math.max(gap.at, offset - gap.length) : offset;
  }

  /** For a span of this file. A built object's may be in another: ask the workspace to locate it. */
  rangeOf(chunk: ChunkText, { start, end }: Span): Range {
    const from = this.toFileOffset(chunk, start);
    // A span that ends where a gap starts does not reach over it.
    return this.lines.rangeAt(from, end > start ? this.toFileOffset(chunk, end - 1) + 1 : from);
  }

  chunkAt(offset: number): Chunk | undefined {
    const holds = (chunk: Chunk): boolean => {
      const end = this.toFileOffset(chunk, chunk.text.length);
      return (
        !chunk.context.remark &&
        this.plain.toWritten(this.layout.offsetOf(chunk)) <= offset &&
        (offset < end || (offset === end && end === this.text.length))
      );
    };
    const likely = this.chunks.length > 0 ? this.layout.lastFrom(this.plain.fromWritten(offset)) : undefined;
    return likely && holds(likely) && this.chunks.includes(likely) ? likely : this.chunks.findLast(holds);
  }

  /** Those of `chunks` that may have text between two file offsets. */
  chunksBetween(from: number, to: number): readonly Chunk[] {
    const { chunks } = this;
    const [first = -1, last = -1] = [from, to].map((offset) => chunks.indexOf(this.chunkAt(offset) as Chunk));
    return first >= 0 && first <= last ? chunks.slice(first, last + 1) : chunks;
  }

  /** The innermost written object at a file offset, with the key or value there. */
  find(offset: number): FieldAtOffset | undefined {
    const chunk = this.chunkAt(offset);
    return chunk && fieldAtOffset(chunk, this.fromFileOffset(chunk, offset));
  }
}

/** A key or value of an object. */
export interface FieldAtOffset {
  readonly object: KubeObject;
  readonly field: Field;
  readonly on: 'key' | 'value';
}

export function fieldAtOffset(chunk: Chunk, offset: number): FieldAtOffset | undefined {
  for (const object of chunk.objects.toReversed()) {
    const found = object.root.alias ? undefined : object.root.find(offset);
    if (found) return { object, ...found };
  }
  return undefined;
}
