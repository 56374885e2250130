import type { Node, Problem, Span } from '../syntax/nodes';
import { branchVariants } from '../syntax/branches';
import { LONG_TEXT, parse, parseTemplate, parsing, type Parsed } from '../syntax/parse';
import { filtering, type Work } from '../text/work';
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
  private isForgotten = false;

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

  /** Reads ahead what `objects` would read in one step. */
  *reading(): Work {
    if (this.text.length < LONG_TEXT || this.context.remark) return void this.objects;
    const parsed = this.knownParse ?? (yield* parsing(this.text));
    this.knownParse ??= this.withBranches(parsed);
    const objects = this.knownObjects ?? (yield* filtering(readObjects(this), () => true));
    this.knownObjects ??= objects;
  }

  private read(): Parsed {
    if (this.shown !== undefined) return { ...parseTemplate(this.shown), template: 'structure' };
    return this.withBranches(parse(this.context.remark ? '' : this.text));
  }

  private withBranches(parsed: Parsed): Parsed {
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
    if (this.isForgotten) [this.knownParse, this.isForgotten] = [this.read(), false];
    return this.parsed.root;
  }

  /** The node of its first object. */
  get topNode(): Node | undefined {
    const { root } = this;
    return this.context.isItem && root?.type === 'list' ? root.items[0] : root;
  }

  /** Frees the tree of a plain object, which is parsed again if it is asked for. */
  forgetTree(): void {
    const [object, another] = this.knownObjects ?? [];
    if (this.isForgotten || !object || another || this.template || object.root.node !== this.topNode) return;
    object.root.forget(this);
    this.knownParse = { ...this.parsed, root: undefined };
    this.isForgotten = true;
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
