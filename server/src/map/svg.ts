// The map as a file of its own.
import { draw, element, type SvgElement } from './drawing';
import type { MapLayout } from './layout';

const STYLE = `
svg { --back: #fff; --fill: #f6f8fa; --text: #1f2328; --dim: #59636e; --bad: #cf222e; --wait: #9a6700; font: 12px system-ui, sans-serif; }
@media (prefers-color-scheme: dark) { svg { --back: #0d1117; --fill: #151b23; --text: #f0f6fc; --dim: #9198a1; --bad: #ff7b72; --wait: #d29922; } }
.paper { fill: var(--back, #fff); }
text { fill: var(--text, #1f2328); }
.name, .section text { font-size: 13px; font-weight: 600; }
.use, .lane text { fill: var(--dim, #59636e); }
.icon, .section path { fill: none; stroke: var(--dim, #59636e); stroke-linejoin: round; }
.node rect { fill: var(--fill, #f6f8fa); stroke: var(--dim, #59636e); }
.missing rect, .external rect { fill: var(--back, #fff); }
.missing rect, .expected > path, .dangling > path { stroke-dasharray: 4 3; }
.trouble rect, .link.broken path { stroke: var(--bad, #cf222e); stroke-width: 2; }
.waiting rect { stroke: var(--wait, #9a6700); stroke-width: 2; }
.trouble .note, .is-trouble text, marker.broken path { fill: var(--bad, #cf222e); }
.link path { fill: none; stroke: var(--dim, #59636e); }
marker path { fill: var(--dim, #59636e); }
`;

// XML has no way to write most control characters, or half a surrogate pair.
const escaped = (text: string): string =>
  text
    .replace(/[^\n\P{Cc}]|[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replace(/[<>&"\u202a-\u202e\u2066-\u2069]/g, (character) => `&#${character.charCodeAt(0)};`);

function serialise({ tag, attributes, children }: SvgElement): string {
  const opening = [
    tag,
    ...Object.entries(attributes).map(([name, value]) => `${name}="${escaped(String(value))}"`),
  ].join(' ');
  const parts = children.map((child) => (typeof child === 'string' ? escaped(child) : serialise(child)));
  if (parts.length === 0) return `<${opening}/>`;
  return tag === 'svg' ? `<${opening}>\n${parts.join('\n')}\n</svg>` : `<${opening}>${parts.join('')}</${tag}>`;
}

export function toSvg(layout: MapLayout, summary: string): string {
  const { attributes, children } = draw({
    ...layout,
    width: Math.max(1, layout.width),
    height: Math.max(1, layout.height),
  });
  const before = [
    element('title', {}, `Storage map. ${summary}`),
    element('style', {}, STYLE),
    element('rect', { class: 'paper', width: '100%', height: '100%' }),
  ];
  return serialise({
    tag: 'svg',
    attributes: { xmlns: 'http://www.w3.org/2000/svg', ...attributes },
    children: [...before, ...children],
  });
}
