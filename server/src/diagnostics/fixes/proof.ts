// A fix is made on a copy, and offered only if the copy differs from the document in just what the fix intends.
import type { Steps } from '../../catalog/kinds';
import { Chunk } from '../../model/chunk';
import { applyEdits, inOrder, type Edit, type Intent, type Literal } from '../../model/edits';
import { Field } from '../../model/field';
import { fieldAt } from '../../model/field-steps';
import { WrittenYaml } from '../../model/written-fields';
import { branchVariants } from '../../syntax/branches';
import { toJson, type Node } from '../../syntax/nodes';
import { addTo } from '../../text/lists';

export interface ValueChange {
  readonly steps: Steps;
  /** Undefined where the key is removed. */
  readonly value: Literal | undefined;
}

const isCollection = (value: unknown): value is Record<string | number, unknown> =>
  typeof value === 'object' && value !== null;

function change(holder: Record<string | number, unknown>, [step = '', ...rest]: Steps, value: unknown): void {
  const put = (inner: unknown): boolean =>
    Reflect.defineProperty(holder, step, { value: inner, enumerable: true, writable: true, configurable: true });
  if (rest.length === 0) {
    if (value === undefined) Reflect.deleteProperty(holder, step);
    else put(structuredClone(value));
    return;
  }
  const known = Object.hasOwn(holder, step) ? holder[step] : undefined;
  const inner = isCollection(known) ? known : {};
  put(inner);
  change(inner, rest, value);
}

/**
 * Equal for trees that mean the same, with `changes` made first. Aliases and merge keys are written out, so a change
 * reaches one place only. A map that has lost its last key reads as null, which only a patch tells from `{}`.
 */
export function meaningOf(node: Node | undefined, changes: readonly ValueChange[] = [], isPatch = false): string {
  const top = { root: node && toJson(node) };
  for (const { steps, value } of changes) change(top, ['root', ...steps], value);
  return JSON.stringify(top, (_, value: unknown) => {
    if (!isCollection(value) || Array.isArray(value)) return value;
    const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
    return entries.length > 0 || isPatch ? Object.fromEntries(entries) : null;
  });
}

/** Whether `kept` has each of `wanted`, as often. */
function holdsAll(kept: readonly string[], wanted: readonly string[]): boolean {
  const counts = new Map<string, number>();
  for (const text of kept) counts.set(text, (counts.get(text) ?? 0) + 1);
  return wanted.every((text) => (counts.set(text, (counts.get(text) ?? 0) - 1).get(text) ?? 0) >= 0);
}

const commentsOf = ({ text, parsed }: WrittenYaml): string[] =>
  parsed.comments.map(({ start, end }) => text.slice(start, end));

function isAsIntended(
  before: WrittenYaml,
  after: WrittenYaml,
  changes: readonly ValueChange[],
  isPatch: boolean,
): boolean {
  const old = before.parsed;
  const fresh = after.parsed;
  return (
    !fresh.broken &&
    fresh.problems.length <= old.problems.length &&
    holdsAll(commentsOf(after), commentsOf(before)) &&
    meaningOf(old.root, changes, isPatch) === meaningOf(fresh.root, [], isPatch)
  );
}

export function overlap(edits: readonly Edit[]): boolean {
  const sorted = inOrder(edits);
  return sorted.some(({ start }, index) => start < (sorted[index - 1]?.end ?? 0));
}

const variantsOf = ({ text, context, uri }: Chunk): WrittenYaml[] =>
  branchVariants(text).map((shown) => new WrittenYaml(new Chunk(text, context, uri, shown)));

/** For a template with an `else`: each branch changes as intended where it has the field, and else not at all. */
function holdsInBranches(
  before: readonly WrittenYaml[],
  changed: Chunk,
  intents: readonly Intent[],
  isPatch: boolean,
): boolean {
  const after = variantsOf(changed);
  return before.every((yaml, index) => {
    const changes = intents.flatMap(({ place, value, yaml: own }) => {
      const steps = yaml.stepsToTwin(place, own);
      return steps ? { steps, value } : [];
    });
    const twin = after[index];
    return twin !== undefined && isAsIntended(yaml, twin, changes, isPatch);
  });
}

/** The chunk after `edits`, if that differs from it in `intents` alone and has all its comments. */
export function provenChunk(
  chunk: Chunk,
  edits: readonly Edit[],
  intents: readonly Intent[],
  isPatch: boolean,
): Chunk | undefined {
  const changed = new Chunk(applyEdits(chunk.text, edits), chunk.context, chunk.uri);
  const branches = chunk.template ? variantsOf(chunk) : [];
  if (branches.length > 0) return holdsInBranches(branches, changed, intents, isPatch) ? changed : undefined;
  const before = WrittenYaml.of(chunk);
  const after = WrittenYaml.of(changed);
  const changesIn = new Map<WrittenYaml, ValueChange[]>([[before, []]]);
  for (const { yaml, place, value } of intents) {
    const steps = yaml.stepsTo(place);
    if (!steps) return undefined;
    addTo(changesIn, yaml, { steps, value });
  }
  const outer = changesIn.get(before) ?? [];
  for (const [yaml, changes] of changesIn) {
    if (!yaml.block) continue;
    const holder = before.fieldWithValue(yaml.block);
    const steps = holder && before.stepsTo(holder);
    const block = steps && fieldAt(Field.root(changed.root, undefined, false), steps).node;
    if (block?.type !== 'scalar' || !isAsIntended(yaml, new WrittenYaml(changed, block), changes, false))
      return undefined;
    outer.push({ steps: steps ?? [], value: block.value });
  }
  return isAsIntended(before, after, outer, isPatch) ? changed : undefined;
}

const PLACEHOLDER = /\{\{[^]{0,2000}?\}\}|\$\{[A-Za-z_]\w*(?:[:\-=?+][^{}\n]*)?\}/g;
const BRANCHING = /\{\{-?\s*(if|else|end|range|with|define|block)\b/g;

const knownBranches = new WeakMap<WrittenYaml, { from: number; branch: number }[]>();

/** A number for the innermost branch of a template that holds an offset. */
function branchAt(yaml: WrittenYaml, offset: number): number {
  let stretches = knownBranches.get(yaml);
  if (!stretches) {
    const open = [-1];
    stretches = Array.from(yaml.text.matchAll(BRANCHING), ({ 1: word, index }) => {
      if (word === 'end' || word === 'else') open.pop();
      // A branch may have opened in an earlier document.
      if (word !== 'end' || open.length === 0) open.push(index);
      return { from: index, branch: open.at(-1) ?? index };
    });
    knownBranches.set(yaml, stretches);
  }
  return stretches.findLast(({ from }) => from < offset)?.branch ?? -1;
}

/** Every branch of a template renders as before, apart from the one that has the fault, and no unknown value is lost. */
export function keepsTemplate(yaml: WrittenYaml, edits: readonly Edit[], intents: readonly Intent[]): boolean {
  const removed = edits.map(({ start, end }) => yaml.text.slice(start, end)).join('\n');
  const added = edits.map(({ text }) => text).join('\n');
  const keys = intents.flatMap(({ place }) => (place.node || !place.parent ? [] : place.keySpan.start));
  const offsets = [...edits.flatMap(({ start, end }) => [start, end]), ...keys];
  return (
    removed.search(BRANCHING) < 0 &&
    new Set(offsets.map((offset) => branchAt(yaml, offset))).size <= 1 &&
    holdsAll(added.match(PLACEHOLDER) ?? [], removed.match(PLACEHOLDER) ?? [])
  );
}
