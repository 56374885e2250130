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
