import type { Range } from 'vscode-languageserver-types';
import { Uncoloured } from '../syntax/colour-codes';
import { dialectOf, type Dialect } from '../syntax/dialect';
import type { ChunkText, Span } from '../syntax/nodes';
import { LIMITS } from '../text/limits';
import { Lines, withLineFeeds } from '../text/lines';
import type { Chunk } from './chunk';
import { ChunkPool } from './chunk-pool';
import type { Field } from './field';
import type { KubeObject } from './objects';
import { isWorthParsing, readChunks, type PlacedChunk } from './read-chunks';
import { mayDeclareStorage, mayHoldEvidence, mayHoldStorage } from './recognise';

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
  private knownPlaced: readonly PlacedChunk[] | undefined;
  private knownPlaces: ReadonlyMap<ChunkText, PlacedChunk> | undefined;
  private knownChunks: readonly Chunk[] | undefined;
  private knownObjects: readonly KubeObject[] | undefined;
  private knownPlain: Uncoloured | undefined;
  private knownLines: Lines | undefined;

  constructor(
    readonly text: string,
    private readonly options: ReadOptions = {},
    private earlier: readonly PlacedChunk[] = [],
  ) {
    this.uri = options.uri ?? '';
  }

  /** Another version. Chunks and objects whose text did not change are the same instances in both. */
  withText(text: string): SourceFile {
    return text === this.text ? this : new SourceFile(text, this.options, this.knownPlaced ?? this.earlier);
  }

  private get placed(): readonly PlacedChunk[] {
    if (this.knownPlaced) return this.knownPlaced;
    const pool = new ChunkPool(
      this.uri,
      this.earlier.map(({ chunk }) => chunk),
    );
    this.earlier = [];
    return (this.knownPlaced = this.tooLarge ? [] : readChunks(this.plain, this.isPatch, pool));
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
    return this.placed.map(({ chunk }) => chunk);
  }

  /** In file order. Documents that cannot hold storage, or evidence about it, are left out. */
  get chunks(): readonly Chunk[] {
    if (this.options.everything) return (this.knownChunks ??= this.allChunks);
    return (this.knownChunks ??=
      !this.tooLarge && (mayHoldStorage(this.plain.text) || mayHoldEvidence(this.plain.text) || mayDeclareStorage(this))
        ? this.placed.filter(isWorthParsing).map(({ chunk }) => chunk)
        : []);
  }

  /** As written, in file order; a List before its items and a workload before its claim templates. */
  get objects(): readonly KubeObject[] {
    return (this.knownObjects ??= this.chunks.flatMap(({ objects }) => objects));
  }

  get isPatch(): boolean {
    return this.options.patch === true;
  }

  get tooLarge(): boolean {
    return this.text.length > LIMITS.fileSize;
  }

  get lines(): Lines {
    return (this.knownLines ??= new Lines(this.text));
  }

  private get places(): ReadonlyMap<ChunkText, PlacedChunk> {
    return (this.knownPlaces ??= new Map(this.placed.map((placed) => [placed.chunk, placed])));
  }

  has(chunk: ChunkText): boolean {
    return this.places.has(chunk);
  }

  toFileOffset(chunk: ChunkText, offset: number): number {
    const { offset: start = 0, gap } = this.places.get(chunk) ?? {};
    return this.plain.toWritten(start + offset + (gap && offset >= gap.at ? gap.length : 0));
  }

  fromFileOffset(chunk: ChunkText, fileOffset: number): number {
    const { offset: start = 0, gap } = this.places.get(chunk) ?? {};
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
    return this.chunks.findLast((chunk) => {
      const end = this.toFileOffset(chunk, chunk.text.length);
      return (
        !chunk.context.remark &&
        this.plain.toWritten(this.places.get(chunk)?.offset ?? 0) <= offset &&
        (offset < end || (offset === end && end === this.text.length))
      );
    });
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
