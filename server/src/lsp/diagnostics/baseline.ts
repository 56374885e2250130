// Keeps the baseline current, and adds the findings about edits to each file's own.
import type { BaselineStatus, DeletedFile } from '../../protocol';
import {
  canonicalUri,
  compareWith,
  isInside,
  isProjectUri,
  planOf,
  type CompareOptions,
  type Diagnostic,
  type FileView,
  type Workspace,
} from '../../service';
import { DumpWatcher } from '../files/dump-watcher';
import { comparedUri, loadBaseline, NO_BASELINE, type LoadedBaseline } from './baseline-source';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { planPage } from './plan-page';
import { toLspDiagnostic } from './shown';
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

  /** The settings that `loaded` was read for. */
  private loadedFor: string | undefined;
  private readonly dumpWatcher: DumpWatcher;

  constructor(private readonly session: Session) {
    this.dumpWatcher = new DumpWatcher(session, () => this.reload());
  }

  private get choice(): string {
    return JSON.stringify(this.session.settings.changes);
  }

  /** The baseline that the settings name has not been read yet. Reading it again after a commit does not count. */
  private get isAwaited(): boolean {
    return this.session.hasCommands && this.loadedFor !== this.choice;
  }

  reload(): void {
    this.isOutdated = true;
    if (this.isLoading) return;
    this.isLoading = true;
    setTimeout(() => {
      void this.load();
    }, RELOAD_AFTER_MS);
  }

  private async load(): Promise<void> {
    const { session } = this;
    let { choice } = this;
    try {
      await session.indexed;
      this.isOutdated = false;
      if (session.isClosed) return;
      choice = this.choice;
      this.dumpWatcher.watch(comparedUri(session));
      this.use(await loadBaseline(session), choice);
    } catch (error) {
      if (session.isClosed) return;
      session.reportCrash('reading the baseline', error);
      this.use({ roots: [], problems: [{ root: '', message: 'The baseline could not be read.' }] }, choice);
    }
    this.isLoading = false;
    if (this.isOutdated && !session.isClosed) this.reload();
  }

  private use(loaded: LoadedBaseline, choice: string): void {
    const { session } = this;
    const isEmpty = ({ roots, problems }: LoadedBaseline): boolean => roots.length + problems.length === 0;
    const isStillEmpty = isEmpty(loaded) && isEmpty(this.loaded) && !this.isAwaited;
    if (session.isClosed || isStillEmpty) return;
    this.loadedFor = choice;
    this.loaded = loaded;
    this.compared = undefined;
    // Kubestow's own extension shows these in its status item.
    if (!session.hasCommands) for (const { message } of loaded.problems) session.showProblem(`Kubestow: ${message}`);
    session.documents.flush();
    this.compare(session.service.snapshot);
    session.stale.fire(session.documents.all().map(({ uri }) => canonicalUri(uri)));
  }

  private covers = (uri: string): boolean => isProjectUri(uri) && this.loaded.roots.some((root) => holds(root, uri));

  private get options(): CompareOptions {
    return { release: this.session.settings.release, covers: this.covers, isLive: true };
  }

  private compare(workspace: Workspace): void {
    if (workspace === this.compared) return;
    const { baseline } = this.loaded;
    const before = this.results;
    this.results = baseline ? compareWith(baseline, workspace, this.options) : new Map();
    this.compared = workspace;
    this.session.notify('kubestow/compared', { deletedFiles: this.deletedFiles(workspace) });
    // An edit of one file can be reported in another.
    if (before.size + this.results.size > 0) this.session.stale.fire([...before.keys(), ...this.results.keys()]);
  }

  private deletedFiles(workspace: Workspace): DeletedFile[] {
    return [...this.results].flatMap(([uri, found]) => {
      const text = workspace.sourceFile(uri) ? undefined : this.loaded.baseline?.workspace.sourceFile(uri)?.text;
      return text === undefined
        ? []
        : { uri, text, diagnostics: found.map((one) => toLspDiagnostic(this.session, one)) };
    });
  }

  async plan(): Promise<string> {
    const { session } = this;
    await session.indexed;
    session.documents.flush();
    const { baseline, problems } = this.loaded;
    const plan = baseline && planOf(baseline, session.service.snapshot, this.options);
    return planPage(
      plan,
      problems.map(({ message }) => message),
      session.folders,
    );
  }

  diagnosticsOf({ uri, workspace }: FileView): readonly Diagnostic[] {
    this.compare(workspace);
    return this.results.get(uri) ?? [];
  }

  statusOf({ uri, sourceFile, workspace }: FileView): Omit<BaselineStatus, 'uri'> {
    return {
      label: this.covers(uri) ? this.loaded.baseline?.label : undefined,
      problem: this.loaded.problems.find(({ root }) => holds(root, uri))?.message,
      isLoading: this.isAwaited,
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
  session.onRequest('kubestow/plan', 'making the plan', () => comparison.plan());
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
