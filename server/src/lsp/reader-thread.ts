// The other thread of `Reader`. It sends one batch for each message, so that the server is never handed much at once.
import { constants, getPriority, setPriority } from 'node:os';
import type { MessagePort } from 'node:worker_threads';
import { readText } from '../io/files';
import { uriOfPath } from '../io/uris';
import { contentsInParts, type ContentsPart } from '../service';

const BATCH = 32;

export interface Order {
  readonly path: string;
  readonly patch: boolean;
}

export interface Batch {
  readonly parts: readonly ContentsPart[];
  readonly isLast: boolean;
}

function* batchesOf({ path, patch }: Order): Generator<Batch, Batch> {
  const read = readText(path);
  let parts: ContentsPart[] = [];
  for (const part of 'text' in read ? contentsInParts(uriOfPath(path), read.text, patch) : []) {
    if (parts.push(part) < BATCH && !('text' in part)) continue;
    yield { parts, isLast: false };
    parts = [];
  }
  return { parts, isLast: true };
}

export function serveReader(port: MessagePort): void {
  // Requests go first where cores are few. Only Linux keeps a priority for each thread.
  if (process.platform === 'linux') setPriority(Math.max(getPriority(), constants.priority.PRIORITY_BELOW_NORMAL));
  let batches: Iterator<Batch, Batch> | undefined;
  port.on('message', (message: Order | 'more') => {
    if (message !== 'more') batches = batchesOf(message);
    port.postMessage(batches?.next().value);
  });
}
