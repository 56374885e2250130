// Helm values and rendered documents as plain data.
import { cached, plainValueOf, type ValueSteps } from '../../service';
import type { Chart } from './chart';

export type Values = Readonly<Record<string, unknown>>;

export interface Leaf {
  readonly steps: ValueSteps;
  readonly value: unknown;
}

export const isMap = (value: unknown): value is Values =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function childOf(value: unknown, step: string | number): unknown {
  return typeof value === 'object' && value !== null && Object.hasOwn(value, step)
    ? (value as Values)[step]
    : undefined;
}

export const valueAt = (top: unknown, steps: ValueSteps): unknown => steps.reduce(childOf, top);

/** The last key on the way to a value, which for an item of a list is the list's. */
export const keyOf = (steps: ValueSteps): string => String(steps.findLast((step) => typeof step === 'string') ?? '');

/** The steps to the map that holds that key. */
export const blockOf = (steps: ValueSteps): ValueSteps => steps.slice(0, steps.lastIndexOf(keyOf(steps)));

export function* leavesOf(value: unknown, steps: ValueSteps = []): Generator<Leaf> {
  if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* leavesOf(item, [...steps, index]);
  else if (isMap(value)) for (const [key, child] of Object.entries(value)) yield* leavesOf(child, [...steps, key]);
  else yield { steps, value };
}

/** As Helm merges values: maps key by key, and anything else as a whole. */
export function mergeValues(under: unknown, over: unknown): unknown {
  if (!isMap(under) || !isMap(over)) return over === undefined ? under : over;
  const merged = Object.entries(over).map(([key, value]) => [key, mergeValues(childOf(under, key), value)]);
  return { ...under, ...Object.fromEntries(merged) };
}

/** A copy of `given` with one more value. A list cannot be set in part, so all of it is taken from `effective`. */
export function withValueAt(given: unknown, effective: unknown, [step, ...rest]: ValueSteps, value: unknown): unknown {
  if (step === undefined) return value;
  if (typeof step === 'number') {
    const list = [...([given, effective].find(Array.isArray) ?? [])];
    list[step] = withValueAt(list[step], list[step], rest, value);
    return list;
  }
  return {
    ...(isMap(given) && given),
    [step]: withValueAt(childOf(given, step), childOf(effective, step), rest, value),
  };
}

/** A chart's own values, over those of its dependencies. */
export const defaultsOf: (chart: Chart) => unknown = cached(({ files, dependencies }: Chart) => {
  const below = dependencies.flatMap(({ key, chart }) => (chart ? [[key, defaultsOf(chart)]] : []));
  return mergeValues(Object.fromEntries(below), plainValueOf(files.get('values.yaml')?.toString() ?? '') ?? {});
});
