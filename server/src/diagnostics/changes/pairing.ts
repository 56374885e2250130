import { addTo } from '../../text/lists';

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

/** Pairs each of `these` with at most one of `those`, the most alike first. A `likeness` of 0 never pairs. */
export function pairUp<T>(these: readonly T[], those: readonly T[], likeness: (one: T, other: T) => number): Map<T, T> {
  const scored = these.flatMap((one) =>
    those.flatMap((other) => {
      const score = likeness(one, other);
      return score > 0 ? { one, other, score } : [];
    }),
  );
  const pairs = new Map<T, T>();
  const taken = new Set<T>();
  for (const { one, other } of scored.sort((a, b) => b.score - a.score)) {
    if (pairs.has(one) || taken.has(other)) continue;
    pairs.set(one, other);
    taken.add(other);
  }
  return pairs;
}
