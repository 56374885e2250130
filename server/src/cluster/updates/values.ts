// Objects as plain values, to be merged and compared as the API server does it.
import type { Steps } from '../../catalog/kinds';
import { Quantity } from '../../catalog/quantity';
import type { Node } from '../../syntax/nodes';

/** A template or a variable decides it. It differs from nothing. */
export const UNKNOWN: Unknown = { isUnknown: true };
interface Unknown {
  readonly isUnknown: true;
}

/** What is written in place of a value from a Secret. */
export const SECRET_TEXT = '<a value from a Secret>';

/** A value from a Secret. It is compared like any other, and never shown. */
export class SecretValue {
  constructor(readonly real: StoredValue) {}
}

const realOf = (value: StoredValue | undefined): StoredValue | undefined =>
  value instanceof SecretValue ? value.real : value;

export type StoredValue =
  string | number | boolean | null | Unknown | SecretValue | Quantity | readonly StoredValue[] | ValueMap;
export type ValueMap = ReadonlyMap<string, StoredValue>;

export const isMap = (value: StoredValue | undefined): value is ValueMap => value instanceof Map;
export const isList = (value: StoredValue | undefined): value is readonly StoredValue[] => Array.isArray(value);

export function valueOf(node: Node): StoredValue {
  if (node.origin?.secret && node.type === 'scalar') return new SecretValue(valueOf(node.origin.secret.value));
  if (node.type === 'scalar') return node.placeholder ? UNKNOWN : node.value;
  if (node.type === 'list') return node.items.map(valueOf);
  if (node.entries.some(({ placeholder }) => placeholder)) return UNKNOWN;
  return new Map(node.entries.map(({ key, value }) => [key, valueOf(value)]));
}

/** Undefined for text that is not JSON. */
export function parseValue(json: string): StoredValue | undefined {
  try {
    return JSON.parse(json, (_, value: unknown) =>
      typeof value === 'object' && value !== null && !Array.isArray(value) ? new Map(Object.entries(value)) : value,
    ) as StoredValue;
  } catch {
    return undefined;
  }
}

export function valueAt(value: StoredValue | undefined, ...steps: Steps): StoredValue | undefined {
  for (const step of steps) {
    if (value === UNKNOWN) return value;
    if (isMap(value)) value = value.get(String(step));
    else value = isList(value) ? value[Number(step)] : undefined;
  }
  return value;
}

/** A copy with `inner` at `keys`, or without that key if it is undefined. */
export function withValueAt(
  value: StoredValue,
  [key, ...rest]: readonly string[],
  inner: StoredValue | undefined,
): StoredValue {
  if (key === undefined || !isMap(value)) return value;
  const copy = new Map(value);
  const next = rest.length > 0 ? withValueAt(value.get(key) ?? new Map(), rest, inner) : inner;
  if (next === undefined) copy.delete(key);
  else copy.set(key, next);
  return copy;
}

export interface Difference {
  readonly steps: Steps;
  /** Undefined where it is unset. */
  readonly was: StoredValue | undefined;
  readonly now: StoredValue | undefined;
}

/** The innermost places at which two values differ. Lists of different lengths differ as a whole. */
export function differences(
  was: StoredValue | undefined,
  now: StoredValue | undefined,
  steps: Steps = [],
): Difference[] {
  if (was === now || was === UNKNOWN || now === UNKNOWN) return [];
  if (was instanceof SecretValue || now instanceof SecretValue)
    return differences(realOf(was), realOf(now)).length > 0 ? [{ steps, was, now }] : [];
  if (was instanceof Quantity && now instanceof Quantity && was.compare(now) === 0) return [];
  if (isMap(was) && isMap(now)) {
    const keys = new Set([...now.keys(), ...was.keys()]);
    return [...keys].flatMap((key) => differences(was.get(key), now.get(key), [...steps, key]));
  }
  if (isList(was) && isList(now) && was.length === now.length)
    return now.flatMap((item, index) => differences(was[index], item, [...steps, index]));
  return [{ steps, was, now }];
}

/** In YAML's flow style. */
export function valueText(value: StoredValue): string {
  if (value === UNKNOWN) return '…';
  if (value instanceof SecretValue) return SECRET_TEXT;
  if (value instanceof Quantity) return value.text;
  if (isList(value)) return `[${value.map(valueText).join(', ')}]`;
  if (isMap(value)) return `{${Array.from(value, ([key, inner]) => `${key}: ${valueText(inner)}`).join(', ')}}`;
  return String(value);
}
