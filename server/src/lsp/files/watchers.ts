// Follows what changes around the documents: settings, workspace folders, files on disk and other extensions.
import {
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  DidChangeWorkspaceFoldersNotification,
  FileChangeType,
} from 'vscode-languageserver';
import { canonicalUri } from '../../service';
import { folderUri, type Session } from '../session';
import { ownSettings, readSettings } from '../settings';

// A client may refuse a request or never answer it, and the defaults then stand.
const ignoreRefusal = (): undefined => undefined;

function followSettings(session: Session): void {
  const { connection, client } = session;
  const { configuration: canBeAsked, didChangeConfiguration } = client.capabilities.workspace ?? {};
  const apply = (sent: unknown): void => {
    const own = { ...ownSettings(client.initializationOptions), ...ownSettings(sent) };
    const before = JSON.stringify(session.settings);
    session.settings = readSettings(own, (message) => session.showProblem(message));
    if (JSON.stringify(session.settings) !== before) session.refresh();
  };
  const ask = (): void => {
    if (canBeAsked) void connection.workspace.getConfiguration('kubestow').then(apply, ignoreRefusal);
  };

  session.ready.event(() => {
    ask();
    if (!didChangeConfiguration?.dynamicRegistration) return;
    connection.client.register(DidChangeConfigurationNotification.type, { section: 'kubestow' }).catch(ignoreRefusal);
  });
  // Some clients send the settings, and some only say that they have changed.
  connection.onDidChangeConfiguration(({ settings }) =>
    Object.keys(ownSettings(settings)).length > 0 || !canBeAsked ? apply(settings) : ask(),
  );
}

function followDisk(session: Session): void {
  const { connection } = session;

  session.ready.event(() => {
    if (!session.client.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration) return;
    connection.client
      .register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] })
      .catch(ignoreRefusal);
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    session.filesChanged.fire(changes);
  });
  connection.onDidSaveTextDocument(({ textDocument }) =>
    session.filesChanged.fire([{ uri: textDocument.uri, type: FileChangeType.Changed }]),
  );

  session.addCapabilities({ workspace: { workspaceFolders: { supported: true, changeNotifications: true } } });
  connection.onNotification(DidChangeWorkspaceFoldersNotification.type, ({ event }) => {
    const removed = new Set(event.removed.map(({ uri }) => folderUri(uri)));
    session.folders = [
      ...session.folders.filter((uri) => !removed.has(uri)),
      ...event.added.map(({ uri }) => folderUri(uri)),
    ];
    session.foldersChanged.fire();
  });
}

export function registerWatchers(session: Session): void {
  session.connection.onInitialized(() => session.ready.fire());
  followSettings(session);
  followDisk(session);
  session.onNotification('kubestow/redHat', (state) => {
    const document = session.documents.get(state.uri);
    if (document) session.redHat.set(document, state);
    session.stale.fire([canonicalUri(state.uri)]);
  });
}
