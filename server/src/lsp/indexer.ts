// Reads the workspace's files in the background and keeps them current. An open document outranks its file.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { FileChangeType, type FileEvent, type WorkDoneProgressServerReporter } from 'vscode-languageserver';
import { readText, tryStat } from '../io/files';
import { IGNORE_FILE_NAMES } from '../io/ignore-files';
import { canonicalUri, pathOfUri, uriOfPath } from '../io/uris';
import { isIgnored, isManifestName, walk } from '../io/walk';
import { COMMON_KEYS, isKustomization, KUSTOMIZATION_NAMES, type Contents } from '../service';
import { Reader } from './reader';
import type { Session } from './session';
import { TimeSlices } from './time-slices';

const REPORT_EVERY = 200;
/** How far above a patch its kustomization is looked for before the workspace has been read. */
const KUSTOMIZATION_LEVELS = 3;

const parentOf = (uri: string): string => uri.slice(0, Math.max(0, uri.lastIndexOf('/')));

class Indexer {
  /** The files of which the workspace keeps something. */
  private readonly kept = new Set<string>();
  /** Kustomizations above an opened document. They count wherever they are. */
  private readonly guiding = new Set<string>();
  private readonly changed = new Set<string>();
  private readonly removed = new Set<string>();
  private readonly slices = new TimeSlices();
  private readonly reader = new Reader(this.slices);
  private needsScan = false;
  private progress: WorkDoneProgressServerReporter | undefined;
  private noting: Promise<void> | undefined;
  private running: Promise<void> | undefined;

  constructor(private readonly session: Session) {}

  scan(): void {
    this.session.service.workspace.setRoots(this.session.folders);
    this.needsScan = true;
    this.start();
  }

  async finished(): Promise<void> {
    await this.noting;
    await this.running;
  }

  /** A change of branch can bring thousands at once. */
  note(events: readonly FileEvent[]): void {
    this.noting = Promise.resolve(this.noting)
      .then(() => this.slices.run(this.sort(events)))
      .catch((error: unknown) => void this.session.reportCrash('indexing', error));
  }

  private *sort(events: readonly FileEvent[]): Generator<void> {
    for (const { uri: written, type } of events) {
      const uri = canonicalUri(written);
      const name = basename(uri);
      if (IGNORE_FILE_NAMES.includes(name)) this.needsScan ||= this.isWanted(dirname(pathOfUri(uri) ?? ''), true);
      else if (type === FileChangeType.Deleted && !this.kept.has(uri)) this.removed.add(uri);
      else if (type !== FileChangeType.Changed || isManifestName(name)) this.changed.add(uri);
      yield;
    }
    this.start();
  }

  /** The document's file takes its place, if it has one that is wanted. */
  afterClose(uri: string): void {
    this.kept.add(uri);
    this.changed.add(uri);
    this.start();
  }

  /** A patch must not show false errors while the rest is being read, nor when no folder is open. */
  readKustomizationsAbove(uri: string): void {
    let folder = pathOfUri(uri);
    for (let level = 0; folder !== undefined && level < KUSTOMIZATION_LEVELS; level++) {
      const above = (folder = dirname(folder));
      for (const path of KUSTOMIZATION_NAMES.map((name) => join(above, name))) {
        const guide = uriOfPath(path);
        if (this.kept.has(guide) || !existsSync(path)) continue;
        this.guiding.add(guide);
        const read = this.session.documents.get(guide) ? undefined : readText(path);
        if (read && 'text' in read) this.session.service.workspace.load(guide, read.text);
        this.kept.add(guide);
      }
    }
  }

  private get roots(): string[] {
    return this.session.folders.flatMap((uri) => pathOfUri(uri) ?? []);
  }

  private isWanted(path: string, folder: boolean): boolean {
    return this.roots.some((root) => !isIgnored(root, path, folder));
  }

  private get hasWork(): boolean {
    return this.needsScan || this.changed.size + this.removed.size > 0;
  }

  private start(): void {
    if (this.hasWork) this.running ??= this.work();
  }

  private async work(): Promise<void> {
    await this.slices.next();
    const { workspace } = this.session.service;
    const revision = workspace.revision;
    try {
      while (this.hasWork) {
        await (this.needsScan ? this.readEverything() : this.readChanges());
        await this.slices.run(workspace.settleInSteps());
      }
    } catch (error) {
      this.session.reportCrash('indexing', error);
    }
    this.running = undefined;
    if (workspace.revision !== revision) this.session.refresh();
  }

  /** Gives up as soon as another scan is asked for. */
  private async readEverything(): Promise<void> {
    this.needsScan = false;
    const endProgress = this.roots.length > 0 ? this.showProgress() : undefined;
    try {
      const paths = new Set<string>();
      for (const root of this.roots) {
        for await (const path of walk(root)) {
          paths.add(path);
          if (this.slices.isUp) await this.slices.next();
          if (this.needsScan) return;
        }
      }
      for (const uri of this.kept) {
        if (!paths.has(pathOfUri(uri) ?? '') && !this.guiding.has(uri)) await this.replace(uri, undefined);
        if (this.slices.isUp) await this.slices.next();
      }
      await this.readAll([...paths]);
    } finally {
      endProgress?.();
    }
  }

  private async readAll(paths: readonly string[]): Promise<void> {
    const { workspace } = this.session.service;
    const left = new Set(paths);
    workspace.prepare(COMMON_KEYS);
    // Kustomizations say which files are patches, and patches which objects they change.
    for (const isNext of [isKustomization, (path: string) => workspace.isPatch(uriOfPath(path)), () => true]) {
      for (const path of left) {
        if (this.slices.isUp) await this.slices.next();
        if (this.needsScan) return;
        if (!isNext(path)) continue;
        const done = paths.length - left.size;
        if (done % REPORT_EVERY === 0) this.progress?.report(Math.floor((100 * done) / paths.length), `${done} of ${paths.length} files`);
        left.delete(path);
        if (!this.kept.has(uriOfPath(path))) await this.read(path);
      }
      await this.slices.run(workspace.settleInSteps());
    }
  }

  private async readChanges(): Promise<void> {
    const removed = new Set(this.removed);
    this.removed.clear();
    // A folder that goes is reported without the files in it.
    for (const uri of removed.size > 0 ? this.kept : []) {
      let folder = parentOf(uri);
      while (folder !== '' && !removed.has(folder)) folder = parentOf(folder);
      if (folder !== '') this.changed.add(uri);
      if (this.slices.isUp) await this.slices.next();
    }
    for (const uri of this.changed) {
      this.changed.delete(uri);
      const path = pathOfUri(uri);
      if (path !== undefined && tryStat(path)?.isDirectory()) {
        if (this.isWanted(path, true)) for await (const inside of walk(path)) this.changed.add(uriOfPath(inside));
      } else if (path !== undefined && (this.guiding.has(uri) || (isManifestName(basename(path)) && this.isWanted(path, false)))) await this.read(path);
      else if (this.kept.has(uri)) await this.replace(uri, undefined);
      if (this.slices.isUp) await this.slices.next();
    }
  }

  private async read(path: string): Promise<void> {
    const { documents, service } = this.session;
    const uri = uriOfPath(path);
    const isStale = (): boolean => documents.get(uri) !== undefined || this.changed.has(uri);
    if (isStale()) return;
    const contents = await this.reader.read(path, service.workspace.isPatch(uri), isStale).catch((error: unknown) => {
      this.session.reportCrash(`the indexing of ${path}`, error);
      return undefined;
    });
    if (!isStale()) await this.replace(uri, contents);
  }

  private async replace(uri: string, contents: Contents | undefined): Promise<void> {
    const { documents, service } = this.session;
    if (!documents.get(uri)) await this.slices.run(service.workspace.replaceInSteps(uri, contents));
    if (service.workspace.holds(uri) && !documents.get(uri)) this.kept.add(uri);
    else if (!this.changed.has(uri)) this.kept.delete(uri);
  }

  /** Returns the function that ends it. The work does not wait for the client, which may never answer. */
  private showProgress(): () => void {
    let isOver = false;
    const begin = (progress: WorkDoneProgressServerReporter): void => {
      progress.begin('Kubestow: indexing', 0);
      if (isOver) progress.done();
      else this.progress = progress;
    };
    this.session.connection.window.createWorkDoneProgress().then(begin).catch(() => undefined);
    return () => {
      isOver = true;
      this.progress?.done();
      this.progress = undefined;
    };
  }
}

const indexers = new WeakMap<Session, Indexer>();

/** Resolves once every change that is known of has been read. */
export async function whenIndexed(session: Session): Promise<void> {
  await indexers.get(session)?.finished();
}

export function registerIndexer(session: Session): void {
  const indexer = new Indexer(session);
  const seen = new WeakSet<object>();
  indexers.set(session, indexer);
  session.ready.event(() => indexer.scan());
  session.foldersChanged.event(() => indexer.scan());
  session.filesChanged.event((events) => indexer.note(events));
  session.documents.onDidChange((document) => {
    if (!seen.has(document)) indexer.readKustomizationsAbove(document.uri);
    seen.add(document);
  });
  session.documents.onDidClose(({ uri }) => indexer.afterClose(canonicalUri(uri)));
}
