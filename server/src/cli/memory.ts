import { getHeapStatistics } from 'node:v8';
import { Failure } from './terminal';

/** Node's limit counts 48 MiB for new objects, which keeps nothing for long. */
const NEW_OBJECTS = 48 * 2 ** 20;
/** V8 gives up when four fifths of the heap stay in use. */
const FULL = 0.8;

/** Ends the command with a message, because a process that fills its heap crashes before it can print one. */
export function stopIfHeapIsFull(): undefined {
  const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
  if (used < FULL * (limit - NEW_OBJECTS)) return;
  throw new Failure('Not enough memory for these files. NODE_OPTIONS=--max-old-space-size=8192 gives Kubestow more.');
}
