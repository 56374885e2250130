// A layout as SVG elements. They are data, so that a page can build them without parsing any user's text.
import { descriptionOf, FONTS, ICON_WIDTH } from './captions';
import type { LinkState } from './graph';
import { iconOf } from './icons';
import { LINE_HEIGHT, PADDING, type Arrow, type Box, type Heading, type MapLayout } from './layout';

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

function drawArrow({ state, points }: Arrow): SvgElement {
  const [start, ...rest] = points.map(({ x, y }) => `${x},${y}`);
  const line = element('path', { d: `M${start} C${rest.join(' ')}`, 'marker-end': `url(#head-${state})` });
  return element('g', { class: `link ${state}`, 'aria-hidden': 'true' }, line);
}

function drawHeading({ role, text, x, y, width }: Heading): SvgElement {
  const rule = role === 'lane' ? [] : [element('path', { d: `M${x},${y + 5} h${width}` })];
  return element(
    'g',
    { class: role === 'lane' ? 'lane' : `section is-${role}` },
    element('text', { x, y }, text),
    ...rule,
  );
}

function drawBox({ node, captions, x, y, width, height }: Box): SvgElement {
  const lines = captions.map(({ role, text }, index) => {
    const place = { x: PADDING + (role === 'name' ? ICON_WIDTH : 0), y: PADDING + 12 + index * LINE_HEIGHT };
    return element('text', { class: role, 'font-size': FONTS[role].size, ...place }, text);
  });
  return element(
    'g',
    { class: `node ${node.health}`, transform: `translate(${x},${y})`, 'data-id': node.id },
    element('title', {}, descriptionOf(node)),
    element('rect', { width, height, rx: 5 }),
    element('path', { class: 'icon', d: iconOf(node), transform: `translate(${PADDING},${PADDING - 1})` }),
    ...lines,
  );
}

export function draw({ headings, boxes, arrows, width, height }: MapLayout): SvgElement {
  const heads = LINK_STATES.map((state) => {
    const attributes = {
      id: `head-${state}`,
      class: state,
      markerUnits: 'userSpaceOnUse',
      markerWidth: 7,
      markerHeight: 7,
      refX: 7,
      refY: 3.5,
      orient: 'auto',
    };
    return element('marker', attributes, element('path', { d: 'M0,0 L7,3.5 L0,7 z' }));
  });
  const children = [
    element('defs', {}, ...heads),
    ...headings.map(drawHeading),
    ...arrows.map(drawArrow),
    ...boxes.map(drawBox),
  ];
  return { tag: 'svg', attributes: { viewBox: `0 0 ${width} ${height}`, width, height }, children };
}
