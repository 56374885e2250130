// Long work is a generator that yields between files, builds and checked objects. The engine itself never waits.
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

/** Maps the items, with a pause after each. */
export function* mapInSteps<T, R>(items: Iterable<T>, change: (item: T) => R): Work<R[]> {
  const results: R[] = [];
  for (const item of items) {
    results.push(change(item));
    yield;
  }
  return results;
}
