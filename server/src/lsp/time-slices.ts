import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 3;
// A request takes several turns of the event loop to be read, handled and answered. It gets them all between two slices.
const FREE_TURNS = 8;

/** Lets long work share the thread with requests. */
export class TimeSlices {
  private deadline = performance.now() + SLICE_MS;

  get isUp(): boolean {
    return performance.now() > this.deadline;
  }

  async next(): Promise<void> {
    for (let turn = 0; turn < FREE_TURNS; turn++) await nextTurn();
    this.deadline = performance.now() + SLICE_MS;
  }

  async run<T>(steps: Iterator<void, T>): Promise<T> {
    for (let step = steps.next(); ; step = steps.next()) {
      if (step.done) return step.value;
      if (this.isUp) await this.next();
    }
  }
}
