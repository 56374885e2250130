// The objects under each value of one IndexKey. A changed index shares all that it can with the one before.
import { KIND_INFO } from '../catalog/kinds';
import { isPatch } from '../model/certainty';
import type { KubeObject } from '../model/objects';
import { addTo } from '../text/lists';
import { SharedMap } from '../text/shared-map';
import { Bucket } from './bucket';
import type { IndexKey } from './object-lookup';

/** Whether other objects can mean this one. Another group's kind of the same name is not ours. */
function canBeMeant(object: KubeObject): boolean {
  const { role, kind } = object;
  if (isPatch(object)) return false;
  if (role === 'foreign') return (KIND_INFO.get(kind)?.role ?? 'evidence') === 'evidence';
  return role === 'storage' || role === 'workload';
}

const NO_VALUES: readonly string[] = [];

export function valuesOf(key: IndexKey, object: KubeObject): readonly string[] {
  if (!key.kinds.includes(object.kind) || !canBeMeant(object)) return NO_VALUES;
  const values = key.valuesOf(object, object.namespace ?? '');
  return values.length > 1 ? [...new Set(values)] : values;
}

export function byKind(objects: Iterable<KubeObject>): ReadonlyMap<string, readonly KubeObject[]> {
  const kinds = new Map<string, KubeObject[]>();
  for (const object of objects) addTo(kinds, object.kind, object);
  return kinds;
}

/** Those of `byKind` that a key may have values for. */
export const ofKinds = ({ kinds }: IndexKey, objects: ReadonlyMap<string, readonly KubeObject[]>): KubeObject[] =>
  ([] as KubeObject[]).concat(...kinds.map((kind) => objects.get(kind) ?? []));

export class KeyIndex {
  constructor(
    private readonly key: IndexKey,
    private readonly buckets = new SharedMap<Bucket>(),
  ) {}

  get(value: string): Bucket {
    return this.buckets.get(value) ?? Bucket.EMPTY;
  }

  with(removed: readonly KubeObject[], added: Iterable<KubeObject>): KeyIndex {
    const { key } = this;
    const gone = new Set<KubeObject>();
    const additions = new Map<string, KubeObject[]>();
    for (const object of removed) {
      gone.add(object);
      for (const value of valuesOf(key, object)) additions.set(value, []);
    }
    for (const object of added) valuesOf(key, object).forEach((value) => addTo(additions, value, object));
    if (additions.size === 0) return this;

    const changes = new Map<string, Bucket | undefined>();
    for (const [value, objects] of additions) {
      const bucket = this.get(value).with(gone, objects);
      changes.set(value, bucket === Bucket.EMPTY ? undefined : bucket);
    }
    return new KeyIndex(key, this.buckets.with(changes));
  }
}
