// Editors report changes only inside the workspace, and the dump that edits are compared with may lie anywhere.
import { DidChangeWatchedFilesNotification, type Disposable } from 'vscode-languageserver';
import { canonicalUri, fileNameOf, folderOf, isInside } from '../../service';
import type { Session } from '../session';

/** Makes `[` and the like stand for themselves in a glob. */
const escapeGlob = (name: string): string => name.replace(/[[\]{}*?]/g, '[$&]');

export class DumpWatcher {
  private watched: string | undefined;
  private registration: Promise<Disposable | undefined> | undefined;

  constructor(
    private readonly session: Session,
    onChange: () => void,
  ) {
    session.filesChanged.event((events) => {
      const { watched } = this;
      if (watched !== undefined && events.some(({ uri }) => isInside(watched, canonicalUri(uri)))) onChange();
    });
  }

  /** `uri` is that of a file or a folder, which need not exist yet. */
  watch(uri: string | undefined): void {
    if (uri === this.watched) return;
    const { client, connection, folders } = this.session;
    this.watched = uri;
    void this.registration?.then((registration) => registration?.dispose());
    this.registration = undefined;
    const canWatch = client.capabilities.workspace?.didChangeWatchedFiles?.relativePatternSupport;
    if (uri === undefined || !canWatch || folders.some((folder) => isInside(folder, uri))) return;
    const watchers = [
      // A dump is often replaced by a rename, which only a watcher of its folder sees.
      { globPattern: { baseUri: folderOf(uri), pattern: escapeGlob(decodeURIComponent(fileNameOf(uri))) } },
      { globPattern: { baseUri: uri, pattern: '**/*' } },
    ];
    this.registration = connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers })
      .catch(() => undefined);
  }
}
