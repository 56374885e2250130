import { randomUUID } from 'node:crypto';
import {
  accessSync,
  chmodSync,
  constants,
  createReadStream,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { getSystemErrorMap } from 'node:util';
import { getHeapStatistics } from 'node:v8';
import { LIMITS } from '../service';
import { decode, type Decoded } from './encoding';

/** Why there is no text. `message` reads on after the file's name and a colon. */
export interface Unread {
  readonly problem: 'too-large' | 'binary' | 'unreadable';
  readonly message: string;
}

const BINARY: Unread = { problem: 'binary', message: 'it holds binary data, not text' };

// A parsed and checked dump takes some 12 times its size, and a process that runs out of heap dies without a word of ours.
const FITS_IN_HEAP = getHeapStatistics().heap_size_limit / 20;

function refuseSize(bytes: number): Unread | undefined {
  const above = (limit: number, cause: string): Unread => ({
    problem: 'too-large',
    message: `it is larger than ${Math.floor(limit / 2 ** 20)} MiB, which is ${cause}`,
  });
  if (bytes > LIMITS.fileSize) return above(LIMITS.fileSize, "Kubestow's limit");
  return bytes > FITS_IN_HEAP
    ? above(
        FITS_IN_HEAP,
        "Kubestow's limit with this little memory. NODE_OPTIONS=--max-old-space-size=2048 gives it more",
      )
    : undefined;
}

/** A system error's cause, without the code, call and path that Node adds. */
export function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** Undefined if the path is gone or cannot be looked at. */
export function tryStat(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** Reads UTF-8 or UTF-16. A file past the size limit is refused before it is read. Never throws. */
export function readText(path: string): Decoded | Unread {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return { problem: 'unreadable', message: 'it is not a regular file' };
    return refuseSize(stats.size) ?? decode(readFileSync(path)) ?? BINARY;
  } catch (error) {
    return { problem: 'unreadable', message: causeOf(error) };
  }
}

/** For standard input and for pipes by path, whose size is known only at their end. */
export async function readPipe(source: Readable | string): Promise<Decoded | Unread> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (typeof source === 'string'
      ? createReadStream(source)
      : source) as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > LIMITS.fileSize) break;
      chunks.push(chunk);
    }
  } catch (error) {
    return { problem: 'unreadable', message: causeOf(error) };
  }
  return refuseSize(size) ?? decode(Buffer.concat(chunks)) ?? BINARY;
}

/** Replaces a file whole or not at all. Its mode stays, and a symbolic link to it stays a link. */
export function replaceFile(path: string, bytes: Buffer): void {
  const target = realpathSync(path);
  // Renaming would get round a read-only file.
  accessSync(target, constants.W_OK);
  const temporary = join(dirname(target), `.kubestow-${randomUUID()}`);
  try {
    writeFileSync(temporary, bytes, { flag: 'wx', mode: 0o600, flush: true });
    chmodSync(temporary, statSync(target).mode);
    renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}
