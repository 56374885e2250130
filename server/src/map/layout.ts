// Positions for sections, boxes and arrows. Lanes share the page's width, so that text is never scaled down.
import { captionsOf, type Caption } from './captions';
import { isShared, type LinkState, type GraphNode } from './graph';
import { laneOf, LANES, laneTitle, sectionsOf, type Lane, type MapSection } from './lanes';

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** `x` and `y` are its top left corner. */
export interface Box extends Point {
  readonly node: GraphNode;
  readonly captions: readonly Caption[];
  readonly width: number;
  readonly height: number;
}

export interface Arrow {
  readonly from: Box;
  readonly to: Box;
  readonly state: LinkState;
  /** A curve: its start, two control points and its end. All lie between two lanes. */
  readonly points: readonly [Point, Point, Point, Point];
}

export interface Heading extends Point {
  readonly role: 'lane' | MapSection['state'];
  readonly text: string;
  readonly width: number;
}

export interface MapLayout {
  readonly headings: Heading[];
  readonly boxes: Box[];
  readonly arrows: Arrow[];
  width: number;
  height: number;
}

export const LINE_HEIGHT = 16;
export const PADDING = 7;
const LANE_WIDTH = { least: 150, most: 320 };
const MARGIN = 14;
const GUTTER = 28;
const ROW_GAP = 6;
const CHAIN_GAP = 6;
const HEADING_HEIGHT = 26;
const PREFIXES = { trouble: '⚠ In trouble · ', waiting: '… Waiting · ', fine: '' };

/** The lanes that a run of sections has in use. */
interface Columns {
  readonly lanes: readonly Lane[];
  readonly nodes: readonly GraphNode[];
  readonly width: number;
  xOf(lane: Lane): number;
}

function columnsOf(sections: readonly MapSection[], pageWidth: number): Columns {
  const nodes = sections.flatMap(({ chains }) => chains.flat());
  const used = new Set(nodes.map(laneOf));
  const lanes = LANES.filter((lane) => used.has(lane));
  const share = Math.floor((pageWidth - 2 * MARGIN + GUTTER) / lanes.length) - GUTTER;
  const width = Math.max(LANE_WIDTH.least, Math.min(LANE_WIDTH.most, share));
  return { lanes, nodes, width, xOf: (lane) => MARGIN + lanes.indexOf(lane) * (width + GUTTER) };
}

/** In a lane, what points at a box of the same lane follows it, as an attachment follows its volume. */
function rowsOf(chain: readonly GraphNode[], users: ReadonlyMap<GraphNode, readonly GraphNode[]>): GraphNode[][] {
  const left = new Set(chain);
  const take = (node: GraphNode): GraphNode[] => (left.delete(node) ? [node] : []);
  const linked = (node: GraphNode): GraphNode[] => [...node.edges.map(({ to }) => to), ...(users.get(node) ?? [])];
  const hangsOnOwnLane = (node: GraphNode): boolean => node.edges.some(({ to }) => laneOf(to) === laneOf(node));
  const rank = (node: GraphNode): number => {
    const lane = laneOf(node);
    return lane === 'claims' || lane === 'classes' ? Number(hangsOnOwnLane(node)) : 2 + Number(hangsOnOwnLane(node));
  };
  return chain
    .toSorted((a, b) => rank(a) - rank(b))
    .map((lead) => {
      const row = take(lead);
      // A row has one claim, or one class.
      for (const node of row)
        if (node === lead || laneOf(node) === 'volumes')
          row.push(
            ...linked(node)
              .filter((next) => rank(next) >= 2)
              .flatMap(take),
          );
      return row;
    })
    .filter((row) => row.length > 0);
}

function arrowBetween(from: Box, to: Box, state: LinkState): Arrow {
  const level = ({ y }: Box): number => y + PADDING + LINE_HEIGHT / 2;
  if (from.x === to.x) {
    // Within one lane, an arrow curves round the left edges, below where other arrows arrive.
    const start = { x: from.x, y: level(from) + LINE_HEIGHT };
    const end = { x: to.x, y: to.y + to.height - PADDING - 2 };
    const x = from.x - GUTTER + 4;
    return { from, to, state, points: [start, { x, y: start.y }, { x, y: end.y }, end] };
  }
  const isRightwards = from.x < to.x;
  const startX = isRightwards ? from.x + from.width : from.x;
  const endX = isRightwards ? to.x : to.x + to.width;
  const start = { x: startX, y: level(from) };
  const end = { x: endX, y: level(to) };
  const x = (startX + endX) / 2;
  return { from, to, state, points: [start, { x, y: start.y }, { x, y: end.y }, end] };
}

function usersAmong(nodes: readonly GraphNode[]): Map<GraphNode, GraphNode[]> {
  const users = new Map(nodes.map((node) => [node, [] as GraphNode[]]));
  for (const node of nodes) for (const { to } of node.edges) users.get(to)?.push(node);
  return users;
}

export function layOut(chains: readonly (readonly GraphNode[])[], pageWidth: number): MapLayout {
  const layout: MapLayout = { headings: [], boxes: [], arrows: [], width: 0, height: 0 };
  const sections = sectionsOf(chains);
  const ownSections = sections.filter(({ isShared }) => !isShared);
  const sharedSections = sections.filter(({ isShared }) => isShared);
  const own = columnsOf(ownSections, pageWidth);
  const shared = columnsOf(sharedSections, pageWidth);
  const users = usersAmong([...own.nodes, ...shared.nodes]);
  for (const { lanes, width } of [own, shared])
    layout.width = Math.max(layout.width, 2 * MARGIN + lanes.length * (width + GUTTER) - GUTTER);

  const addRow = (row: readonly GraphNode[], { width, xOf }: Columns): void => {
    const top = layout.height;
    const bottoms = new Map<Lane, number>();
    for (const node of row) {
      const captions = captionsOf(node, width - 2 * PADDING, users.get(node)?.length);
      const lane = laneOf(node);
      const height = captions.length * LINE_HEIGHT + 2 * PADDING;
      const y = bottoms.get(lane) ?? top;
      layout.boxes.push({ node, captions, x: xOf(lane), y, width, height });
      bottoms.set(lane, y + height + ROW_GAP);
    }
    layout.height = Math.max(...bottoms.values());
  };

  for (const [index, section] of sections.entries()) {
    const { state, title } = section;
    const columns = section.isShared ? shared : own;
    layout.height += HEADING_HEIGHT;
    layout.headings.push({
      role: state,
      text: PREFIXES[state] + title,
      x: MARGIN,
      y: layout.height,
      width: layout.width - 2 * MARGIN,
    });
    layout.height += 2 * ROW_GAP;
    if (sections[index - 1]?.isShared !== section.isShared) {
      for (const lane of columns.lanes) {
        const text = laneTitle(
          lane,
          columns.nodes.filter((node) => laneOf(node) === lane),
        );
        layout.headings.push({ role: 'lane', text, x: columns.xOf(lane), y: layout.height + 10, width: columns.width });
      }
      layout.height += LINE_HEIGHT + 2;
    }
    for (const chain of section.chains) {
      for (const row of rowsOf(chain, users)) addRow(row, columns);
      layout.height += CHAIN_GAP;
    }
  }

  const boxes = new Map(layout.boxes.map((box) => [box.node, box]));
  for (const from of layout.boxes) {
    for (const { to, state } of from.node.edges) {
      const box = isShared(to) === isShared(from.node) && boxes.get(to);
      if (box) layout.arrows.push(arrowBetween(from, box, state));
    }
  }
  return layout;
}
