/** Changes are kept apart until there are this many, so that an edit does not copy the whole map. */
const MAX_CHANGES = 256;

/** Undefined takes a key away. */
export type MapChanges<V> = ReadonlyMap<string, V | undefined>;

/** A map that never changes. One that is made from it shares nearly all of its entries. */
export class SharedMap<V> {
  constructor(
    private readonly settled: ReadonlyMap<string, V> = new Map(),
    private readonly changes: MapChanges<V> = new Map(),
  ) {}

  get(key: string): V | undefined {
    return this.changes.size > 0 && this.changes.has(key) ? this.changes.get(key) : this.settled.get(key);
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  /** It may keep `changes`, which must then stay as they are. */
  with(changes: MapChanges<V>): SharedMap<V> {
    if (changes.size === 0) return this;
    if (this.changes.size + changes.size <= MAX_CHANGES)
      return new SharedMap(this.settled, new Map([...this.changes, ...changes]));
    if (this.settled.size + this.changes.size === 0 && ![...changes.values()].includes(undefined))
      return new SharedMap(changes as ReadonlyMap<string, V>);
    const settled = new Map<string, V>();
    for (const entries of [this.settled, this.changes, changes]) {
      for (const [key, value] of entries) {
        if (value === undefined) settled.delete(key);
        else settled.set(key, value);
      }
    }
    return new SharedMap(settled);
  }

  *keys(): Iterable<string> {
    const { settled, changes } = this;
    for (const key of settled.keys()) if (!changes.has(key) || changes.get(key) !== undefined) yield key;
    for (const [key, value] of changes) if (value !== undefined && !settled.has(key)) yield key;
  }

  values(): Iterable<V> {
    return this.changes.size === 0 ? this.settled.values() : Array.from(this.keys(), (key) => this.get(key) as V);
  }

  /** The keys whose values are not the same in both, sorted. That is quick for two with a recent ancestor. */
  differingKeys(other: SharedMap<V>): string[] {
    const candidates =
      this.settled === other.settled
        ? [...this.changes.keys(), ...other.changes.keys()]
        : [...this.keys(), ...other.keys()];
    return [...new Set(candidates.filter((key) => this.get(key) !== other.get(key)))].sort();
  }
}
