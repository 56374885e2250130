export const isSameList = <T>(one: readonly T[], other: readonly T[]): boolean =>
  one.length === other.length && one.every((item, index) => item === other[index]);

export function addTo<K, V>(lists: Map<K, V[]>, key: K, item: V): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** Whether two sets have a member in common. */
export function overlap<T>(one: ReadonlySet<T>, other: ReadonlySet<T>): boolean {
  if (one.size > other.size) return overlap(other, one);
  for (const member of one) if (other.has(member)) return true;
  return false;
}
