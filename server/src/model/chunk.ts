import type { Node, Problem, Span } from '../syntax/nodes';
import { branchVariants } from '../syntax/branches';
import { parse, parseTemplate, type Parsed } from '../syntax/parse';
import { readObjects, type ChunkContext, type KubeObject, type ParsedChunk } from './objects';

const NONE: readonly Chunk[] = [];

/**
 * What is parsed as one: a document, or one item of a List. It does not know where in its file it stands, so
 * versions of a file share it, and results can be cached by its identity. It is parsed on first use.
 */
export class Chunk implements ParsedChunk {
  private knownParse: Parsed | undefined;
  private knownVariants: readonly Chunk[] | undefined;
  private knownObjects: readonly KubeObject[] | undefined;
  /** The reader sets this once it has found no second document or pasted text in it, so that it looks only once. */
  isOneDocument = false;

  constructor(
    readonly text: string,
    readonly context: ChunkContext = {},
    readonly uri = '',
    /** For a variant: `text` with the other branches blanked. */
    private readonly shown?: string,
  ) {}

  private get parsed(): Parsed {
    return (this.knownParse ??= this.read());
  }

  private read(): Parsed {
    if (this.shown !== undefined) return { ...parseTemplate(this.shown), template: 'structure' };
    const parsed = parse(this.context.remark ? '' : this.text);
    if (!parsed.broken || !parsed.template) return parsed;
    // Branches that do not parse side by side may do so one at a time.
    this.knownVariants = this.variantsFrom(0);
    return this.knownVariants.find(({ broken }) => !broken)?.parsed ?? parsed;
  }

  private variantsFrom(offset: number): Chunk[] {
    return branchVariants(this.text, offset).map((shown) => new Chunk(this.text, this.context, this.uri, shown));
  }

  /** For a template with an `else`: the same text, read with one branch of each chain, until every branch is shown. */
  get variants(): readonly Chunk[] {
    if (this.shown !== undefined || !this.template) return NONE;
    // Of a workload, only the claim templates are checked.
    const isWorkload = this.objects[0]?.role === 'workload' && !/^kind:[^]*^kind:/m.test(this.text);
    const from = isWorkload ? this.text.indexOf('volumeClaimTemplate') : 0;
    return (this.knownVariants ??= from < 0 ? NONE : this.variantsFrom(from));
  }

  get root(): Node | undefined {
    return this.parsed.root;
  }

  /** The node of its first object. */
  get topNode(): Node | undefined {
    const { root } = this;
    return this.context.isItem && root?.type === 'list' ? root.items[0] : root;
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
    return (this.knownObjects ??= [...readObjects(this)]);
  }

  /** Reading it again, repaired or not, would only cost the time once more. */
  get isPastLimit(): boolean {
    return this.problems[0]?.kind === 'limit';
  }
}
