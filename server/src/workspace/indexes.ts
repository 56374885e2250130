// The indexes of one snapshot. Each is made when it is first asked for, and then kept current in later snapshots.
import type { KubeObject } from '../model/objects';
import type { Bucket } from './bucket';
import { byKind, KeyIndex, ofKinds } from './key-index';
import type { IndexKey } from './object-lookup';

interface Snapshot {
  objects(): Iterable<KubeObject>;
}

export class Indexes {
  private knownByKind: ReadonlyMap<string, readonly KubeObject[]> | undefined;

  constructor(private readonly byKey = new Map<IndexKey, KeyIndex>()) {}

  with(removed: readonly KubeObject[], added: readonly KubeObject[]): Indexes {
    const went = byKind(removed);
    const came = byKind(added);
    const byKey = new Map<IndexKey, KeyIndex>();
    for (const [key, index] of this.byKey) {
      const isTouched = key.kinds.some((kind) => went.has(kind) || came.has(kind));
      byKey.set(key, isTouched ? index.with(ofKinds(key, went), ofKinds(key, came)) : index);
    }
    return new Indexes(byKey);
  }

  bucket(key: IndexKey, value: string, snapshot: Snapshot): Bucket {
    let index = this.byKey.get(key);
    if (!index) {
      this.knownByKind ??= byKind(snapshot.objects());
      index = new KeyIndex(key).with([], ofKinds(key, this.knownByKind));
      this.byKey.set(key, index);
    }
    return index.get(value);
  }
}
