// What a dump holds, and what follows from its not holding something.
import { isLive, type KubeObject } from '../model/objects';
import { nearest } from '../text/spelling';
import { everyOf, keyPerKind, type IndexKey, type ObjectLookup } from '../workspace/object-lookup';
import { isCutOff } from './fields';

// Enough to name, and few enough that one crowded claim or volume does not make a dump quadratic.
export const MAX_RELATED = 20;
// Among many names, one is bound to be close by chance.
const MAX_SPELLING_CANDIDATES = 200;

const uidOf = ({ root }: KubeObject): string | undefined => root.at('metadata.uid').string;
const versionOf = ({ root }: KubeObject): number => Number(root.at('metadata.resourceVersion').string ?? NaN);

/** Two dumps in a row can hold one object twice. The newer copy counts, unless it is cut off. */
export function findCurrent(
  lookup: ObjectLookup,
  kind: string,
  name: string | undefined,
  namespace?: string,
): KubeObject | undefined {
  const all = lookup.findByName(kind, name, namespace);
  const copies = all.length <= MAX_RELATED && !all.every(isCutOff) ? all.filter((copy) => !isCutOff(copy)) : all;
  const [first] = copies;
  if (!first || copies.length === 1) return first;
  const isCopy = (other: KubeObject): boolean => uidOf(other) === uidOf(first) && versionOf(other) >= 0;
  if (copies.length > MAX_RELATED || !uidOf(first) || !copies.every(isCopy)) return undefined;
  return copies.reduce((newest, other) => (versionOf(other) >= versionOf(newest) ? other : newest));
}

export function isSuperseded(object: KubeObject, lookup: ObjectLookup): boolean {
  const current = isLive(object) ? findCurrent(lookup, object.kind, object.name, object.namespace) : undefined;
  if (!current || current === object) return false;
  return isCutOff(object) || (versionOf(current) >= 0 && uidOf(current) === uidOf(object));
}

/** The objects of a kind that were dumped from a cluster. None if the dump left that kind out. */
export function dumped(lookup: ObjectLookup, kind: string): readonly KubeObject[] {
  const objects = lookup.findNearest(everyOf(kind), '');
  return objects[0] && isLive(objects[0]) ? objects : [];
}

const isListItem = ({ chunk, root }: KubeObject): boolean => chunk.context.isItem === true || chunk.root !== root.node;

/** Listed objects by their namespace, and all of them under the empty value. */
const listedOf = keyPerKind((object) =>
  isLive(object) && isListItem(object) ? ['', ...(object.namespace ? [object.namespace] : [])] : [],
);

/**
 * Whether the dump has all objects of a kind, in `namespace` if one is given. kubectl prints a List for a whole kind,
 * and a bare object for one that was asked for by name, which says nothing of the others.
 */
export function isListed(lookup: ObjectLookup, kind: string, namespace?: string): boolean {
  const all = lookup.findNearest(listedOf(kind), '');
  const last = all.at(-1);
  if (!last || isCutOff(last)) return false;
  const hasSeveralNamespaces = all[0]?.namespace !== last.namespace;
  return !namespace || hasSeveralNamespaces || lookup.findNearest(listedOf(kind), namespace).length > 0;
}

/** The dump lists this kind, and has none of this name. */
export const isMissing = (lookup: ObjectLookup, kind: string, name: string | undefined, namespace?: string): boolean =>
  Boolean(name) && lookup.findByName(kind, name, namespace).length === 0 && isListed(lookup, kind, namespace);

/** The first objects with this value in each file that can belong to the dump. */
export function findAcross(lookup: ObjectLookup, key: IndexKey, value: string, limit = MAX_RELATED): KubeObject[] {
  const near = [...lookup.findByDistance(key, value)].filter(({ distance }) => distance !== 'far');
  return [...new Set(near.flatMap(({ objects }) => objects.slice(0, limit)))];
}

/** The name of a known object that `name` likely misspells. */
export function nameMeant(
  lookup: ObjectLookup,
  kind: string,
  name: string | undefined,
  namespace?: string,
): string | undefined {
  const known = lookup.findNearest(everyOf(kind), '');
  if (!name || name.length > 253 || known.length > MAX_SPELLING_CANDIDATES) return undefined;
  // data-1 beside data-2 is a sibling, not a slip.
  const stem = (text: string): string => text.replace(/-\d+$/, '');
  const names = known.flatMap((other) =>
    other.name && other.namespace === namespace && stem(other.name) !== stem(name) ? other.name : [],
  );
  return nearest(name, names);
}
