// A key that the schema does not have: what its author meant by it.
import { existsIn, type Release } from '../../catalog/releases';
import { nearest } from '../../text/spelling';
import type { ObjectType } from '../../catalog/structure';
import { moveEntry, removeEntry, replaceKey, unwrapEntry } from '../../model/edits';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { Fix, FindingInput, Rule } from '../rule';
import { listed, quoted } from '../../text/wording';
import { keyForValue, keyWithinName, kindsWithField, looksLikeSetting, mapMeant } from './stray-meanings';

export const unknownField: Rule = {
  code: 'unknown-field',
  severity: 'error',
  summary: 'The kind has no such field in this place.',
  description:
    'kubectl validates strictly and refuses the object. Usually the key is misspelt or indented wrongly, and the message says which.',
};

function keysIn(type: ObjectType, release: Release): string[] {
  return [...type.fields.values()].filter((spec) => existsIn(spec, release)).map(({ name }) => name);
}

/** The places of an object, nearest the root first, where a key of this name is allowed and unset. */
function homesOf(stray: Field, root: Field, release: Release): Field[] {
  const fits = ({ shape }: Field): boolean =>
    !stray.present || (stray.node?.type === 'map') === (shape?.kind === 'object' || shape?.kind === 'map');
  // Under a claim's spec, a capacity is a request that was copied from a volume.
  const mayBeStatus = stray.parent === root || (stray.parent?.name === 'spec' && stray.name !== 'capacity');
  const homes: Field[] = [];
  const queue = [{ place: root, unwritten: 0 }];
  for (const { place, unwritten } of queue) {
    const { shape } = place;
    const takesKey =
      shape?.kind === 'object'
        ? shape.type.fields.has(stray.name)
        : stray.name === 'storage' && place.spec?.required === true && shape?.kind === 'map';
    const home = place.get(stray.name);
    if (takesKey && !home.node && fits(home) && (!home.spec || existsIn(home.spec, release))) homes.push(home);
    if (shape?.kind === 'list') queue.push(...place.items.slice(0, 1).map((item) => ({ place: item, unwritten })));
    if (shape?.kind !== 'object') continue;
    for (const spec of shape.type.fields.values()) {
      const child = place.get(spec.name);
      // Only what the object must have anyway is worth writing for the sake of a stray key.
      const isImplied =
        spec.required ||
        spec.name === 'metadata' ||
        spec.name === 'spec' ||
        (spec.name === 'status' && unwritten === 0 && mayBeStatus);
      if (child.node || isImplied) queue.push({ place: child, unwritten: unwritten + Number(!child.node) });
    }
  }
  const sharedPrefix = (home: Field): number =>
    stray.path.split('.').findIndex((part, index) => part !== home.path.split('.')[index]);
  return homes.sort((a, b) => sharedPrefix(b) - sharedPrefix(a));
}

const whereIs = ({ path }: Field): string => (path ? `under ${path}` : 'at the top level');

function moving({ chunk }: KubeObject, stray: Field, target: Field, opening: string, key = stray.name): FindingInput {
  const where = whereIs(target) + (key === stray.name ? '' : `, as ${key}`);
  return {
    at: stray,
    on: 'key',
    message: `${opening} It belongs ${where}.`,
    explainsMissingPath: target.get(key).path,
    fixes: () => [
      {
        title: `Move ${stray.name} ${where.replace(/^at/, 'to')}`,
        edits: moveEntry(chunk, stray, target, key),
        preferred: true,
      },
    ],
  };
}

/** The unset field, in the nearest map around this one, whose name the entry nearly has. */
function misspeltHomeOf(entry: Field, release: Release): Field | undefined {
  for (let outer = entry.parent?.parent; outer; outer = outer.parent) {
    const place = outer;
    const keys = place.shape?.kind === 'object' ? keysIn(place.shape.type, release) : [];
    const unset = keys.filter((key) => !place.get(key).node);
    const meant = nearest(entry.name, unset) ?? keyWithinName(entry, unset);
    if (meant) return place.get(meant);
  }
  return undefined;
}

/** For a value that does not fit a map of free keys, such as `requests`: whether it is a field that is indented too far. */
export function describeOverindented(object: KubeObject, entry: Field, release: Release): FindingInput | undefined {
  const map = entry.parent;
  if (map?.shape?.kind !== 'map' || entry.name === 'storage') return undefined;
  const isAround = ({ parent }: Field): boolean => parent !== undefined && map.path.startsWith(parent.path);
  // A map of strings takes any key, so only in a map of sizes is a near miss a sign of a mistake.
  const home =
    homesOf(entry, object.root, release).find(isAround) ??
    (entry.shape?.kind === 'quantity' ? misspeltHomeOf(entry, release) : undefined);
  // Any word is a fair label or parameter, so one that only lacks its quotes is left where it is.
  const lacksQuotes =
    entry.shape?.kind === 'string' && entry.node?.type === 'scalar' && home?.shape?.kind !== 'boolean';
  if (!home?.parent || lacksQuotes) return undefined;
  return moving(
    object,
    entry,
    home.parent,
    `${entry.name} is indented too far, so it is read as a key of ${map.path}.`,
    home.name,
  );
}

export function describeStrayKey(object: KubeObject, stray: Field, release: Release): FindingInput {
  const { chunk, root } = object;
  const parent = stray.parent ?? root;
  const keys = parent.shape?.kind === 'object' ? keysIn(parent.shape.type, release) : [];
  const unset = keys.filter((key) => !parent.get(key).node);
  const opening = `${parent.path || object.kind} has no field ${quoted(stray.name)}.`;
  const finding = (advice: string, explainsMissingPath: string, fixes: () => Fix[]): FindingInput => ({
    at: stray,
    on: 'key',
    message: `${opening} ${advice}`,
    explainsMissingPath,
    fixes,
  });

  const [home] = homesOf(stray, root, release);
  const spelt = nearest(stray.name, unset);
  const differsInCase = spelt?.toLowerCase() === stray.name.toLowerCase();
  if (home?.parent && !differsInCase) return moving(object, stray, home.parent, opening);

  const inner = stray.entries.filter(({ name }) => nearest(name, keys));
  const map = spelt ? undefined : mapMeant(object, stray);
  if (map) return moving(object, stray, map, opening);
  const meant = spelt ?? (inner.length > 0 ? undefined : (keyWithinName(stray, unset) ?? keyForValue(stray, unset)));
  if (meant) {
    return finding(`Did you mean ${meant}?`, parent.get(meant).path, () => [
      { title: `Change to ${meant}`, edits: replaceKey(chunk, stray, meant), safe: differsInCase, preferred: true },
    ]);
  }
  if (inner.length > 0) {
    return finding(`Its keys belong one level up, ${whereIs(parent)}.`, parent.path, () => [
      { title: `Move the keys of ${stray.name} up`, edits: unwrapEntry(chunk, stray), preferred: true },
    ]);
  }
  const kinds = kindsWithField(object, stray);
  const ownFields =
    keys.length <= 12 ? `Its fields are ${listed(keys, 'and')}.` : 'Check its spelling and indentation.';
  const advice = kinds.length > 0 && kinds.length <= 3 ? `It is a field of ${listed(kinds, 'and')}.` : ownFields;
  // A block of settings, another kind's field, or a second spelling of a field was meant to have an effect.
  const isMeant =
    stray.children.length > 0 ||
    kinds.length > 0 ||
    looksLikeSetting(stray) ||
    (nearest(stray.name, keys) ?? keyWithinName(stray, keys) ?? keyForValue(stray, keys)) !== undefined;
  return finding(advice, parent.path, () =>
    isMeant ? [] : [{ title: `Remove ${quoted(stray.name)}`, edits: removeEntry(chunk, stray) }],
  );
}
