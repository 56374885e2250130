import { TextDocumentSyncKind, type Connection } from 'vscode-languageserver';
import { registerBaseline } from './baseline';
import { registerCodeActions } from './code-actions';
import { registerCodeLenses } from './code-lenses';
import { registerPublisher } from './publisher';
import { registerEditing } from './editing';
import { registerIndexer } from './indexer';
import { registerMap } from './map';
import { registerNavigation } from './navigation';
import type { Platform } from './platform';
import { registerPulumi } from './pulumi';
import { registerRelease } from './release';
import { registerRename } from './rename';
import { Session } from './session';
import { registerStatus } from './status';
import { registerWatchers } from './watchers';

const FEATURES = [
  registerWatchers,
  registerPublisher,
  registerEditing,
  registerCodeActions,
  registerCodeLenses,
  registerRelease,
  registerBaseline,
  registerIndexer,
  registerNavigation,
  registerRename,
  registerMap,
  registerStatus,
  registerPulumi,
];

export function serve(connection: Connection, platform: Platform): void {
  connection.onInitialize((client) => {
    const session = new Session(connection, client, platform);
    session.addCapabilities({
      textDocumentSync: { openClose: true, save: true, change: TextDocumentSyncKind.Incremental },
    });
    connection.onShutdown(() => void (session.isClosed = true));
    for (const register of FEATURES) register(session);
    return { capabilities: session.capabilities, serverInfo: { name: 'Kubestow', version: platform.version } };
  });
  connection.listen();
}
