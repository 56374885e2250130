const SLICE_MS = 10;

/** Lets long work share the thread with requests. */
export class TimeSlices {
  private deadline = performance.now() + SLICE_MS;

  /** Long work awaits this often. It waits only when the slice is used up. */
  readonly pause = (): Promise<void> | undefined => (performance.now() > this.deadline ? this.next() : undefined);

  async next(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    this.deadline = performance.now() + SLICE_MS;
  }
}
