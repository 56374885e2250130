// A plan: an account as plain data, ready to be printed. It may come from files or from anything else that knows outcomes.
import type { Action, DataFate } from '../account/outcome';
import { Quantity } from '../catalog/quantity';
import type { Route } from '../rules/routes/route';
import { addTo } from '../text/lists';

export interface PlanPlace {
  readonly uri: string;
  /** Counts from 1. */
  readonly line: number;
  /** The line is one of the baseline, and may no longer exist. */
  readonly isInBaseline?: boolean;
}

export interface PlanEntry {
  readonly action: Action;
  /** `stop` fails the plan. `acknowledged` would, but for a comment or the configuration. */
  readonly verdict: 'stop' | 'acknowledged' | 'warning' | 'ok';
  /** Empty where clusters are not told apart. */
  readonly cluster: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  /** As it is in the baseline, or as it is created. */
  readonly size?: string;
  /** Set if the edit asks for another size. */
  readonly newSize?: string;
  /** Undefined for an object that holds none, such as a class. */
  readonly data?: DataFate;
  readonly isCertain: boolean;
  /** Who acts, such as `Flux Kustomization apps`. */
  readonly by?: string;
  /** The setting that decides it, such as `spec.prune: true`. */
  readonly setting?: { readonly text: string; readonly place?: PlanPlace };
  /** Where the edit is. */
  readonly place?: PlanPlace;
  /** Paragraphs of plain text, in which "it" is the object. Entries with the same ones are printed together. */
  readonly reasons: readonly string[];
  readonly route?: Route;
  /** The name by which a `# kubestow: acknowledge` comment lets it pass. */
  readonly acknowledgeAs?: string;
}

/** Something that could not be judged, and whose objects are not known. */
export interface PlanGap {
  readonly place?: PlanPlace;
  readonly text: string;
}

export interface Plan {
  /** What is compared with, such as `HEAD`. */
  readonly baseline: string;
  /** In any order. */
  readonly entries: readonly PlanEntry[];
  readonly gaps: readonly PlanGap[];
}

/** Whether the plan fails, which is exit code 1. */
export const isStopped = ({ entries }: Plan): boolean => entries.some(({ verdict }) => verdict === 'stop');

const VERDICTS: readonly PlanEntry['verdict'][] = ['stop', 'warning', 'acknowledged', 'ok'];

/** Trouble comes first. */
const ACTIONS: readonly Action[] = [
  'deleted',
  'recreated',
  'refused',
  'not-judged',
  'left-behind',
  'kept',
  'updated',
  'created',
  'unchanged',
];

export const fullNameOf = ({ namespace, name }: PlanEntry): string => (namespace ? `${namespace}/${name}` : name);

const byName = new Intl.Collator('en', { numeric: true }).compare;

export function troubleFirst(entries: readonly PlanEntry[]): PlanEntry[] {
  return entries.toSorted(
    (one, other) =>
      VERDICTS.indexOf(one.verdict) - VERDICTS.indexOf(other.verdict) ||
      ACTIONS.indexOf(one.action) - ACTIONS.indexOf(other.action) ||
      byName(one.cluster, other.cluster) ||
      byName(fullNameOf(one), fullNameOf(other)),
  );
}

export interface ActionTotal {
  readonly action: Action;
  readonly count: number;
  /** The sum of the known sizes of claims, such as `1.5Ti`. */
  readonly size?: string;
}

const UNITS = ['', 'Ki', 'Mi', 'Gi', 'Ti', 'Pi', 'Ei'];

function sizeOfAll(entries: readonly PlanEntry[]): string | undefined {
  let bytes = 0;
  for (const { kind, action, size, newSize } of entries) {
    // A volume's capacity would count its claim's disk twice.
    if (kind !== 'PersistentVolumeClaim') continue;
    const quantity = Quantity.parse((action === 'updated' ? newSize : undefined) ?? size ?? '');
    if (quantity instanceof Quantity && quantity.nanos > 0n) bytes += Number(quantity.nanos / 10n ** 9n);
  }
  if (bytes === 0) return undefined;
  const power = UNITS.findLastIndex((_, index) => bytes >= 1024 ** index);
  return `${Number((bytes / 1024 ** power).toFixed(2))}${UNITS[power]}`;
}

export function totalsOf(entries: readonly PlanEntry[]): ActionTotal[] {
  const byAction = new Map<Action, PlanEntry[]>();
  for (const entry of entries) addTo(byAction, entry.action, entry);
  return ACTIONS.flatMap((action) => {
    const own = byAction.get(action);
    return own ? { action, count: own.length, size: sizeOfAll(own) } : [];
  });
}
