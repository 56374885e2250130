// Pushes diagnostics. An edited document is checked as soon as no further message waits; other files follow a moment later.
import { CodeLensRefreshRequest, InlayHintRefreshRequest, type Diagnostic } from 'vscode-languageserver';
import { canonicalUri, type Work } from '../../service';
import { diagnosticsOf } from './shown';
import { isCopy } from '../files/copies';
import { Progress } from '../progress';
import type { Session } from '../session';

const QUIET_MS = 1;
const OTHERS_AFTER_MS = 20;
const SLICE_MS = 10;

const areSame = (one: readonly Diagnostic[], other: readonly Diagnostic[]): boolean =>
  one.length === other.length && JSON.stringify(one) === JSON.stringify(other);

class Publisher {
  private readonly edited = new Set<string>();
  /** Stale, and waiting for the timer. */
  private readonly waiting = new Set<string>();
  private readonly openDue = new Set<string>();
  private readonly closedDue = new Set<string>();
  /** Open documents with no finding so far. That is said only once indexing has ended. */
  private readonly withheld = new Set<string>();
  /** For the files that show something. */
  private readonly shown = new Map<
    string,
    { readonly clientUri: string; readonly diagnostics: readonly Diagnostic[] }
  >();
  private ahead: { readonly uri: string; readonly work: Work } | undefined;
  /** From the start of indexing until each file's findings are out, an empty Problems view is no all-clear. */
  private isIncomplete = false;
  private progress: Progress | undefined;
  private nextTurn: ReturnType<typeof setTimeout> | undefined;
  private hasTimer = false;
  private isViewOutdated = false;

  constructor(private readonly session: Session) {}

  afterEdit(uri: string): void {
    this.edited.add(uri);
    this.wake();
  }

  afterClose(uri: string, clientUri: string): void {
    for (const set of [this.edited, this.openDue, this.withheld, this.shown]) set.delete(uri);
    void this.session.connection.sendDiagnostics({ uri: clientUri, diagnostics: [] });
  }

  beforeIndexing(): void {
    this.isIncomplete = true;
    this.session.notify('kubestow/indexing', { isIndexing: true });
  }

  afterIndexing(closed: Iterable<string>): void {
    if (this.isIncomplete) this.progress ??= new Progress(this.session.connection, 'Kubestow: checking files');
    for (const uri of this.withheld) this.edited.add(uri);
    this.withheld.clear();
    const { service, loader } = this.session;
    // The engine never had a file that was unread, so it does not tell when one is gone.
    const gone = [...this.shown.keys()].filter((uri) => !service.snapshot.sourceFile(uri));
    this.markStale([...closed, ...gone, ...loader.unread.keys()]);
    this.wake();
  }

  markStale(uris: Iterable<string>): void {
    for (const uri of uris) if (!this.edited.has(uri)) this.waiting.add(uri);
    if (this.hasTimer || this.waiting.size === 0) return;
    this.hasTimer = true;
    setTimeout(() => {
      this.hasTimer = false;
      for (const uri of this.waiting) (this.session.documents.has(uri) ? this.openDue : this.closedDue).add(uri);
      this.waiting.clear();
      this.isViewOutdated ||= this.openDue.size > 0;
      this.wake();
    }, OTHERS_AFTER_MS);
  }

  markAllStale(): void {
    const { documents, service, loader } = this.session;
    const open = documents.all().map(({ uri }) => canonicalUri(uri));
    this.isViewOutdated = true;
    this.markStale([...open, ...Array.from(service.snapshot.sourceFiles(), ({ uri }) => uri), ...loader.unread.keys()]);
  }

  /** The timer starts over with each edit, so that edits which arrive together are checked once. */
  private wake(): void {
    clearTimeout(this.nextTurn);
    this.nextTurn = setTimeout(() => this.turn(), QUIET_MS);
  }

  private get next(): string | undefined {
    const [uri] =
      [this.edited, this.openDue, ...(this.session.isIndexing ? [] : [this.closedDue])].find(({ size }) => size > 0) ??
      [];
    return uri;
  }

  private turn(): void {
    const { session } = this;
    if (session.preparing) {
      void session.preparing.then(() => this.wake());
      return;
    }
    if (session.isClosed) return;
    const deadline = performance.now() + SLICE_MS;
    for (let uri = this.next; uri !== undefined && performance.now() < deadline; uri = this.next) {
      if (!this.isCheckedAhead(uri, deadline)) break;
      if (!isCopy(uri)) this.publish(uri, this.edited.has(uri));
      for (const due of [this.edited, this.openDue, this.closedDue]) due.delete(uri);
    }
    this.refreshViews();
    if (this.next !== undefined) return this.wake();
    if (this.isIncomplete && !session.isIndexing && this.waiting.size === 0) this.complete();
  }

  private complete(): void {
    this.progress?.end();
    this.isIncomplete = false;
    this.progress = undefined;
    this.session.notify('kubestow/indexing', { isIndexing: false });
  }

  /** Nobody waits for a closed file, so a long one is checked over many turns. */
  private isCheckedAhead(uri: string, deadline: number): boolean {
    const { session } = this;
    if (session.documents.has(uri) || !session.settings.checkWorkspace) return true;
    if (this.ahead?.uri !== uri) this.ahead = { uri, work: session.service.precheck(uri, session.settings.release) };
    try {
      while (!this.ahead.work.next().done) if (performance.now() > deadline) return false;
    } catch (error) {
      session.reportCrash('checking', error);
    }
    this.ahead = undefined;
    return true;
  }

  /** Lenses and hints rest on other files too. */
  private refreshViews(): void {
    if (!this.isViewOutdated) return;
    this.isViewOutdated = false;
    const { connection, client } = this.session;
    const { codeLens, inlayHint } = client.capabilities.workspace ?? {};
    if (codeLens?.refreshSupport) connection.sendRequest(CodeLensRefreshRequest.type).catch(() => undefined);
    if (inlayHint?.refreshSupport) connection.sendRequest(InlayHintRefreshRequest.type).catch(() => undefined);
  }

  private publish(uri: string, evenIfSame: boolean): void {
    const { session } = this;
    const diagnostics = diagnosticsOf(session, uri);
    const document = session.documents.get(uri);
    const shown = this.shown.get(uri);
    const isClean = diagnostics.length === 0;
    if (document && session.isIndexing && isClean && !shown) {
      this.withheld.add(uri);
      return;
    }
    if (!evenIfSame && areSame(diagnostics, shown?.diagnostics ?? [])) return;
    const clientUri = document?.uri ?? shown?.clientUri ?? uri;
    if (isClean) this.shown.delete(uri);
    else this.shown.set(uri, { clientUri, diagnostics });
    void session.connection.sendDiagnostics({ uri: clientUri, version: document?.version, diagnostics });
  }
}

export function registerPublisher(session: Session): void {
  const publisher = new Publisher(session);
  const closed = new Set<string>();
  session.documents.onDidChange(({ uri }) => publisher.afterEdit(canonicalUri(uri)));
  session.documents.onDidClose(({ uri }) => {
    closed.add(canonicalUri(uri));
    publisher.afterClose(canonicalUri(uri), uri);
  });
  session.stale.event((uris) => publisher.markStale(uris));
  session.outdated.event(() => publisher.markAllStale());
  session.indexingBegan.event(() => publisher.beforeIndexing());
  // A closed document's file has then taken its place.
  session.indexingEnded.event(() => {
    publisher.afterIndexing(closed);
    closed.clear();
  });
}
