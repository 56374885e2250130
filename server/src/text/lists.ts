export const isSameList = <T>(one: readonly T[], other: readonly T[]): boolean =>
  one.length === other.length && one.every((item, index) => item === other[index]);

export function addTo<K, V>(lists: Map<K, V[]>, key: K, item: V): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
