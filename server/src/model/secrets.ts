// A value that comes from a Secret is replaced where it enters a build, so no feature can show it by mistake.
// What stands in for it is unknown, like a template action. Only its origin keeps the real value.
import type { Node, ScalarNode, Span } from '../syntax/nodes';

/** `standIn` is shown wherever `real` would be. It must hold nothing of `real`, and lie outside the Secret. */
export function concealed(standIn: ScalarNode, real: Node, secretName: string): ScalarNode {
  const { origin, source, placeholder = 'action' } = standIn;
  const secret = { name: secretName, value: real };
  return { ...standIn, value: source, placeholder, origin: origin && { ...origin, editable: false, secret } };
}

/**
 * A copy of a tree that is read from a Secret, placed at `usedAt`. Its keys, booleans and nulls stay, since they say
 * which objects exist. Each other value becomes `{{ Secret NAME: PATH }}`.
 */
export function concealedTree(node: Node, secretName: string, path: string, usedAt: Span): Node {
  const origin = usedAt.origin && { chunk: usedAt.origin.chunk, path: usedAt.origin.path, editable: false };
  const place = { start: usedAt.start, end: usedAt.end, origin };
  const below = (child: Node, step: string | number): Node =>
    concealedTree(child, secretName, `${path}.${step}`, usedAt);
  if (node.type === 'list') return { ...place, type: 'list', flow: false, items: node.items.map(below) };
  if (node.type === 'map') {
    const entries = node.entries.map(({ key, value, placeholder }) => ({
      ...place,
      key,
      placeholder,
      value: below(value, key),
    }));
    return { ...place, type: 'map', flow: false, entries };
  }
  if (node.value === null || typeof node.value === 'boolean') return { ...node, ...place, alias: undefined };
  const source = `{{ Secret ${secretName}: ${path} }}`;
  return concealed({ ...place, type: 'scalar', value: source, source, style: 'double' }, revealed(node), secretName);
}

/** The name of the Secret that the first concealed value of a tree comes from. */
export function secretIn(node: Node | undefined): string | undefined {
  if (!node || node.type === 'scalar') return node?.origin?.secret?.name;
  for (const child of node.type === 'list' ? node.items : node.entries) {
    const name = secretIn('key' in child ? child.value : child);
    if (name !== undefined) return name;
  }
  return undefined;
}

/** The tree with its real values, to judge and compare. No text that is made from it may be shown. */
export function revealed(node: Node): Node {
  if (node.type === 'list') return { ...node, items: node.items.map(revealed) };
  if (node.type === 'map')
    return { ...node, entries: node.entries.map((entry) => ({ ...entry, value: revealed(entry.value) })) };
  const real = node.origin?.secret?.value;
  return real ? placedAt(real, node) : node;
}

function placedAt(node: Node, at: Span): Node {
  const place = { start: at.start, end: at.end, origin: at.origin, alias: undefined };
  if (node.type === 'scalar') return { ...node, ...place };
  if (node.type === 'list') return { ...node, ...place, items: node.items.map((item) => placedAt(item, at)) };
  const entries = node.entries.map((entry) => ({ ...entry, ...place, value: placedAt(entry.value, at) }));
  return { ...node, ...place, entries };
}
