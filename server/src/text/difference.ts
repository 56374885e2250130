/** The index of the last of the sorted `offsets` that is at most `offset`; -1 if none is. */
export function lastAtOrBefore(offsets: ArrayLike<number>, offset: number): number {
  let low = 0;
  let high = offsets.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((offsets[middle] as number) <= offset) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

type ItemChange<T> = readonly [removed: readonly T[], added: readonly T[]];

/** What an edit took out of a list, and what it put there. It usually leaves a long run at either end alone. */
export function changedItems<T>(before: readonly T[], after: readonly T[]): ItemChange<T> {
  if (before === after) return [[], []];
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
}
