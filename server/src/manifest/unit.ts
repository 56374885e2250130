import type { Manifest } from './manifest';
import type { Node, Problem, Span } from './nodes';
import { readObjects, type KubeObject, type Surroundings } from './objects';
import { parse, type Parsed } from './parse';

/** Where a list's envelope lacks the text of its items, which are units of their own. */
export interface Gap {
  readonly at: number;
  readonly length: number;
}

/**
 * What is parsed as one: a document, or one item of a list. Spans inside it are relative to its
 * text, so an edit above it changes only `offset`, and results can be cached by its identity.
 */
export class Unit implements Parsed {
  readonly root: Node | undefined;
  readonly problems: readonly Problem[];
  readonly comments: readonly Span[];
  readonly broken: boolean;
  readonly template: Parsed['template'];
  /** Undefined once an edit has replaced the unit. */
  manifest: Manifest | undefined;
  /** Where the unit starts in its file now. */
  offset = 0;
  gap: Gap | undefined;
  private knownObjects: readonly KubeObject[] | undefined;

  constructor(
    readonly text: string,
    readonly surroundings: Surroundings = {},
    parsed: Parsed = parse(text),
  ) {
    ({ root: this.root, problems: this.problems, comments: this.comments, broken: this.broken, template: this.template } = parsed);
  }

  get objects(): readonly KubeObject[] {
    // A copy has no spare room, which a grown array keeps.
    return (this.knownObjects ??= [...readObjects(this, this.surroundings)].slice());
  }

  /** Does the work of `objects` ahead, pausing after each. */
  *findObjects(): Generator<void> {
    const objects: KubeObject[] = [];
    for (const object of readObjects(this, this.surroundings)) yield void objects.push(object);
    this.knownObjects ??= objects.slice();
  }

  /** Reading it again, mended or not, would only cost the time once more. */
  get isPastLimit(): boolean {
    return this.problems[0]?.kind === 'limit';
  }

  toFileOffset(offset: number): number {
    return this.offset + offset + (this.gap && offset >= this.gap.at ? this.gap.length : 0);
  }

  fromFileOffset(fileOffset: number): number {
    const offset = fileOffset - this.offset;
    return this.gap && offset >= this.gap.at ? Math.max(this.gap.at, offset - this.gap.length) : offset;
  }
}
