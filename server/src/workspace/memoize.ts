// Keeps a result for as long as its object, and the objects that it asked for, stay the same: across snapshots, too.
import type { KubeObject } from '../model/objects';
import { Lookup, type Read } from './lookup';
import type { ObjectLookup } from './object-lookup';
import type { Place } from './place';
import type { Workspace } from './workspace';

export interface Memo<T> {
  readonly value: T;
  readonly reads: readonly Read[];
}

interface Kept<T> extends Memo<T> {
  readonly place: Place;
  checkedIn: number;
}

export function memoize<T>(
  compute: (object: KubeObject, lookup: ObjectLookup) => T,
): (workspace: Workspace, object: KubeObject) => Memo<T> {
  const kept = new WeakMap<KubeObject, Kept<T>>();
  return (workspace, object) => {
    const known = kept.get(object);
    if (known?.checkedIn === workspace.version) return known;
    const applied = workspace.applied(object);
    const place = workspace.placeOf(applied);
    if (
      applied === object &&
      known?.place === place &&
      known.reads.every(({ key, value, version }) => workspace.bucket(key, value).version === version)
    ) {
      known.checkedIn = workspace.version;
      return known;
    }
    const reads: Read[] = [];
    const value = compute(object, new Lookup(workspace, place, reads));
    const memo = { value, place, reads, checkedIn: workspace.version };
    kept.set(object, memo);
    return memo;
  };
}
