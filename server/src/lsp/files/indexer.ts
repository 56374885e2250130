// Reads the workspace's files in the background and keeps them current.
import { FileChangeType, type FileEvent } from 'vscode-languageserver';
import { IGNORE_FILE_NAMES } from '../../project/ignore-files';
import { isIgnored, isManifestName, walk } from '../../project/walk';
import {
  canonicalUri,
  fileNameOf,
  finishInSlices,
  folderOf,
  foldersAbove,
  isProjectUri,
  type Work,
} from '../../service';
import { Progress } from '../progress';
import type { Session } from '../session';

const REPORT_EVERY = 200;

class Indexer {
  private readonly changed = new Set<string>();
  private events: FileEvent[] = [];
  private needsScan = false;
  private isRunning = false;

  constructor(private readonly session: Session) {}

  scan(): void {
    this.needsScan = true;
    this.start();
  }

  note(events: readonly FileEvent[]): void {
    // A checkout may report thousands of files, so the work on them is left for later.
    const matters = ({ uri, type }: FileEvent): boolean =>
      type !== FileChangeType.Changed || isManifestName(uri) || this.isOfInterest(canonicalUri(uri));
    this.events = this.events.concat(events.filter(matters));
    if (this.events.length > 0) this.start();
    this.noteFolders(events.filter((event) => !matters(event))).catch((error: unknown) =>
      this.session.reportCrash('indexing', error),
    );
  }

  /** An editor reports a folder that is deleted and made again as changed, and may leave out the files in it. */
  private async noteFolders(events: readonly FileEvent[]): Promise<void> {
    for (const event of events) {
      const uri = canonicalUri(event.uri);
      await this.session.slices.pause();
      if (!(await this.isFolder(uri)) || !(await this.isWanted(uri, true))) continue;
      this.events.push(event);
      this.start();
    }
  }

  /** The document's file takes its place, if it has one that is wanted. */
  afterClose(uri: string): void {
    this.changed.add(uri);
    this.start();
  }

  private isOfInterest(uri: string): boolean {
    return isManifestName(uri) || IGNORE_FILE_NAMES.includes(fileNameOf(uri)) || this.session.loader.needed.has(uri);
  }

  private async isFolder(uri: string): Promise<boolean> {
    return isProjectUri(uri) && (await this.session.files.stat(uri).catch(() => undefined))?.type === 'folder';
  }

  private async isWanted(uri: string, isFolder: boolean): Promise<boolean> {
    const { folders, files } = this.session;
    for (const root of folders) if (!(await isIgnored(files, root, uri, isFolder))) return true;
    return false;
  }

  private start(): void {
    if (this.isRunning) return;
    this.isRunning = true;
    this.session.indexed = this.work();
  }

  private async work(): Promise<void> {
    const { session } = this;
    await session.slices.next();
    while (this.needsScan || this.changed.size + this.events.length > 0) {
      try {
        await (this.needsScan ? this.readEverything() : this.readChanges());
      } catch (error) {
        session.reportCrash('indexing', error);
      }
    }
    this.isRunning = false;
    session.setIndexing(false);
  }

  private known(): string[] {
    const { service, loader } = this.session;
    return [...Array.from(service.snapshot.sourceFiles(), ({ uri }) => uri), ...loader.unread.keys()];
  }

  /** Gives up as soon as another scan is asked for. */
  private async readEverything(): Promise<void> {
    const { connection, files, loader, folders, service, slices } = this.session;
    this.needsScan = false;
    this.session.setIndexing(folders.length > 0);
    const progress = folders.length > 0 ? new Progress(connection, 'Kubestow: indexing') : undefined;
    try {
      const onUnreadable = (folder: string, cause: string): void =>
        connection.console.warn(`Cannot read ${folder}: ${cause}.`);
      const found = new Set<string>();
      for (const root of folders) await files.allow(root);
      for (const root of folders)
        for (const uri of await walk(files, root, { onUnreadable, pause: slices.pause })) found.add(uri);
      for (const uri of this.known()) if (!found.has(uri) && !loader.needed.has(uri)) loader.remove(uri);
      await loader.readAbove(folders.map((root) => `${root}/`));
      for (const [index, uri] of [...found].entries()) {
        if (this.needsScan) return;
        if (index % REPORT_EVERY === 0) progress?.report(index, found.size);
        if (!service.snapshot.sourceFile(uri)) await loader.read(uri);
        await slices.pause();
      }
      await loader.commit(folders, folders);
    } finally {
      progress?.end();
    }
  }

  private *takingEvents(): Work {
    const mayBeFolders = new Set<string>();
    for (const { uri: written, type } of this.events.splice(0)) {
      const uri = canonicalUri(written);
      if (type === FileChangeType.Deleted || !isManifestName(uri)) mayBeFolders.add(uri);
      this.changed.add(uri);
      yield;
    }
    // A folder that is deleted, or swapped for another, is reported without the files that were in it.
    for (const uri of mayBeFolders.size > 0 ? this.known() : []) {
      if ([...foldersAbove(uri)].some((folder) => mayBeFolders.has(folder))) this.changed.add(uri);
      yield;
    }
  }

  private async readChanges(): Promise<void> {
    const { files, loader, folders, slices } = this.session;
    await finishInSlices(this.takingEvents(), slices.pause);
    for (const uri of this.changed) {
      this.changed.delete(uri);
      if (IGNORE_FILE_NAMES.includes(fileNameOf(uri))) {
        this.needsScan ||= await this.isWanted(folderOf(uri), true);
      } else if (await this.isFolder(uri)) {
        if (await this.isWanted(uri, true)) for (const inside of await walk(files, uri)) this.changed.add(inside);
      } else if (loader.needed.has(uri) || (isManifestName(uri) && (await this.isWanted(uri, false)))) {
        await loader.read(uri);
      } else {
        loader.remove(uri);
      }
      await slices.pause();
    }
    await loader.commit(folders, folders);
  }

  /** A patch must not show false errors while the rest is being read, nor when no folder is open. */
  async readAround(uri: string): Promise<void> {
    const { files, loader, documents, folders } = this.session;
    try {
      for (const root of folders) await files.allow(root);
      await files.allowAround(uri);
      await loader.readAbove([uri]);
      documents.flush();
      await loader.commit(folders, folders, 'needed');
    } catch (error) {
      this.session.reportCrash('indexing', error);
    }
  }
}

export function registerIndexer(session: Session): void {
  const indexer = new Indexer(session);
  session.ready.event(() => indexer.scan());
  session.foldersChanged.event(() => indexer.scan());
  session.filesChanged.event((events) => indexer.note(events));
  session.documents.onDidOpen(({ uri }) => {
    if (isProjectUri(uri)) session.prepareWith(() => indexer.readAround(canonicalUri(uri)));
  });
  session.documents.onDidClose(({ uri }) => indexer.afterClose(canonicalUri(uri)));
}
