import type { Node, Problem, Span } from '../syntax/nodes';
import { parse, type Parsed } from '../syntax/parse';
import { readObjects, type ChunkContext, type KubeObject, type ParsedChunk } from './objects';

/**
 * What is parsed as one: a document, or one item of a List. It does not know where in its file it stands, so
 * versions of a file share it, and results can be cached by its identity. It is parsed on first use.
 */
export class Chunk implements ParsedChunk {
  private knownParse: Parsed | undefined;
  private knownObjects: readonly KubeObject[] | undefined;

  constructor(
    readonly text: string,
    readonly context: ChunkContext = {},
    readonly uri = '',
  ) {}

  private get parsed(): Parsed {
    return (this.knownParse ??= parse(this.context.remark ? '' : this.text));
  }

  get root(): Node | undefined {
    return this.parsed.root;
  }

  get problems(): readonly Problem[] {
    return this.parsed.problems;
  }

  get comments(): readonly Span[] {
    return this.parsed.comments;
  }

  get broken(): boolean {
    return this.parsed.broken;
  }

  get template(): Parsed['template'] {
    return this.parsed.template;
  }

  get objects(): readonly KubeObject[] {
    // A copy has no spare room, which a grown array keeps.
    return (this.knownObjects ??= [...readObjects(this)].slice());
  }

  /** Reading it again, repaired or not, would only cost the time once more. */
  get isPastLimit(): boolean {
    return this.problems[0]?.kind === 'limit';
  }
}
