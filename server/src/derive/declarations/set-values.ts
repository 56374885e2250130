// Values in the form of Helm's `--set`, such as `persistence.size=5Gi`.
import type { Field } from '../../model/field';
import type { Node } from '../../syntax/nodes';
import type { WrittenRelease } from '../helm/built-release';
import type { ValueSteps } from '../helm/exchange';
import { compose, entriesOf, fieldOf, isKnown, merged, readAs, type Draft } from './compose';
import { keysOf } from './paths';

function typedAsHelmDoes(value: Field): Field {
  const text = value.string ?? '';
  if (/^(?:true|false)$/.test(text)) return readAs(value, text === 'true');
  return /^(?:0|[1-9]\d*)$/.test(text) ? readAs(value, Number(text)) : value;
}

/** A key with any list indexes after it, such as `hosts[0]`. Indexes above 999 are not followed. */
const INDEXED_KEY = /^([^[\]]+)((?:\[\d{1,3}\])*)$/;

function stepsOf(path: string): ValueSteps | undefined {
  const steps: (string | number)[] = [];
  for (const part of keysOf(path)) {
    const [, key, indexes = ''] = INDEXED_KEY.exec(part) ?? [];
    if (key === undefined) return undefined;
    steps.push(key, ...(indexes.match(/\d+/g) ?? []).map(Number));
  }
  return steps;
}

/** Layers are merged key by key, but a list is replaced whole, so its other items are taken from `under`. */
function draftAt([step, ...rest]: ValueSteps, value: Field, under: Field, isInList = false): Draft {
  if (step === undefined) return value;
  if (typeof step === 'string')
    return { ...(isInList && entriesOf(under)), [step]: draftAt(rest, value, under.get(step), isInList) };
  const items: Draft[] = [...under.items];
  items[step] = draftAt(rest, value, under.item(step), true);
  return Array.from(items, (item) => item ?? null);
}

/** One value at a path in Helm's `--set` form, as a layer over the values `under` it. */
export function valueAt(
  path: string | undefined,
  value: Field,
  under: WrittenRelease['layers'],
  isText = false,
): Node | undefined {
  const steps = path && isKnown(path) ? stepsOf(path) : undefined;
  const below = fieldOf(path?.includes('[') ? under.reduce(merged, undefined) : undefined);
  return steps && compose(draftAt(steps, isText ? value : typedAsHelmDoes(value), below), value.span);
}
