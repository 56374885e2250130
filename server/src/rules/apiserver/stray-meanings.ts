// Signs that an unknown key is a real setting, under the wrong name or in the wrong place.
import { driverFor, lookUp, workingDriverName } from '../../catalog/drivers';
import { RESERVED_PREFIX } from '../../catalog/reserved-parameters';
import { KINDS } from '../../catalog/structure';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';

const onlyOne = <T>(items: readonly T[]): T | undefined => (items.length === 1 ? items[0] : undefined);

/** The one key whose name holds the stray's, or ends it, as reclaimPolicy ends persistentVolumeReclaimPolicy. */
export function keyWithinName({ name }: Field, keys: readonly string[]): string | undefined {
  const written = name.toLowerCase();
  const isAlike = (key: string): boolean =>
    (written.length >= 4 && key.toLowerCase().includes(written)) ||
    (/[A-Z]/.test(key) && written.endsWith(key.toLowerCase()));
  return onlyOne(keys.filter(isAlike));
}

/** The one key beside the stray that takes its value, as deletionPolicy takes Retain. */
export function keyForValue({ parent, string }: Field, keys: readonly string[]): string | undefined {
  const takesValue = (key: string): boolean =>
    parent?.get(key).spec?.values?.some(({ value }) => value === string) === true;
  return onlyOne(keys.filter(takesValue));
}

function knownFieldAbove({ parent, keySpan }: Field): Field | undefined {
  const known = parent?.shape?.kind === 'object' ? [...parent.shape.type.fields.keys()] : [];
  return known
    .flatMap((key) => parent?.get(key) ?? [])
    .filter((field) => field.entry && field.keySpan.start < keySpan.start)
    .sort((a, b) => a.keySpan.start - b.keySpan.start)
    .at(-1);
}

/** The map of free keys that the stray has slipped out of: the empty one just above it, or a class's parameters. */
export function mapMeant({ root, kind }: KubeObject, stray: Field): Field | undefined {
  if (stray.node?.type !== 'scalar') return undefined;
  const above = knownFieldAbove(stray);
  if (above?.shape?.kind === 'map' && above.absent) return above;
  if (kind !== 'StorageClass' || stray.parent?.path) return undefined;
  const facts = driverFor(workingDriverName(root.get('provisioner').string))?.StorageClass;
  const isParameter = stray.name.startsWith(RESERVED_PREFIX) || (facts && lookUp(facts.parameters, stray.name));
  return isParameter ? root.get('parameters') : undefined;
}

/** The other kinds that have a field of this name, at their top level or in their spec. */
export function kindsWithField({ kind }: KubeObject, { name }: Field): string[] {
  return [...KINDS.values()].flatMap((other) => {
    const spec = other.type.fields.get('spec')?.shape;
    const hasIt = other.type.fields.has(name) || (spec?.kind === 'object' && spec.type.fields.has(name));
    return hasIt && other.name !== kind && !other.name.endsWith('List') ? other.name : [];
  });
}

/** A label's or an annotation's key, a size, or a policy. */
export const looksLikeSetting = ({ name, string = '' }: Field): boolean =>
  name.includes('/') || /^\d+[KMGTP]i?B?$|^Retain$/i.test(string);
