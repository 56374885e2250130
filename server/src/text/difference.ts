/** The stretch in which two texts differ: from `start` to `oldEnd` in the first, and to `newEnd` in the second. */
export interface Difference {
  readonly start: number;
  readonly oldEnd: number;
  readonly newEnd: number;
}

// Comparing two slices is far faster than comparing their characters one by one.
const BLOCKS = [65_536, 256, 1];

export function differenceOf(before: string, after: string): Difference {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  for (const size of BLOCKS)
    while (head + size <= shorter && before.slice(head, head + size) === after.slice(head, head + size)) head += size;
  const ending = (text: string, size: number): string => text.slice(text.length - tail - size, text.length - tail);
  for (const size of BLOCKS)
    while (head + tail + size <= shorter && ending(before, size) === ending(after, size)) tail += size;
  return { start: head, oldEnd: before.length - tail, newEnd: after.length - tail };
}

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

/** What an edit took out of a list, and what it put there. It usually leaves a long run at either end alone. */
export function changedItems<T>(
  before: readonly T[],
  after: readonly T[],
): [removed: readonly T[], added: readonly T[]] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
}
