// A process that runs out of memory dies without a word of ours.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** Node's limit counts its nursery, which keeps nothing for long. */
const CAPACITY = getHeapStatistics().heap_size_limit - 48 * 2 ** 20;
const OWN_CODE_AND_TABLES = 32 * 2 ** 20;

/** Bytes, for the files and all that is made of them. */
export const HEAP_LIMIT: number = CAPACITY - OWN_CODE_AND_TABLES;

// V8 gives up when four fifths stay in use.
const SUSPECT = 0.8 * CAPACITY;
const FULL = 0.7 * CAPACITY;

const used = (): number => getHeapStatistics().used_heap_size;
let collectGarbage: (() => void) | undefined;
let isFull = false;
let fullUntil = 0;

/** It is cheap to ask. Only a collection tells garbage from what is kept, so one is run when little is left. */
export function isHeapFull(): boolean {
  // A collection can leave a full heap under SUSPECT.
  isFull &&= used() > FULL;
  if (!isFull && used() < SUSPECT) return false;
  const start = performance.now();
  if (isFull && start < fullUntil) return true;
  if (!collectGarbage) setFlagsFromString('--expose-gc');
  (collectGarbage ??= runInNewContext('gc') as () => void)();
  isFull = used() > FULL;
  // Collecting again at once would leave no time for anything else.
  if (isFull) fullUntil = start + 10 * (performance.now() - start);
  return isFull;
}
