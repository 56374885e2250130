// A plan for a pull request's comment, a job summary or the editor's preview.
import { routeMarkdown, type Route } from '../rules/routes/route';
import { codeSpan } from '../text/markdown';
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
import { fullNameOf, type Plan, type PlanEntry, type PlanPlace } from './plan';

export interface MarkdownOptions {
  readonly nameOf: FileNamer;
  /** The target of a link to a place. */
  readonly linkTo?: (place: PlanPlace) => string | undefined;
  /** What does not fit in this many characters is left out, the least grave first, and the plan says so. */
  readonly maxLength?: number;
}

/** A longer group is cut into several tables, so that a part of it can fit. */
const MAX_ROWS = 100;

/** Users' text stays text. An entity keeps `@team` and `https://…` from becoming links, and the source stays readable. */
const plain = (text: string): string =>
  text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[\\`*_[\]<>|~&$#]|^[-+]/g, '\\$&')
    .replace(/@|:(?=\S)|(?<=www)\./g, '$&&#8203;');

const code = (text: string): string => codeSpan(text.replace(/\p{Cc}/gu, ' '));

function placeMarkdown(place: PlanPlace | undefined, plan: Plan, { nameOf, linkTo }: MarkdownOptions): string {
  if (!place) return '';
  const text = code(placeText(place, plan, nameOf));
  const target = place.isInBaseline ? undefined : linkTo?.(place);
  return target ? `[${text}](<${target}>)` : text;
}

function row(entry: PlanEntry, plan: Plan, options: MarkdownOptions): string {
  // A bar ends a cell even inside a code span.
  const inCell = (markdown: string): string => markdown.replace(/\\*\|/g, '\\|');
  const action = actionText(entry) + (entry.verdict === 'warning' ? ', with a warning' : '');
  const cells = [
    entry.verdict === 'stop' ? `**${action}**` : action,
    `${plain(nounOf(entry))} ${inCell(code(fullNameOf(entry)))}`,
    plain(sizeText(entry)),
    dataText(entry),
    inCell(placeMarkdown(entry.place, plan, options)),
  ];
  return `| ${cells.join(' | ')} |`;
}

const routeDetails = (route: Route): string =>
  `<details><summary>Safe route</summary>\n\n${routeMarkdown(route)}\n\n</details>`;

function groupBlocks({ entries, reasons, setting }: Group, plan: Plan, options: MarkdownOptions): string[] {
  const blocks: string[] = [];
  for (let start = 0; start < entries.length; start += MAX_ROWS) {
    const rows = entries.slice(start, start + MAX_ROWS).map((entry) => row(entry, plan, options));
    blocks.push(['| Outcome | Object | Size | Data | Where |', '| --- | --- | --- | --- | --- |', ...rows].join('\n'));
  }
  const where = setting?.place ? ` at ${placeMarkdown(setting.place, plan, options)}` : '';
  return [...blocks, ...reasons.map(plain), ...(setting ? [`Decided by ${code(setting.text)}${where}.`] : [])];
}

function bodyOf(plan: Plan, options: MarkdownOptions, hasRoutes: boolean): string[] {
  const changes = sectionsOf(plan).flatMap(({ title, groups, totals }) => [
    ...(title ? [`### ${plain(title)}`, `${totals}.`] : []),
    ...groups.flatMap((group) => [
      ...groupBlocks(group, plan, options),
      ...(hasRoutes ? group.routes.map(routeDetails) : []),
    ]),
  ]);
  const gaps = plan.gaps.map(
    ({ place, text }) => `- ${place ? `${placeMarkdown(place, plan, options)}: ` : ''}${plain(text)}`,
  );
  const comment = acknowledgementOf(plan);
  return [
    ...changes,
    ...(gaps.length > 0 ? ['### Not judged', gaps.join('\n')] : []),
    ...(comment ? ['---', ACKNOWLEDGEMENT_ADVICE, `\`\`\`yaml\n${comment}\n\`\`\``] : []),
  ];
}

const CUT_SHORT = '**This plan is cut short to fit.** `kubestow plan` prints all of it, with the safe routes.';

export function planMarkdown(plan: Plan, options: MarkdownOptions): string {
  const { maxLength = Infinity } = options;
  const head = [
    `## Storage plan, compared with ${code(plan.baseline)}`,
    `**${verdictText(plan)}**`,
    `Plan: ${totalsText(plan.entries) || 'no claim, volume or snapshot is in these files'}.`,
  ];
  const whole = [...head, ...bodyOf(plan, options, true)].join('\n\n');
  if (whole.length <= maxLength) return whole;
  let text = [...head, CUT_SHORT].join('\n\n');
  for (const block of bodyOf(plan, options, false)) {
    if (text.length + block.length + 2 > maxLength) break;
    text += `\n\n${block}`;
  }
  return text;
}
