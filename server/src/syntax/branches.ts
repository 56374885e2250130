// The if/else chains of a template, and texts that show one branch of each.
import { lineEndAt, lineStartAt } from '../text/strings';
import type { Span } from './nodes';
import { actionsIn, blank } from './templates';

interface Chain extends Span {
  /** The `if`, each `else` and the `end`. One that lies in another document is an empty span. */
  readonly actions: readonly Span[];
}

const KEYWORD = /^\{\{-?\s*(?:(if|with|range|define|block)|(else)|end)\b/;
// Enough for every branch of a chain this long, whatever the number of chains.
export const MAX_VARIANTS = 16;

function chainsIn(text: string): Chain[] {
  const chains: Span[][] = [];
  const open: Span[][] = [];
  for (const action of actionsIn(text)) {
    const keyword = KEYWORD.exec(text.slice(action.start, action.start + 40));
    if (!keyword) continue;
    if (keyword[1] || open.length === 0) open.push(keyword[1] ? [] : [{ start: 0, end: 0 }]);
    open.at(-1)?.push(action);
    if (!keyword[1] && !keyword[2]) chains.push(open.pop() ?? []);
  }
  for (const actions of open) chains.push([...actions, { start: text.length, end: text.length }]);
  return chains.map((actions) => ({ actions, start: actions[0]?.start ?? 0, end: actions.at(-1)?.end ?? 0 }));
}

const branchesOf = ({ actions }: Chain): Span[] =>
  actions.slice(1).map(({ start }, index) => ({ start: actions[index]?.end ?? 0, end: start }));

const holds = (outer: Span, inner: Span): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** A chain on one line that is all of a value, as in `mode: {{ if .a }}Block{{ else }}Filesystem{{ end }}`. */
const isWholeValue = (text: string, { start, end }: Chain): boolean =>
  end <= lineEndAt(text, start) &&
  /^[ -]*(?:[\w./-]+: +\[?|- +)$/.test(text.slice(lineStartAt(text, start), start)) &&
  /^\]?[ \t]*$/.test(text.slice(end, lineEndAt(text, end)));

const standsAlone = (text: string, { start, end }: Span): boolean =>
  start === end || text.slice(lineStartAt(text, start), start).trim() === '';

function withBlanks(text: string, spans: readonly Span[]): string {
  let shown = '';
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start))
    if (end > shown.length)
      shown += text.slice(shown.length, start) + blank(text.slice(Math.max(start, shown.length), end));
  return shown + text.slice(shown.length);
}

/** Copies of a text, at the same length, that between them show every branch. None if it has no `else` after `from`. */
export function branchVariants(text: string, from = 0): string[] {
  if (!/\{\{-?\s*else\b/.test(text)) return [];
  const chains = chainsIn(text)
    .filter(({ actions, end }) => actions.length > 2 && end > from)
    .map((chain) => ({ ...chain, branches: branchesOf(chain), isValue: isWholeValue(text, chain) }))
    .filter(({ actions, isValue }) => isValue || actions.every((action) => standsAlone(text, action)));
  const unseen = new Set(chains.flatMap(({ branches }) => branches));
  const variants: string[] = [];
  for (const wanted of unseen) {
    // One more shows that the limit is passed.
    if (variants.length > MAX_VARIANTS) break;
    const chosen = chains.map(
      ({ branches }) =>
        branches.find((branch) => holds(branch, wanted)) ??
        branches.find((branch) => unseen.has(branch)) ??
        branches[0],
    );
    const hidden = chains.flatMap(({ branches }, index) => branches.filter((branch) => branch !== chosen[index]));
    for (const branch of chosen) if (branch && !hidden.some((other) => holds(other, branch))) unseen.delete(branch);
    variants.push(withBlanks(text, [...hidden, ...chains.flatMap(({ isValue, actions }) => (isValue ? actions : []))]));
  }
  return variants;
}

const ASKS_RELEASE = /\.Capabilities\b|[kK]ubeVersion|\bsemverCompare\b/;

/** The chains whose conditions ask what the cluster supports, themselves or through a variable. */
export function releaseGuardsIn(text: string): Span[] {
  if (!text.includes('{{') || !ASKS_RELEASE.test(text)) return [];
  const variables = new Set<string>();
  const asks = ({ start, end }: Span): boolean => {
    const action = text.slice(start, end);
    return ASKS_RELEASE.test(action) || (action.match(/\$\w+/g) ?? []).some((name) => variables.has(name));
  };
  for (const action of actionsIn(text)) {
    const name = /^\{\{-?\s*(\$\w+)\s*:?=/.exec(text.slice(action.start, action.end))?.[1];
    if (name && asks(action)) variables.add(name);
  }
  return chainsIn(text).filter(({ actions }) => actions.some(asks));
}
