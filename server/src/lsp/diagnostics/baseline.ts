// Keeps the baseline current, and adds the findings about edits to each file's own.
import type { BaselineStatus } from '../../protocol';
import {
  canonicalUri,
  compareWith,
  isInside,
  isProjectUri,
  type Diagnostic,
  type FileView,
  type Workspace,
} from '../../service';
import { loadBaseline, NO_BASELINE, type LoadedBaseline } from './baseline-source';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Session } from '../session';

// A checkout or a save of several files arrives as many events.
const RELOAD_AFTER_MS = 150;

const holds = (root: string, uri: string): boolean => root === '' || isInside(root, uri);

class Comparison {
  private loaded: LoadedBaseline = NO_BASELINE;
  private results: ReadonlyMap<string, readonly Diagnostic[]> = new Map();
  private compared: Workspace | undefined;
  private isOutdated = false;
  private isLoading = false;

  constructor(private readonly session: Session) {}

  reload(): void {
    this.isOutdated = true;
    if (this.isLoading) return;
    this.isLoading = true;
    setTimeout(() => void this.load(), RELOAD_AFTER_MS);
  }

  private async load(): Promise<void> {
    const { session } = this;
    try {
      await session.indexed;
      this.isOutdated = false;
      if (!session.isClosed) this.use(await loadBaseline(session));
    } catch (error) {
      if (!session.isClosed) session.reportCrash('reading the baseline', error);
    }
    this.isLoading = false;
    if (this.isOutdated && !session.isClosed) this.reload();
  }

  private use(loaded: LoadedBaseline): void {
    const { session } = this;
    if (
      session.isClosed ||
      loaded.roots.length + loaded.problems.length + this.loaded.roots.length + this.loaded.problems.length === 0
    )
      return;
    this.loaded = loaded;
    this.compared = undefined;
    // Kubestow's own extension shows these in its status item.
    if (!session.hasCommands) for (const { message } of loaded.problems) session.showProblem(`Kubestow: ${message}`);
    session.documents.flush();
    this.compare(session.service.snapshot);
    session.stale.fire(session.documents.all().map(({ uri }) => canonicalUri(uri)));
  }

  private covers = (uri: string): boolean => isProjectUri(uri) && this.loaded.roots.some((root) => holds(root, uri));

  private compare(workspace: Workspace): void {
    if (workspace === this.compared) return;
    const { baseline } = this.loaded;
    const before = this.results;
    const options = { release: this.session.settings.release, covers: this.covers };
    this.results = baseline ? compareWith(baseline, workspace, options) : new Map();
    this.compared = workspace;
    // An edit of one file can be reported in another.
    if (before.size + this.results.size > 0) this.session.stale.fire([...before.keys(), ...this.results.keys()]);
  }

  diagnosticsOf({ uri, workspace }: FileView): readonly Diagnostic[] {
    this.compare(workspace);
    return this.results.get(uri) ?? [];
  }

  statusOf({ uri, sourceFile, workspace }: FileView): Omit<BaselineStatus, 'uri'> {
    return {
      label: this.covers(uri) ? this.loaded.baseline?.label : undefined,
      problem: this.loaded.problems.find(({ root }) => holds(root, uri))?.message,
      hasStorage: sourceFile.chunks.length > 0 || workspace.objectsFrom(uri).length > 0 || this.results.has(uri),
    };
  }
}

export function registerBaseline(session: Session): void {
  const comparison = new Comparison(session);
  const reload = (): void => comparison.reload();
  session.diagnosticProviders.push((file) => comparison.diagnosticsOf(file));
  // This follows the first scan and every change on disk, a commit or a checkout among them.
  session.indexingEnded.event(reload);
  session.outdated.event(reload);
  session.onNotification('kubestow/baselineOutdated', reload);
  session.documents.onDidOpen(({ uri }) => {
    if (isProjectUri(uri) && !session.folders.some((folder) => isInside(folder, canonicalUri(uri)))) reload();
  });
  session.filesChanged.event((events) => {
    if (!session.hasCommands && events.some(({ uri }) => /\/\.git\/(?:HEAD$|refs\/|logs\/)/.test(uri))) reload();
  });

  const lastSent = new WeakMap<TextDocument, string>();
  session.checked.event(({ document, file }) => {
    const status = { uri: document.uri, ...comparison.statusOf(file) };
    if (lastSent.get(document) === JSON.stringify(status)) return;
    lastSent.set(document, JSON.stringify(status));
    session.notify('kubestow/baseline', status);
  });
}
