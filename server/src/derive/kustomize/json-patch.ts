// JSON Patch (RFC 6902), with the liberties that kustomize's library takes.
import { toJson, type MapNode, type Node, type ScalarNode } from '../../syntax/nodes';
import { quoted } from '../../text/wording';
import { PatchFailure } from './strategic-merge';
import { computedFrom, entryOf, isNull, newEntry, nodeAt, scalarAt, textAt, withEntry, withoutKey } from './trees';

const stepsOf = ({ source }: ScalarNode): string[] =>
  source
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));

/** A negative index counts from the end. */
function indexIn(length: number, step: string): number | undefined {
  const index = /^[-+]?\d+$/.test(step) ? Number(step) : length;
  return index < length && index >= -length ? (index + length) % length : undefined;
}

function childOf(node: Node | undefined, step: string): Node | undefined {
  return node?.type === 'list' ? node.items[indexIn(node.items.length, step) ?? -1] : nodeAt(node, step);
}

function missing(pointer: ScalarNode, depth: number): PatchFailure {
  const path = pointer.source.split('/', depth + 2).join('/');
  return new PatchFailure(pointer, `there is no ${quoted(path)}.`);
}

type Change = { readonly op: 'add' | 'replace'; readonly value: Node } | { readonly op: 'remove' };

function changed(node: Node, pointer: ScalarNode, change: Change, depth = 0): Node {
  const steps = stepsOf(pointer);
  const step = steps[depth];
  if (step === undefined || node.type === 'scalar') throw missing(pointer, depth);
  const child = childOf(node, step);
  if (depth < steps.length - 1) {
    if (!child || child.type === 'scalar') throw missing(pointer, depth);
    const value = changed(child, pointer, change, depth + 1);
    if (node.type === 'list') return { ...node, items: node.items.with(indexIn(node.items.length, step) ?? 0, value) };
    return withEntry(node, { ...(entryOf(node, step) ?? newEntry(pointer, step, value)), value });
  }
  if (node.type === 'map') {
    if (change.op !== 'remove') return withEntry(node, newEntry(pointer, step, change.value));
    if (!child) throw missing(pointer, depth);
    return withoutKey(node, step);
  }
  const { items } = node;
  const isAdded = change.op === 'add';
  const index = isAdded && step === '-' ? items.length : indexIn(items.length + Number(isAdded), step);
  if (index === undefined) throw missing(pointer, depth);
  return {
    ...node,
    items: items.toSpliced(index, Number(!isAdded), ...(change.op === 'remove' ? [] : [change.value])),
  };
}

const canonical = (node: Node): string =>
  JSON.stringify(toJson(node), (_key, value: unknown) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1)))
      : value,
  );

function applyOperation(root: Node, operation: Node): Node {
  const op = textAt(operation, 'op');
  const path = scalarAt(operation, 'path');
  if (!path) throw new PatchFailure(operation, 'this operation has no "path".');
  const nothing: ScalarNode = { type: 'scalar', value: null, source: 'null', style: 'plain', ...computedFrom(path) };
  const value = nodeAt(operation, 'value') ?? nothing;
  if (op === 'remove') return changed(root, path, { op });
  if (op === 'replace' && path.source === '' && value.type === 'map') return value;
  if (op === 'add' || op === 'replace') return changed(root, path, { op, value });
  const valueAt = (pointer: ScalarNode): Node => stepsOf(pointer).reduce<Node | undefined>(childOf, root) ?? nothing;
  if (op === 'test') {
    if (canonical(valueAt(path)) === canonical(value)) return root;
    const outcome = isNull(valueAt(path)) ? 'is not set' : 'has another value';
    throw new PatchFailure(path, `the test fails, since ${quoted(path.source)} ${outcome}.`);
  }
  if (op !== 'copy' && op !== 'move')
    throw new PatchFailure(nodeAt(operation, 'op') ?? path, '"op" must be add, remove, replace, move, copy or test.');
  const from = scalarAt(operation, 'from');
  if (!from) throw new PatchFailure(path, 'this operation has no "from".');
  const rest = op === 'move' ? changed(root, from, { op: 'remove' }) : root;
  return changed(rest, path, { op: 'add', value: valueAt(from) });
}

/** Throws a PatchFailure. */
export const applyJsonPatch = (target: MapNode, operations: readonly Node[]): MapNode =>
  operations.reduce<Node>(applyOperation, target) as MapNode;
