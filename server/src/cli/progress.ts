const INTERVAL_MS = 200;
const ERASE_LINE = '\r\x1b[K';

/** A counter on standard error, shown only on a terminal and only once the work has taken a while. */
export class TerminalProgress {
  private readonly isWanted = process.stderr.isTTY && process.env.TERM !== 'dumb';
  private due = Date.now() + INTERVAL_MS;
  private isShown = false;

  show(activity: string, done: number, total: number, unit = 'files'): void {
    if (!this.isWanted || Date.now() < this.due) return;
    this.due = Date.now() + INTERVAL_MS;
    this.isShown = true;
    process.stderr.write(`${ERASE_LINE}${activity} ${done} of ${total} ${unit}`);
  }

  /** Call before any other output. */
  clear(): void {
    if (this.isShown) process.stderr.write(ERASE_LINE);
    this.isShown = false;
  }
}
