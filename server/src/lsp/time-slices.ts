import type { Platform } from './platform';

const SLICE_MS = 3;
// A request takes several turns of the event loop to be read, handled and answered. It gets them all between two slices.
const FREE_TURNS = 8;

/** Lets long work share the thread with requests. */
export class TimeSlices {
  private deadline = performance.now() + SLICE_MS;

  constructor(private readonly platform: Platform) {}

  /** Await it often. It waits only when the slice is used up. */
  readonly pause = (): Promise<void> | undefined => (performance.now() > this.deadline ? this.next() : undefined);

  async next(): Promise<void> {
    for (let turn = 0; turn < FREE_TURNS; turn++) await new Promise<void>((resolve) => this.platform.nextTurn(resolve));
    this.deadline = performance.now() + SLICE_MS;
  }
}
