import { setTimeout } from 'node:timers/promises';

// Only ends a test that would hang; nothing is timed by it.
const PATIENCE_MS = 90_000;

/** Polls until `probe` gives something truthy, and returns that. */
export async function eventually(probe) {
  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await setTimeout(20)) {
    const result = await probe();
    if (result) return result;
  }
  throw new Error(`This never came true: ${probe}`);
}
