import { isShared, type Edge, type GraphNode } from './graph';

/** Nodes that are drawn together, with the arrows between them. */
export interface Sheet {
  readonly nodes: readonly GraphNode[];
  readonly arrows: readonly (Edge & { readonly from: GraphNode })[];
}

/** Arrows drawn from one node. */
const MAX_ARROWS = 30;

/** `members`, the far ends of their arrows, and the shared objects beyond those. */
export function sheetOf(members: readonly GraphNode[]): Sheet {
  const nodes = new Set(members);
  const own = new Set(members);
  const arrows: Sheet['arrows'][number][] = [];
  for (const from of nodes) {
    for (const edge of own.has(from) || isShared(from) ? from.edges.slice(0, MAX_ARROWS) : []) {
      nodes.add(edge.to);
      arrows.push({ ...edge, from });
    }
  }
  return { nodes: [...nodes], arrows };
}
