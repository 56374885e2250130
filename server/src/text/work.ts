// Long work as a generator that yields wherever it may be interrupted. The engine itself never waits.
export type Work<T = void> = Generator<void, T, void>;

export function finish<T>(work: Work<T>): T {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** `pause` is called after every step, and awaited where it gives a promise. */
export async function finishInSlices<T>(work: Work<T>, pause?: () => Promise<void> | undefined): Promise<T> {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
    const waiting = pause?.();
    if (waiting) await waiting;
  }
}

/** `flatMap`, one item to a step. */
export function* gathering<T, R>(items: Iterable<T>, read: (item: T) => Iterable<R>): Work<R[]> {
  const results: R[] = [];
  for (const item of items) {
    for (const result of read(item)) results.push(result);
    yield;
  }
  return results;
}

// Pausing costs more than a quick item does.
export const ITEMS_IN_A_STEP = 128;

/** `forEach` for items that are quick. */
export function* visiting<T>(items: Iterable<T>, visit: (item: T, index: number) => void): Work {
  let index = 0;
  for (const item of items) {
    visit(item, index++);
    if (index % ITEMS_IN_A_STEP === 0) yield;
  }
}

/** `map` for items that are quick. */
export function* mapping<T, R>(items: Iterable<T>, change: (item: T) => R): Work<R[]> {
  const results: R[] = [];
  yield* visiting(items, (item) => results.push(change(item)));
  return results;
}

/** `filter` for items that are quick. */
export function* filtering<T>(items: Iterable<T>, isKept: (item: T, index: number) => boolean): Work<T[]> {
  const kept: T[] = [];
  yield* visiting(items, (item, index) => isKept(item, index) && kept.push(item));
  return kept;
}
