import type { Range } from 'vscode-languageserver-types';
import { Uncoloured } from '../syntax/colour-codes';
import { dialectOf, type Dialect } from '../syntax/dialect';
import type { ChunkText, Span } from '../syntax/nodes';
import { LIMITS } from '../text/limits';
import { Lines, withLineFeeds } from '../text/lines';
import type { Chunk } from './chunk';
import { ChunkLayout } from './chunk-layout';
import { ChunkPool } from './chunk-pool';
import type { Field } from './field';
import type { KubeObject } from './objects';
import { isWorthParsing, readChunks } from './read-chunks';
import { mayMatter } from './recognise';

export interface ReadOptions {
  readonly uri?: string;
  /** Also parse the documents that hold no storage. */
  readonly everything?: boolean;
  /** The whole file is a patch. */
  readonly patch?: boolean;
  /** A `secretGenerator` reads it, so none of its documents is checked or shown. */
  readonly secret?: boolean;
}

/** One version of one file. It never changes, and reads its text only as far as it is asked to. */
export class SourceFile {
  readonly uri: string;
  private knownLayout: ChunkLayout | undefined;
  private knownLines: Lines | undefined;
  private knownChunks: readonly Chunk[] | undefined;
  private knownObjects: readonly KubeObject[] | undefined;
  private knownPlain: Uncoloured | undefined;

  constructor(
    readonly text: string,
    private readonly options: ReadOptions = {},
    private earlier: readonly Chunk[] = [],
  ) {
    this.uri = options.uri ?? '';
  }

  /** Another version. Chunks and objects whose text did not change are the same instances in both. */
  withText(text: string): SourceFile {
    return text === this.text ? this : new SourceFile(text, this.options, this.knownLayout?.chunks ?? this.earlier);
  }

  private get layout(): ChunkLayout {
    if (this.knownLayout) return this.knownLayout;
    const pool = new ChunkPool(this.uri, this.earlier);
    this.earlier = [];
    const isUnread = this.tooLarge || this.isSecret;
    this.knownLayout = new ChunkLayout(isUnread ? [] : readChunks(this.plain, this.isPatch, pool));
    return this.knownLayout;
  }

  private chunksWorthParsing(): readonly Chunk[] {
    if (this.tooLarge || !mayMatter({ uri: this.uri, text: this.plain.text })) return [];
    const { layout } = this;
    return layout.chunks.filter((chunk) => isWorthParsing(chunk) || layout.gapOf(chunk) !== undefined);
  }

  /** The text that the chunks are cut from. */
  private get plain(): Uncoloured {
    return (this.knownPlain ??= new Uncoloured(withLineFeeds(this.text)));
  }

  get dialect(): Dialect {
    return dialectOf(this.text, this.uri);
  }

  /** In file order, whatever they hold. */
  get allChunks(): readonly Chunk[] {
    return this.layout.chunks;
  }

  /** In file order. Documents that cannot hold storage, or evidence about it, are left out. */
  get chunks(): readonly Chunk[] {
    if (this.options.everything) return (this.knownChunks ??= this.allChunks);
    return (this.knownChunks ??= this.chunksWorthParsing());
  }

  /** As written, in file order; a List before its items and a workload before its claim templates. */
  get objects(): readonly KubeObject[] {
    return (this.knownObjects ??= this.chunks.flatMap(({ objects }) => objects));
  }

  get isPatch(): boolean {
    return this.options.patch === true;
  }

  get isSecret(): boolean {
    return this.options.secret === true;
  }

  /** It is read as a patch or as a Secret's content, which holds only while a kustomization says so. */
  get hasRole(): boolean {
    return this.isPatch || this.isSecret;
  }

  get tooLarge(): boolean {
    return this.text.length > LIMITS.fileSize;
  }

  get lines(): Lines {
    return (this.knownLines ??= new Lines(this.text));
  }

  has(chunk: ChunkText): boolean {
    return this.layout.has(chunk);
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
