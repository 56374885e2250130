// The objects under each value of one IndexKey. A changed index shares all that it can with the one before.
import { KIND_INFO } from '../catalog/kinds';
import type { KubeObject } from '../model/objects';
import { Bucket } from './bucket';
import type { IndexKey } from './object-lookup';

/** Changed buckets are kept apart until there are this many, so that an edit does not copy the whole index. */
const MAX_CHANGED_BUCKETS = 256;

/** Whether other objects can mean this one. Another group's kind of the same name is not ours. */
function canBeMeant({ role, kind, patch }: KubeObject): boolean {
  if (role === 'foreign') return !patch && (KIND_INFO.get(kind)?.role ?? 'evidence') === 'evidence';
  return !patch && (role === 'storage' || role === 'workload');
}

export function valuesOf(key: IndexKey, object: KubeObject): readonly string[] {
  if (!key.kinds.includes(object.kind) || !canBeMeant(object)) return [];
  const values = key.valuesOf(object, object.namespace ?? '');
  return values.length > 1 ? [...new Set(values)] : values;
}

export class KeyIndex {
  constructor(
    private readonly key: IndexKey,
    private readonly settled: ReadonlyMap<string, Bucket> = new Map(),
    private readonly changed: ReadonlyMap<string, Bucket> = new Map(),
  ) {}

  get(value: string): Bucket {
    return this.changed.get(value) ?? this.settled.get(value) ?? Bucket.EMPTY;
  }

  with(removed: readonly KubeObject[], added: Iterable<KubeObject>): KeyIndex {
    const additions = new Map<string, KubeObject[]>();
    for (const object of removed) for (const value of valuesOf(this.key, object)) additions.set(value, []);
    const gone = additions.size > 0 ? new Set(removed) : undefined;
    for (const object of added) {
      for (const value of valuesOf(this.key, object)) {
        const others = additions.get(value);
        if (others) others.push(object);
        else additions.set(value, [object]);
      }
    }
    if (additions.size === 0) return this;

    const changed = new Map(this.changed);
    for (const [value, objects] of additions) changed.set(value, this.get(value).with(gone, objects));
    if (changed.size <= MAX_CHANGED_BUCKETS) return new KeyIndex(this.key, this.settled, changed);
    const settled = new Map(this.settled);
    for (const [value, bucket] of changed) {
      if (bucket === Bucket.EMPTY) settled.delete(value);
      else settled.set(value, bucket);
    }
    return new KeyIndex(this.key, settled);
  }
}
