// Follows what changes around the documents: settings, workspace folders and files on disk.
import { DidChangeWatchedFilesNotification, DidChangeWorkspaceFoldersNotification } from 'vscode-languageserver';
import { canonicalUri } from '../io/uris';
import type { Session } from './session';
import { readSettings } from './settings';

export function registerSurroundings(session: Session): void {
  const { connection } = session;
  const { workspace } = session.client.capabilities;
  session.addCapabilities({ workspace: { workspaceFolders: { supported: true, changeNotifications: true } } });

  connection.onInitialized(() => {
    if (workspace?.didChangeWatchedFiles?.dynamicRegistration) {
      const watchers = [{ globPattern: '**/*' }];
      connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }).catch(() => undefined);
    }
    session.ready.fire();
  });

  connection.onDidChangeConfiguration(({ settings }) => {
    session.settings = readSettings(settings);
    session.settingsChanged.fire();
    session.refresh();
  });

  connection.onDidChangeWatchedFiles(({ changes }) => {
    session.filesChanged.fire(changes.map(({ uri, type }) => ({ uri: canonicalUri(uri), type })));
  });

  connection.onNotification(DidChangeWorkspaceFoldersNotification.type, ({ event }) => {
    const removed = new Set(event.removed.map(({ uri }) => canonicalUri(uri)));
    session.folders = [...session.folders.filter((uri) => !removed.has(uri)), ...event.added.map(({ uri }) => canonicalUri(uri))];
    session.foldersChanged.fire();
  });
}
