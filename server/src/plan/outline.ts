// What the text and the Markdown of a plan both say, in their order.
import type { Action } from '../account/outcome';
import { KIND_INFO } from '../catalog/kinds';
import type { Route } from '../rules/routes/route';
import { addTo } from '../text/lists';
import { listed } from '../text/wording';
import { totalsOf, troubleFirst, type Plan, type PlanEntry, type PlanPlace } from './plan';

/** Entries that one explanation covers. */
export interface Group extends Pick<PlanEntry, 'reasons' | 'setting' | 'verdict'> {
  readonly entries: readonly PlanEntry[];
  readonly routes: readonly Route[];
}

export interface PlanSection {
  readonly title: string;
  readonly groups: readonly Group[];
  readonly totals: string;
}

/** What to call a file. */
export type FileNamer = (uri: string) => string;

export const placeText = ({ uri, line, isInBaseline }: PlanPlace, plan: Plan, nameOf: FileNamer): string =>
  `${nameOf(uri)}:${line}${isInBaseline ? ` in ${plan.baseline}` : ''}`;

const wordsOf = (action: Action): string => action.replace('-', ' ');

export function actionText({ action, isCertain }: PlanEntry): string {
  return isCertain || action === 'not-judged' ? wordsOf(action) : `may be ${wordsOf(action)}`;
}

export function nounOf({ kind }: PlanEntry): string {
  const info = KIND_INFO.get(kind);
  return info?.role === 'storage' ? info.noun : kind;
}

export const sizeText = ({ size, newSize }: PlanEntry): string => [size, newSize].filter(Boolean).join(' → ');

const DATA_TEXTS = {
  intact: '',
  retained: 'disk kept',
  replicated: 'data replicated',
  lost: 'data lost',
  'may-be-lost': 'data may be lost',
};

export function dataText({ data, isCertain, verdict }: PlanEntry): string {
  const text = DATA_TEXTS[data === 'lost' && !isCertain ? 'may-be-lost' : (data ?? 'intact')];
  return [text, verdict === 'acknowledged' ? 'acknowledged' : ''].filter(Boolean).join(', ');
}

export function totalsText(entries: readonly PlanEntry[]): string {
  return totalsOf(entries)
    .map(({ action, count, size }) => `${count} ${wordsOf(action)}${size ? ` (${size})` : ''}`)
    .join(', ');
}

const isWorthListing = ({ action, reasons }: PlanEntry): boolean => action !== 'unchanged' || reasons.length > 0;

function groupsOf(entries: readonly PlanEntry[]): Group[] {
  const alike = new Map<string, PlanEntry[]>();
  for (const entry of entries) addTo(alike, JSON.stringify([entry.verdict, entry.reasons, entry.setting]), entry);
  return Array.from(alike.values(), (own) => {
    const { reasons, setting, verdict } = own[0] as PlanEntry;
    const routes = verdict === 'acknowledged' ? [] : [...new Set(own.flatMap(({ route }) => route ?? []))];
    return { entries: own, reasons, setting, verdict, routes };
  });
}

/** One for each cluster in which anything changes, those with trouble first. */
export function sectionsOf({ entries }: Plan): PlanSection[] {
  const byCluster = new Map<string, PlanEntry[]>();
  for (const entry of troubleFirst(entries)) addTo(byCluster, entry.cluster, entry);
  const unnamed = byCluster.size > 1 ? 'Cluster not told by the files' : '';
  return [...byCluster]
    .map(([cluster, own]) => ({
      title: cluster ? `Cluster ${cluster}` : unnamed,
      groups: groupsOf(own.filter(isWorthListing)),
      totals: totalsText(own),
    }))
    .filter(({ groups }) => groups.length > 0);
}

/** The comment that would let the plan pass. Undefined if none is needed. */
export function acknowledgementOf({ entries }: Plan): string | undefined {
  const stopping = troubleFirst(entries.filter(({ verdict }) => verdict === 'stop'));
  const names = new Set(stopping.flatMap(({ acknowledgeAs }) => acknowledgeAs ?? []));
  return names.size > 0 ? `# kubestow: acknowledge ${[...names].join(' ')}` : undefined;
}

export const ACKNOWLEDGEMENT_ADVICE = 'If that is meant, add this comment to any YAML file in the same edit:';

const counted = (count: number, one: string, many: string): string => `${count} ${count === 1 ? one : many}`;

const isTrouble = ({ action, data }: PlanEntry): boolean =>
  action === 'refused' || data === 'lost' || data === 'may-be-lost';

function troublesOf(entries: readonly PlanEntry[]): string {
  const refused = entries.filter(({ action }) => action === 'refused').length;
  const unjudged = entries.filter(({ action }) => action === 'not-judged').length;
  const losing = entries.length - refused - unjudged;
  const troubles = [
    losing > 0 ? `${counted(losing, 'object', 'objects')} can lose data` : '',
    refused > 0 ? `${counted(refused, 'object', 'objects')} can be refused` : '',
    unjudged > 0 ? `${counted(unjudged, 'object', 'objects')} could not be judged` : '',
  ];
  return listed(troubles.filter(Boolean), 'and');
}

/** One or two sentences. */
export function verdictText({ entries, gaps }: Plan): string {
  const stopping = entries.filter(({ verdict }) => verdict === 'stop');
  if (stopping.length > 0) return `Not safe: ${troublesOf(stopping)}.`;
  // The configuration may lower a loss to a warning.
  const allowed = entries.filter((entry) => entry.verdict === 'acknowledged' || isTrouble(entry));
  if (allowed.length > 0) return `Passes as acknowledged: ${troublesOf(allowed)}.`;
  const isWhole = gaps.length === 0 && entries.every(({ action }) => action !== 'not-judged');
  const warnings = entries.filter(({ verdict }) => verdict === 'warning').length;
  const warned = warnings > 0 ? ` ${counted(warnings, 'object has', 'objects have')} a warning.` : '';
  return `No data is lost and nothing is refused${isWhole ? '' : ' in what could be judged'}.${warned}`;
}
