// The objects under each value of one IndexKey, ready to be narrowed down to a scope.
import type { KubeObject } from '../manifest/objects';
import { isNeighbour, type IndexedFile } from './indexed-file';
import type { IndexKey } from './neighbours';
import { labelsOf, type Scope } from './scopes';

/** Up to this size a bucket is simply scanned. Most hold one object. */
const SMALL = 8;
const NONE: readonly KubeObject[] = [];

interface Bucket {
  /** Changes whenever the members do, and is never used again. */
  version: number;
  members: KubeObject[] | Set<KubeObject>;
  byLabel?: Map<string, Set<KubeObject>>;
  byScope?: Map<string, readonly KubeObject[]>;
}

const compareText = (a = '', b = ''): number => Number(a > b) - Number(a < b);

export class KeyIndex {
  private readonly buckets = new Map<string, Bucket>();
  /** The buckets with a `byLabel` or a `byScope`. */
  private readonly narrowed = new Set<Bucket>();
  private changes = 0;

  constructor(
    private readonly key: IndexKey,
    private readonly fileOf: (object: KubeObject) => IndexedFile,
  ) {}

  private valuesOf(object: KubeObject, file: IndexedFile): readonly string[] {
    if (!this.key.kinds.includes(object.kind) || !isNeighbour(object)) return [];
    const values = this.key.valuesOf(object, file.namespaceOf(object));
    return values.length > 1 ? [...new Set(values)] : values;
  }

  add(object: KubeObject, file: IndexedFile): void {
    for (const value of this.valuesOf(object, file)) {
      const bucket = this.buckets.get(value);
      if (!bucket) {
        this.buckets.set(value, { version: ++this.changes, members: [object] });
        continue;
      }
      const { members } = bucket;
      if (members instanceof Set) members.add(object);
      else bucket.members = members.length < SMALL ? [...members, object] : new Set([...members, object]);
      if (bucket.byLabel) this.label(bucket.byLabel, object);
      this.touch(bucket);
    }
  }

  /** Call it while `file` still has the place that it had when the object was added. */
  remove(object: KubeObject, file: IndexedFile): void {
    for (const value of this.valuesOf(object, file)) {
      const bucket = this.buckets.get(value);
      if (!bucket) continue;
      const { members, byLabel } = bucket;
      if (members instanceof Set) members.delete(object);
      else bucket.members = members.filter((member) => member !== object);
      for (const label of byLabel ? labelsOf(file) : []) {
        if (byLabel?.get(label)?.delete(object) && byLabel.get(label)?.size === 0) byLabel.delete(label);
      }
      this.touch(bucket);
      if ((bucket.members instanceof Set ? bucket.members.size : bucket.members.length) > 0) continue;
      this.buckets.delete(value);
      this.narrowed.delete(bucket);
    }
  }

  private touch(bucket: Bucket): void {
    bucket.version = ++this.changes;
    if (bucket.byScope) bucket.byScope = undefined;
  }

  /** For when files have changed their labels. */
  forgetScopes(): void {
    for (const bucket of this.narrowed) bucket.byLabel = bucket.byScope = undefined;
    if (this.narrowed.size > 0) this.narrowed.clear();
  }

  /** Zero for a value that nothing has. */
  version(value: string): number {
    return this.buckets.get(value)?.version ?? 0;
  }

  /** In an order that does not depend on the order of edits. A long result is the same array until it changes. */
  select(value: string, scope: Scope): readonly KubeObject[] {
    const bucket = this.buckets.get(value);
    if (!bucket) return NONE;
    const { members } = bucket;
    if (!(members instanceof Set)) return this.sorted(members.filter((member) => scope.holds(this.fileOf(member))));
    this.narrowed.add(bucket);
    const byScope = (bucket.byScope ??= new Map<string, readonly KubeObject[]>());
    const known = byScope.get(scope.id);
    if (known) return known;
    const candidates = scope.labels ? new Set(scope.labels.flatMap((label) => [...(this.labelled(bucket).get(label) ?? [])])) : members;
    const found = this.sorted([...candidates].filter((member) => scope.holds(this.fileOf(member))));
    if (candidates.size > SMALL) byScope.set(scope.id, found);
    return found;
  }

  private labelled(bucket: Bucket): Map<string, Set<KubeObject>> {
    if (bucket.byLabel) return bucket.byLabel;
    const byLabel = (bucket.byLabel = new Map<string, Set<KubeObject>>());
    for (const member of bucket.members) this.label(byLabel, member);
    return byLabel;
  }

  private label(byLabel: Map<string, Set<KubeObject>>, object: KubeObject): void {
    for (const label of labelsOf(this.fileOf(object))) byLabel.set(label, (byLabel.get(label) ?? new Set<KubeObject>()).add(object));
  }

  private sorted(objects: KubeObject[]): KubeObject[] {
    return objects.sort(
      (a, b) =>
        compareText(a.name, b.name) ||
        compareText(a.namespace, b.namespace) ||
        compareText(this.fileOf(a).uri, this.fileOf(b).uri) ||
        a.unit.offset - b.unit.offset,
    );
  }
}
