import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

// A request takes several turns of the event loop to be read, handled and answered, and waits one slice in each.
const SLICE_MS = 3;
// After a step this much too long, a waiting request gets all its turns before the next one.
const OVERRUN_MS = 2;

/** Lets long work share the thread with requests. */
export class TimeSlices {
  private deadline = performance.now() + SLICE_MS;

  get isUp(): boolean {
    return performance.now() > this.deadline;
  }

  async next(): Promise<void> {
    await (performance.now() > this.deadline + OVERRUN_MS ? sleep(SLICE_MS) : nextTurn());
    this.deadline = performance.now() + SLICE_MS;
  }
}
