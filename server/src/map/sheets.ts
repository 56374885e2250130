import { isShared, type Edge, type MapNode } from './graph';

/** Nodes that are laid out together, with the arrows between them. */
export interface Sheet {
  readonly nodes: readonly MapNode[];
  readonly arrows: readonly (Edge & { readonly from: MapNode })[];
}

/** Arrows drawn from one node. */
const MOST_ARROWS = 30;

/** `members`, the far ends of their arrows, and the shared objects beyond those. */
export function sheetOf(members: readonly MapNode[]): Sheet {
  const nodes = new Set(members);
  const own = new Set(members);
  const arrows: Sheet['arrows'][number][] = [];
  for (const from of nodes) {
    for (const edge of own.has(from) || isShared(from) ? from.edges.slice(0, MOST_ARROWS) : []) {
      nodes.add(edge.to);
      arrows.push({ ...edge, from });
    }
  }
  return { nodes: [...nodes], arrows };
}

/**
 * Layout takes more than linear time, and one class with arrows from a hundred rows away helps nobody.
 * So a long map is a stack of sheets, each with its own copy of the shared objects.
 */
export function batched(chains: readonly (readonly MapNode[])[], size: number): MapNode[][] {
  const batches: MapNode[][] = [];
  for (const chain of chains) {
    for (let from = 0; from < chain.length; from += size) {
      const part = chain.slice(from, from + size);
      const last = batches.at(-1);
      if (last && last.length + part.length <= size) last.push(...part);
      else batches.push(part);
    }
  }
  return batches;
}
