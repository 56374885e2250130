// Positions for nodes and arrows, from dagre.
import { captionsOf, type Caption } from './captions';
import type { LinkState, MapNode } from './graph';
import { batched, sheetOf, type Sheet } from './sheets';

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** `x` and `y` are its top left corner. */
export interface Box extends Point {
  /** Unique in the layout, though a node may be drawn on several sheets. */
  readonly id: string;
  readonly node: MapNode;
  readonly captions: readonly Caption[];
  readonly width: number;
  readonly height: number;
}

export interface Arrow {
  readonly from: Box;
  readonly to: Box;
  readonly state: LinkState;
  /** The line is level at each of these. */
  readonly points: readonly Point[];
  readonly label: (Point & { readonly text: string }) | undefined;
}

export interface Layout {
  readonly boxes: Box[];
  readonly arrows: Arrow[];
  width: number;
  height: number;
}

type Centred = Point & { readonly width: number; readonly height: number };

export const LINE_HEIGHT = 15;
export const PADDING = 7;
const SHEET_SIZE = 30;
const MARGIN = 12;

// No font can be measured here, so widths are generous guesses for 11 and 12 pixels.
const WIDE = /[\u2e80-\u{10ffff}MWmw@%]/gu;
const widthOf = (text: string, isBold = false): number =>
  (text.length + 0.6 * (text.match(WIDE)?.length ?? 0)) * (isBold ? 8.2 : 6);

/** Dagre aims at a box's centre, past its neighbours. Crossing each column level keeps an arrow clear of them. */
function route(from: Box, to: Box, bends: readonly Point[], widthAt: (x: number) => number | undefined): Point[] {
  const way = from.x <= to.x ? 1 : -1;
  const side = ({ x, y, width, height }: Box, sign: number): Point => ({
    x: sign > 0 ? x + width : x,
    y: Math.round(y + height / 2),
  });
  const crossings = bends.flatMap(({ x, y }) => {
    const width = widthAt(x);
    return width === undefined ? [] : [-way, way].map((sign) => ({ x: Math.round(x + (sign * width) / 2), y }));
  });
  return [side(from, way), ...crossings, side(to, -way)];
}

async function addSheet(layout: Layout, { nodes, arrows }: Sheet, copies: Map<MapNode, number>): Promise<void> {
  const dagre = await import('@dagrejs/dagre');
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: 'LR', nodesep: 14, ranksep: 40, edgesep: 8, marginx: MARGIN, marginy: MARGIN });
  // Names are users' text, which has no place among the keys of dagre's plain objects.
  const keys = new Map(nodes.map((node, index) => [node, `n${index}`]));
  const keyOf = (node: MapNode): string => keys.get(node) ?? '';
  const captioned = nodes.map((node) => ({ node, captions: captionsOf(node) }));
  for (const { node, captions } of captioned) {
    const width =
      Math.ceil(Math.max(60, ...captions.map(({ role, text }) => widthOf(text, role === 'name')))) + 2 * PADDING + 4;
    graph.setNode(keyOf(node), { width, height: captions.length * LINE_HEIGHT + 2 * PADDING });
  }
  for (const { from, to, label } of arrows)
    graph.setEdge(keyOf(from), keyOf(to), label ? { width: widthOf(label), height: LINE_HEIGHT, labelpos: 'c' } : {});
  dagre.layout(graph);

  const top = layout.height;
  const moved = ({ x, y }: Point): Point => ({ x: Math.round(x), y: Math.round(y + top) });
  const boxes = new Map<MapNode, Box>();
  const placed = (node: MapNode): Centred => graph.node(keyOf(node)) as Centred;
  const columns = new Map<number, number>();
  for (const { x, width } of nodes.map(placed))
    columns.set(Math.round(x), Math.max(width, columns.get(Math.round(x)) ?? 0));
  for (const { node, captions } of captioned) {
    const { x, y, height } = placed(node);
    const width = columns.get(Math.round(x)) ?? 0;
    copies.set(node, (copies.get(node) ?? 0) + 1);
    boxes.set(node, {
      id: `${node.id} ${copies.get(node)}`,
      node,
      captions,
      width,
      height,
      ...moved({ x: x - width / 2, y: y - height / 2 }),
    });
  }
  for (const { from, to, state, label } of arrows) {
    const routed = graph.edge(keyOf(from), keyOf(to)) as Point & { points: Point[] };
    const ends = { from: boxes.get(from) as Box, to: boxes.get(to) as Box };
    const widthAt = (x: number): number | undefined =>
      label && x === Math.round(routed.x) ? widthOf(label) : columns.get(x);
    const points = route(ends.from, ends.to, routed.points.slice(1, -1).map(moved), widthAt);
    layout.arrows.push({ ...ends, state, points, label: label ? { ...moved(routed), text: label } : undefined });
  }
  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  layout.boxes.push(...boxes.values());
  layout.width = Math.max(layout.width, Math.ceil(width));
  layout.height += Math.ceil(height);
}

/** `pause` is awaited between sheets. */
export async function layOut(chains: readonly (readonly MapNode[])[], pause?: () => Promise<void>): Promise<Layout> {
  const layout: Layout = { boxes: [], arrows: [], width: 0, height: 0 };
  const copies = new Map<MapNode, number>();
  for (const members of batched(chains, SHEET_SIZE)) {
    await addSheet(layout, sheetOf(members), copies);
    await pause?.();
  }
  return layout;
}
