import type { KubeObject } from '../../manifest/objects';
import { isSketch } from '../../workspace/binding/terms';
import type { IndexKey, Neighbours } from '../../workspace/neighbours';

// A conflict is shown by its first few parties, so that thousands of them cost no more than a handful.
const SHOWN = 5;

/** Its text is all there is to it: no template or patch has a say. */
export function isDefinite(object: KubeObject, neighbours: Neighbours): boolean {
  return object.name !== undefined && !isSketch(object) && !neighbours.isPatched(object);
}

/** A few other objects that share a value with this one and are applied along with it. One of the same name is only another version of it. */
export function rivalsOf(object: KubeObject, key: IndexKey, value: string, neighbours: Neighbours): KubeObject[] {
  const sharing = neighbours.together(key, value);
  if (sharing.length < 2 || !isDefinite(object, neighbours)) return [];
  const namespaces = (other: KubeObject): string[] => [object, other].map((one) => neighbours.namespaceOf(one));
  const isSame = (other: KubeObject): boolean => other.name === object.name && (namespaces(other).includes('') || new Set(namespaces(other)).size === 1);
  const isUnambiguous = (other: KubeObject): boolean => neighbours.candidates(other.kind, other.name, other.namespace).length < 2;
  return sharing.slice(0, SHOWN + 1).filter((other) => !isSame(other) && isDefinite(other, neighbours) && isUnambiguous(other)).slice(0, SHOWN);
}
