// A layout as SVG elements. They are data, so that a page can build them without parsing any user's text.
import { descriptionOf } from './captions';
import type { LinkState } from './graph';
import { LINE_HEIGHT, PADDING, type Arrow, type Box, type Layout, type Point } from './layout';

export interface SvgElement {
  readonly tag: 'svg' | 'defs' | 'marker' | 'g' | 'rect' | 'path' | 'text' | 'title' | 'style';
  readonly attributes: Readonly<Record<string, string | number>>;
  readonly children: readonly (SvgElement | string)[];
}

export const element = (
  tag: SvgElement['tag'],
  attributes: SvgElement['attributes'],
  ...children: (SvgElement | string)[]
): SvgElement => ({ tag, attributes, children });

const LINK_STATES: readonly LinkState[] = ['named', 'expected', 'dangling', 'broken'];

const HEAD_LENGTH = 8;

/** Curves from level to level, and runs straight into the arrow's head. */
function pathThrough(points: readonly Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      if (!last) return `M${x},${y}`;
      const end = index === points.length - 1 ? x - Math.sign(x - last.x) * HEAD_LENGTH : x;
      const middle = (last.x + end) / 2;
      return `C${middle},${last.y} ${middle},${y} ${end},${y}${end === x ? '' : ` H${x}`}`;
    })
    .join(' ');
}

function drawArrow({ state, points, label }: Arrow): SvgElement {
  const line = element('path', { d: pathThrough(points), 'marker-end': `url(#head-${state})` });
  const words = label ? [element('text', { x: label.x, y: label.y - 5, 'text-anchor': 'middle' }, label.text)] : [];
  return element('g', { class: `link ${state}`, 'aria-hidden': 'true' }, line, ...words);
}

function drawBox({ id, node, captions, x, y, width, height }: Box): SvgElement {
  const lines = captions.map(({ role, text }, index) =>
    element('text', { class: role, x: PADDING + 2, y: PADDING + 11 + index * LINE_HEIGHT }, text),
  );
  const attributes = { class: `node ${node.health}`, transform: `translate(${x},${y})`, 'data-id': id };
  return element(
    'g',
    attributes,
    element('title', {}, descriptionOf(node)),
    element('rect', { width, height, rx: 5 }),
    ...lines,
  );
}

export function draw({ boxes, arrows, width, height }: Layout): SvgElement {
  const heads = LINK_STATES.map((state) => {
    const attributes = {
      id: `head-${state}`,
      class: state,
      markerUnits: 'userSpaceOnUse',
      markerWidth: 8,
      markerHeight: 8,
      refX: 8,
      refY: 4,
      orient: 'auto',
    };
    return element('marker', attributes, element('path', { d: 'M0,0 L8,4 L0,8 z' }));
  });
  const children = [element('defs', {}, ...heads), ...arrows.map(drawArrow), ...boxes.map(drawBox)];
  return { tag: 'svg', attributes: { viewBox: `0 0 ${width} ${height}`, width, height }, children };
}
