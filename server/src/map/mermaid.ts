// The map as a Mermaid flowchart, which is laid out where it is shown.
import { shortened } from '../text/strings';
import { briefOf } from '../workspace/summary';
import { originOf } from './captions';
import type { LinkState, GraphNode } from './graph';
import type { Selection } from './select';
import { sheetOf } from './sheets';

const ARROWS: Readonly<Record<LinkState, string>> = { named: '-->', expected: '-.->', dangling: '-.->', broken: '--x' };
const STYLES = [
  'classDef trouble stroke:#cf222e,stroke-width:3px',
  'classDef waiting stroke:#bf8700,stroke-width:3px',
  'classDef missing stroke-dasharray:4 3',
];

/** Mermaid reads HTML, Markdown, icons and formulas in a label, so only the plainest characters stand for themselves. */
const escaped = (text: string): string =>
  text.replace(/[^A-Za-z0-9 .,/+·…-]/gu, (character) => `#${character.codePointAt(0)};`);

function labelOf(node: GraphNode): string {
  const { kind, name, namespace, object, note } = node;
  const lines = [kind, namespace ? `${namespace}/${name}` : name, object ? briefOf(object) : '', originOf(node), note];
  return lines
    .filter(Boolean)
    .map((line) => escaped(shortened(line, 120)))
    .join('<br>');
}

export function toMermaid({ chains, summary }: Selection): string {
  const { nodes, arrows } = sheetOf(chains.flat());
  const keys = new Map(nodes.map((node, index) => [node, `n${index + 1}`]));
  const isMarked = ({ health }: GraphNode): boolean => health !== 'fine' && health !== 'external';
  const lines = [
    `%% ${summary}`,
    ...nodes.map((node) => `${keys.get(node)}["${labelOf(node)}"]${isMarked(node) ? `:::${node.health}` : ''}`),
    ...arrows.map(
      ({ from, to, state, label }) => `${keys.get(from)} ${ARROWS[state]}${label ? `|${label}|` : ''} ${keys.get(to)}`,
    ),
    ...STYLES,
  ];
  return ['flowchart LR', ...lines.map((line) => `  ${line}`)].join('\n');
}
