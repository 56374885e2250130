// A plan for a terminal.
import type { Action } from '../account/outcome';
import { routeLines } from '../rules/routes/route';
import {
  ACKNOWLEDGEMENT_ADVICE,
  acknowledgementOf,
  actionText,
  dataText,
  nounOf,
  placeText,
  sectionsOf,
  sizeText,
  totalsText,
  verdictText,
  type FileNamer,
  type Group,
} from './outline';
import { fullNameOf, isStopped, type Plan, type PlanEntry } from './plan';

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow';

export interface Terminal {
  readonly nameOf: FileNamer;
  /** Makes any text harmless, and styles it if a style is given. */
  readonly show: (text: string, style?: Style) => string;
}

const SIGNS: Readonly<Record<Action, string>> = {
  deleted: '-',
  recreated: '±',
  refused: '!',
  'not-judged': '?',
  'left-behind': '=',
  kept: '=',
  updated: '~',
  created: '+',
  unchanged: ' ',
};

const STYLES = { stop: 'red', warning: 'yellow', acknowledged: 'yellow', ok: 'green' } as const;
const WIDTH = 100;
const INDENT = '      ';

function wrapped(text: string): string[] {
  const lines: string[] = [];
  let line = '';
  for (const word of text.split(' ')) {
    const isFull = line !== '' && line.length + word.length >= WIDTH - INDENT.length;
    if (isFull) lines.push(line);
    line = isFull || line === '' ? word : `${line} ${word}`;
  }
  return [...lines, line];
}

function entryLine(entry: PlanEntry, plan: Plan, { nameOf, show }: Terminal): string {
  const style = STYLES[entry.verdict];
  const parts: [string, Style?][] = [
    [`${SIGNS[entry.action]} ${actionText(entry)}`, style],
    [`${nounOf(entry)} ${fullNameOf(entry)}`, 'bold'],
    [sizeText(entry)],
    [dataText(entry), style],
    [entry.place ? placeText(entry.place, plan, nameOf) : '', 'dim'],
  ];
  return `  ${parts.flatMap(([text, own]) => (text ? show(text, own) : [])).join('  ')}`;
}

function groupLines({ entries, reasons, setting, routes }: Group, plan: Plan, terminal: Terminal): string[] {
  const { nameOf, show } = terminal;
  const where = setting?.place ? ` at ${placeText(setting.place, plan, nameOf)}` : '';
  const details = [
    ...reasons.flatMap(wrapped).map((line) => show(line)),
    ...(setting ? [show(`Decided by ${setting.text}${where}`, 'dim')] : []),
    ...routes.flatMap((route) => ['', ...routeLines(route).map((line) => show(line))]),
  ];
  return [...entries.map((entry) => entryLine(entry, plan, terminal)), ...details.map((line) => line && INDENT + line)];
}

export function planText(plan: Plan, terminal: Terminal): string {
  const { nameOf, show } = terminal;
  const sections = sectionsOf(plan);
  const blocks: string[][] = [[show(`Storage plan, compared with ${plan.baseline}`, 'bold')]];
  for (const { title, groups, totals } of sections) {
    if (title) blocks.push([`${show(title, 'bold')}: ${totals}`]);
    for (const group of groups) blocks.push(groupLines(group, plan, terminal));
  }
  if (plan.gaps.length > 0) {
    const lines = plan.gaps.flatMap(({ place, text }) => [
      `  ? ${show(place ? placeText(place, plan, nameOf) : '', 'dim')}`,
      ...wrapped(text).map((line) => INDENT + show(line)),
    ]);
    blocks.push([show('Not judged', 'bold'), ...lines]);
  }
  blocks.push([
    `Plan: ${totalsText(plan.entries) || 'no claim, volume or snapshot is in these files'}.`,
    show(verdictText(plan), isStopped(plan) ? 'red' : 'green'),
  ]);
  const comment = acknowledgementOf(plan);
  if (comment) blocks.push([ACKNOWLEDGEMENT_ADVICE, `  ${show(comment)}`]);
  return blocks.map((lines) => lines.join('\n')).join('\n\n');
}
