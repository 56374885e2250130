import { isReliable } from '../../model/certainty';
import type { KubeObject } from '../../model/objects';
import { listed } from '../../text/wording';
import type { IndexKey, ObjectLookup } from '../../workspace/object-lookup';

// A conflict is shown by its first few parties, so that thousands of them cost no more than a handful.
const MAX_SHOWN = 5;

/** Its text is all there is to it: no template or patch has a say. */
export function isFullyKnown(object: KubeObject): boolean {
  return object.name !== undefined && isReliable(object);
}

/** A few other objects that share a value with this one and are applied along with it. One of the same name is only another version of it. */
export function conflictingObjects(
  object: KubeObject,
  key: IndexKey,
  value: string,
  lookup: ObjectLookup,
): KubeObject[] {
  const sharing = lookup.findAppliedWith(key, value);
  if (sharing.length < 2 || !isFullyKnown(object)) return [];
  const namespaces = (other: KubeObject): string[] => [object, other].map((one) => lookup.namespaceOf(one));
  const isSame = (other: KubeObject): boolean =>
    other.name === object.name && (namespaces(other).includes('') || new Set(namespaces(other)).size === 1);
  const isUnambiguous = (other: KubeObject): boolean =>
    lookup.findByName(other.kind, other.name, other.namespace).length < 2;
  return sharing
    .slice(0, MAX_SHOWN + 2)
    .filter((other) => !isSame(other) && isFullyKnown(other) && isUnambiguous(other))
    .slice(0, MAX_SHOWN + 1);
}

/** The names of conflicting objects for a message, which says so if there are more. */
export function namesInConflict(names: readonly string[]): string {
  return listed(names.length > MAX_SHOWN ? [...names.slice(0, MAX_SHOWN), 'others'] : names, 'and');
}
