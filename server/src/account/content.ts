// Compares resources by their values, wherever those are written.
import type { Node } from '../syntax/nodes';
import { cached } from '../text/cached';

/** The same text for the same values, in whatever order the keys of a map are written. It may hold secrets. */
export const fingerprintOf: (node: Node) => string = cached((top: Node) => {
  const textOf = (node: Node): string => {
    if (node.type === 'scalar' && node.origin?.secret) return textOf(node.origin.secret.value);
    if (node.type === 'scalar') return JSON.stringify(node.placeholder ? node.source : node.value);
    if (node.type === 'list') return `[${node.items.map(textOf).join()}]`;
    const entries = node.entries.map(({ key, value }) => `${JSON.stringify(key)}:${textOf(value)}`);
    return `{${entries.sort().join()}}`;
  };
  return textOf(top);
});

export function hasSameValues(one: Node | undefined, other: Node | undefined): boolean {
  if (one === other) return true;
  return one !== undefined && other !== undefined && fingerprintOf(one) === fingerprintOf(other);
}
