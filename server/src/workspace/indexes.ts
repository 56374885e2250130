// The indexes of one snapshot. Each is made when it is first asked for, and then kept current in later snapshots.
import type { KubeObject } from '../model/objects';
import { finish, type Work } from '../text/work';
import type { Bucket } from './bucket';
import { byKind, KeyIndex, ofKinds } from './key-index';
import type { IndexKey } from './object-lookup';

interface Snapshot {
  objects(): Iterable<KubeObject>;
}

export class Indexes {
  private knownByKind: ReadonlyMap<string, readonly KubeObject[]> | undefined;

  constructor(private readonly byKey = new Map<IndexKey, KeyIndex>()) {}

  *with(removed: readonly KubeObject[], added: readonly KubeObject[]): Work<Indexes> {
    const went = yield* byKind(removed);
    const came = yield* byKind(added);
    const byKey = new Map<IndexKey, KeyIndex>();
    for (const [key, index] of this.byKey) {
      const isTouched = key.kinds.some((kind) => went.has(kind) || came.has(kind));
      byKey.set(key, isTouched ? yield* index.with(ofKinds(key, went), ofKinds(key, came)) : index);
    }
    return new Indexes(byKey);
  }

  *making(keys: readonly IndexKey[], snapshot: Snapshot): Work {
    for (const key of keys) {
      if (this.byKey.has(key)) continue;
      const objects = (this.knownByKind ??= yield* byKind(snapshot.objects()));
      const index = yield* new KeyIndex(key).with([], ofKinds(key, objects));
      // A request may have needed it meanwhile, and its answers are noted by that one's buckets.
      if (!this.byKey.has(key)) this.byKey.set(key, index);
    }
  }

  bucket(key: IndexKey, value: string, snapshot: Snapshot): Bucket {
    if (!this.byKey.has(key)) finish(this.making([key], snapshot));
    return (this.byKey.get(key) as KeyIndex).get(value);
  }
}
