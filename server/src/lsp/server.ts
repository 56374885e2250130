import { TextDocumentSyncKind, type Connection } from 'vscode-languageserver';
import { VERSION } from '../io/installation';
import { registerCodeActions } from './code-actions';
import { registerCodeLenses } from './code-lenses';
import { registerDiagnostics } from './diagnostics';
import { registerEditing } from './editing';
import { registerIndexer } from './indexer';
import { registerMap } from './map';
import { registerNavigation } from './navigation';
import { registerPulumi } from './pulumi';
import { registerRelease } from './release';
import { Session } from './session';
import { registerStatus } from './status';
import { registerSurroundings } from './watchers';

const FEATURES = [
  registerSurroundings,
  registerDiagnostics,
  registerEditing,
  registerCodeActions,
  registerCodeLenses,
  registerRelease,
  registerIndexer,
  registerNavigation,
  registerMap,
  registerStatus,
  registerPulumi,
];

export function serve(connection: Connection): void {
  connection.onInitialize((client) => {
    const session = new Session(connection, client);
    session.addCapabilities({
      textDocumentSync: { openClose: true, save: true, change: TextDocumentSyncKind.Incremental },
    });
    for (const register of FEATURES) register(session);
    return { capabilities: session.capabilities, serverInfo: { name: 'Kubestow', version: VERSION } };
  });
  connection.listen();
}
