// Closed files keep what identifies their objects, and their findings. So does a long open one, once typing rests.
import { canonicalUri, finishInSlices, type Work } from '../../service';
import type { Session } from '../session';

const LONG_DOCUMENT = 2 ** 21;
const IDLE_MS = 3000;

export class IdleTrees {
  private checkedClosed: string[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly session: Session) {}

  noteChecked(closedUri: string): void {
    this.checkedClosed.push(closedUri);
  }

  /** Not sooner, because the check of one file reads the trees of others. */
  afterChecks(): void {
    const { documents } = this.session;
    this.forget(this.checkedClosed.filter((uri) => !documents.has(uri)));
    this.checkedClosed = [];
    clearTimeout(this.timer);
    const long = documents.all().filter(({ lines }) => lines.text.length > LONG_DOCUMENT);
    if (long.length > 0) this.timer = setTimeout(() => this.forget(long.map(({ uri }) => canonicalUri(uri))), IDLE_MS);
  }

  private forget(uris: readonly string[]): void {
    if (uris.length > 0) void finishInSlices(this.forgetting(uris), this.session.slices.pause);
  }

  private *forgetting(uris: readonly string[]): Work {
    for (const uri of uris) {
      yield* this.session.service.snapshot.sourceFile(uri)?.forgettingTrees() ?? [];
      yield;
    }
  }
}
