import { setImmediate as nextTurn } from 'node:timers/promises';

// A request takes several turns of the event loop to be read, handled and answered, and waits one slice in each.
const SLICE_MS = 3;

/** Lets long work share the thread with requests. */
export class TimeSlices {
  private deadline = performance.now() + SLICE_MS;

  get isUp(): boolean {
    return performance.now() > this.deadline;
  }

  async next(): Promise<void> {
    await nextTurn();
    this.deadline = performance.now() + SLICE_MS;
  }
}
