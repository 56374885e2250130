// A manifest as a stream of small pieces of plain data, so that one thread can do the long work of reading it for another.
import { Manifest } from './manifest';
import type { Entry, Node, Problem, Span } from './nodes';
import type { Surroundings } from './objects';
import type { Parsed } from './parse';
import { addUnit, readUnits, type ManifestOptions } from './read-units';
import { Unit, type Gap } from './unit';

/** Characters. A unit up to this long is parsed again by the receiver, which mostly costs less than taking in its tree. */
const SHORT_UNIT = 1500;
/** Characters that one part of a tree may stand for. */
const BRANCH = 2000;
// The garbage collector does not move a string this long.
const TEXT_AT_ONCE = 256 * 1024;
const SPANS_AT_ONCE = 100;

export type Part =
  /** The next stretch of the file. */
  | { readonly text: string }
  /** The next child of the last node that came at the depth above. `entry` is its key, in a map. */
  | { readonly node: Node; readonly depth: number; readonly entry: Omit<Entry, 'value'> | undefined }
  | { readonly comments: readonly Span[]; readonly problems: readonly Problem[] }
  /** Ends a unit. With a `verdict`, its tree, comments and problems have come before. */
  | { readonly unit: string; readonly offset: number; readonly gap: Gap | undefined; readonly surroundings: Surroundings; readonly verdict?: Pick<Parsed, 'broken' | 'template'> };

function* partsOfTree(node: Node, depth: number, entry?: Omit<Entry, 'value'>): Generator<Part> {
  if (node.type === 'scalar' || node.end - node.start <= BRANCH) {
    yield { node, depth, entry };
  } else if (node.type === 'list') {
    yield { node: { ...node, items: [] }, depth, entry };
    for (const item of node.items) yield* partsOfTree(item, depth + 1);
  } else {
    yield { node: { ...node, entries: [] }, depth, entry };
    for (const { value, ...key } of node.entries) yield* partsOfTree(value, depth + 1, key);
  }
}

function* partsOfUnit({ text, offset, gap, surroundings, root, comments, problems, broken, template }: Unit): Generator<Part> {
  const place = { unit: text, offset, gap, surroundings };
  if (text.length <= SHORT_UNIT) return yield place;
  if (root) yield* partsOfTree(root, 0);
  for (let from = 0; from < Math.max(comments.length, problems.length); from += SPANS_AT_ONCE) {
    yield { comments: comments.slice(from, from + SPANS_AT_ONCE), problems: problems.slice(from, from + SPANS_AT_ONCE) };
  }
  yield { ...place, verdict: { broken, template } };
}

/** Nothing for a text that has no units. */
export function* partsOf(text: string, options: ManifestOptions): Generator<Part> {
  let hasUnits = false;
  for (const unit of readUnits(text, options)) {
    hasUnits = true;
    yield* partsOfUnit(unit);
  }
  for (let from = 0; hasUnits && from < text.length; from += TEXT_AT_ONCE) yield { text: text.slice(from, from + TEXT_AT_ONCE) };
}

/** Puts a manifest together from its parts, in their order. */
export class Assembler {
  /** JavaScript joins the stretches into one string only when the text is first looked at. */
  private text = '';
  private readonly units: Unit[] = [];
  /** The root of the coming unit, and its latest descendant at each depth. */
  private path: Node[] = [];
  private comments: Span[] = [];
  private problems: Problem[] = [];

  /** Pauses after each object. */
  *add(part: Part): Generator<void> {
    if ('text' in part) {
      this.text += part.text;
    } else if ('node' in part) {
      const parent = this.path[part.depth - 1];
      if (parent?.type === 'list') (parent.items as Node[]).push(part.node);
      else if (parent?.type === 'map' && part.entry) (parent.entries as Entry[]).push({ ...part.entry, value: part.node });
      this.path[part.depth] = part.node;
    } else if ('comments' in part) {
      this.comments.push(...part.comments);
      this.problems.push(...part.problems);
    } else {
      const { path, comments, problems } = this;
      const unit = new Unit(part.unit, part.surroundings, part.verdict && { ...part.verdict, root: path[0], comments, problems });
      [this.path, this.comments, this.problems] = [[], [], []];
      unit.offset = part.offset;
      unit.gap = part.gap;
      addUnit(this.units, unit);
      yield;
      yield* unit.findObjects();
    }
  }

  finish(options: ManifestOptions): Generator<void, Manifest> {
    return Manifest.of(this.text, this.units, options);
  }
}
