// The objects that share one value of one index, ready to be narrowed down to a scope.
import type { KubeObject } from '../model/objects';
import { cached } from '../text/cached';
import { addTo } from '../text/lists';
import type { Place } from './place';
import { labelsOf, type Scope } from './scopes';

/** Up to this size a bucket is simply scanned. Most hold one object. */
const MAX_SCANNED = 8;

export interface Places {
  placeOf(object: KubeObject): Place;
  offsetOf(object: KubeObject): number;
}

const labelsOfPlace = cached(labelsOf);

const compareText = (a = '', b = ''): number => Number(a > b) - Number(a < b);

function sorted(objects: KubeObject[], places: Places): KubeObject[] {
  return objects.sort(
    (a, b) =>
      compareText(a.name, b.name) ||
      compareText(a.namespace, b.namespace) ||
      compareText(a.chunk.uri, b.chunk.uri) ||
      compareText(a.build?.id, b.build?.id) ||
      places.offsetOf(a) - places.offsetOf(b),
  );
}

function without(members: readonly KubeObject[], removed: ReadonlySet<KubeObject>): readonly KubeObject[] {
  if (removed.size !== 1) return removed.size > 0 ? members.filter((member) => !removed.has(member)) : members;
  const at = members.indexOf(removed.values().next().value as KubeObject);
  return at < 0 ? members : members.toSpliced(at, 1);
}

/** Its members never change, and nor do their places: an object that moves is taken out and put in again. */
export class Bucket {
  private static count = 0;
  static readonly EMPTY = new Bucket([]);

  /** Stands for the bucket where keeping it would keep its objects alive. */
  readonly version = Bucket.count++;
  private byLabel: Map<string, KubeObject[]> | undefined;
  private byScope: Map<string, readonly KubeObject[]> | undefined;

  private constructor(private readonly members: readonly KubeObject[]) {}

  get size(): number {
    return this.members.length;
  }

  with(removed: ReadonlySet<KubeObject>, added: readonly KubeObject[]): Bucket {
    const members = without(this.members, removed).concat(added);
    return members.length > 0 ? new Bucket(members) : Bucket.EMPTY;
  }

  /** In an order that does not depend on the order of edits. A long result is the same array each time. */
  select(scope: Scope, places: Places): readonly KubeObject[] {
    const { members } = this;
    if (members.length === 0) return members;
    const inScope = (candidates: readonly KubeObject[]): KubeObject[] =>
      sorted(
        candidates.filter((member) => scope.holds(places.placeOf(member))),
        places,
      );
    if (members.length <= MAX_SCANNED) return inScope(members);
    const byScope = (this.byScope ??= new Map<string, readonly KubeObject[]>());
    const known = byScope.get(scope.id);
    if (known) return known;
    const candidates = scope.labels?.flatMap((label) => this.labelled(places).get(label) ?? []) ?? members;
    const found = inScope(candidates);
    if (candidates.length > MAX_SCANNED) byScope.set(scope.id, found);
    return found;
  }

  private labelled(places: Places): ReadonlyMap<string, readonly KubeObject[]> {
    if (this.byLabel) return this.byLabel;
    const byLabel = (this.byLabel = new Map<string, KubeObject[]>());
    for (const member of this.members)
      for (const label of labelsOfPlace(places.placeOf(member))) addTo(byLabel, label, member);
    return byLabel;
  }
}
