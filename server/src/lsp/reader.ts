// Reads files for the index. The parser cannot pause, so all but short files are read in another thread.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { readText, tryStat } from '../io/files';
import { SERVER_BUNDLE } from '../io/installation';
import { uriOfPath } from '../io/uris';
import { ContentsAssembler, readContents, type Contents } from '../service';
import type { Batch, Order } from './reader-thread';
import type { TimeSlices } from './time-slices';

/** Bytes. */
const SHORT_FILE = 2 * 1024;
// The thread holds memory, but takes a moment to start again.
const IDLE_MS = 5000;
const STALE_CHECK_MS = 100;

/** For one file at a time. */
export class Reader {
  private thread: Worker | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(private readonly slices: TimeSlices) {}

  /** Undefined if the file is no text that can be read, or once `isStale`. */
  async read(path: string, patch: boolean, isStale: () => boolean): Promise<Contents | undefined> {
    if ((tryStat(path)?.size ?? 0) > SHORT_FILE) return this.readInThread({ path, patch }, isStale);
    const read = readText(path);
    return 'text' in read ? readContents(uriOfPath(path), read.text, patch) : undefined;
  }

  private async readInThread(order: Order, isStale: () => boolean): Promise<Contents | undefined> {
    clearTimeout(this.idleTimer);
    const thread = (this.thread ??= this.start());
    const ended = new AbortController();
    const watch = setInterval(() => isStale() && ended.abort(), STALE_CHECK_MS);
    const ask = async (message: Order | 'more'): Promise<Batch> => {
      thread.postMessage(message);
      const [batch] = (await once(thread, 'message', { signal: ended.signal })) as [Batch];
      return batch;
    };
    try {
      const assembler = new ContentsAssembler();
      for (let batch: Batch | undefined = await ask(order); batch; ) {
        // The thread prepares the next batch meanwhile.
        [batch] = await Promise.all([batch.isLast ? undefined : ask('more'), this.slices.run(assembler.add(batch.parts))]);
      }
      this.idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
      return await this.slices.run(assembler.finish(order.patch));
    } catch (error) {
      this.stop();
      if (ended.signal.aborted) return undefined;
      throw error;
    } finally {
      clearInterval(watch);
    }
  }

  private start(): Worker {
    const thread = new Worker(SERVER_BUNDLE);
    // An error reaches whoever waits for a batch. One that came after a stop would otherwise end the server.
    thread.on('error', () => undefined).unref();
    return thread;
  }

  private stop(): void {
    void this.thread?.terminate();
    this.thread = undefined;
  }
}
