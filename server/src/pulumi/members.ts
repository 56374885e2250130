// Reading and extending a resource's inputs.
import { EVERY_ITEM } from '../catalog/kinds';
import type { Member, Value } from './model';

/** The value at a path of keys. */
export function valueAt(members: readonly Member[], path: readonly string[]): Value | undefined {
  const value = members.find(({ key }) => key === path[0])?.value;
  if (path.length === 1) return value;
  return value && value.kind !== 'scalar' ? valueAt(value.members, path.slice(1)) : undefined;
}

export function textAt(members: readonly Member[], path: string): string | undefined {
  const value = valueAt(members, path.split('.'));
  return value?.kind === 'scalar' && value.value !== '' ? String(value.value) : undefined;
}

/** The values that a path leads to, where a step may stand for every item of a list. */
export function valuesAt(members: readonly Member[], [step, ...rest]: readonly string[]): Value[] {
  return members
    .filter(({ key }) => step === EVERY_ITEM || key === step)
    .flatMap(({ value }) => {
      if (rest.length === 0) return [value];
      return value.kind === 'scalar' ? [] : valuesAt(value.members, rest);
    });
}

/** Sets a value, and adds the maps on the way to it. */
export function withValue(members: readonly Member[], [key = '', ...rest]: readonly string[], value: Value): Member[] {
  const added: Member = { key, value: { kind: 'map', element: 'any', members: [] } };
  return [...members, ...(members.some((member) => member.key === key) ? [] : [added])].map((member) => {
    const old = member.value;
    if (member.key !== key) return member;
    if (rest.length === 0) return { ...member, value };
    return old.kind === 'scalar'
      ? member
      : { ...member, value: { ...old, members: withValue(old.members, rest, value) } };
  });
}

/** The same, but a value that is there already stays, unless it is `""`. */
export function withDefault(members: readonly Member[], path: readonly string[], value: Value): readonly Member[] {
  const old = valueAt(members, path);
  const isUnset = old === undefined || (old.kind === 'scalar' && old.value === '');
  return isUnset ? withValue(members, path, value) : members;
}
