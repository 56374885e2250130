// Pairs the resources of two snapshots, by one key after another, in linear time.
import { addTo } from '../text/lists';
import type { Applied } from './applied';

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** Of the resources with one key, only so many are tried for each. What finds no partner counts as removed. */
const MAX_TRIES = 50;

export class Pairing {
  readonly pairs = new Map<Applied, Applied>();

  constructor(
    /** Those that have no partner yet. */
    public befores: readonly Applied[],
    public afters: readonly Applied[],
  ) {}

  /** Pairs those that have the same key and fit. `isOnlyPair` says that no other resource has the key. */
  by(
    keyOf: (resource: Applied) => string,
    fits: (before: Applied, after: Applied, isOnlyPair: boolean) => boolean,
  ): void {
    if (this.befores.length === 0 || this.afters.length === 0) return;
    const candidates = groupBy(this.afters.toReversed(), keyOf);
    const taken = new Set<Applied>();
    for (const [key, befores] of groupBy(this.befores, keyOf)) {
      // The first candidate stands last, where taking it costs nothing.
      const afters = candidates.get(key) ?? [];
      const isOnlyPair = befores.length === 1 && afters.length === 1;
      for (const before of befores) {
        const after = afters.slice(-MAX_TRIES).findLast((candidate) => fits(before, candidate, isOnlyPair));
        if (!after) continue;
        afters.splice(afters.lastIndexOf(after), 1);
        taken.add(after);
        this.pairs.set(before, after);
      }
    }
    this.befores = this.befores.filter((before) => !this.pairs.has(before));
    this.afters = this.afters.filter((after) => !taken.has(after));
  }
}
