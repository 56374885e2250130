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
  let head = 0;
  let tail = 0;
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

type ItemChange<T> = readonly [removed: readonly T[], added: readonly T[]];

// A strong reference would keep every earlier version of a list alive.
const splices = new WeakMap<readonly unknown[], { before: WeakRef<readonly unknown[]>; change: ItemChange<unknown> }>();

/** `toSpliced`, after which `changedItems` need not compare the two lists. */
export function spliced<T>(before: readonly T[], at: number, count: number, added: readonly T[]): readonly T[] {
  const after = before.toSpliced(at, count, ...added);
  splices.set(after, { before: new WeakRef(before), change: [before.slice(at, at + count), added] });
  return after;
}

/** What an edit took out of a list, and what it put there. It usually leaves a long run at either end alone. */
export function changedItems<T>(before: readonly T[], after: readonly T[]): ItemChange<T> {
  if (before === after) return [[], []];
  const splice = splices.get(after);
  if (splice?.before.deref() === before) return splice.change as ItemChange<T>;
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return [before.slice(head, before.length - tail), after.slice(head, after.length - tail)];
}
