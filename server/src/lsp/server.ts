import { ErrorCodes, ResponseError, TextDocumentSyncKind, type Connection } from 'vscode-languageserver';
import { registerBaseline } from './diagnostics/baseline';
import { registerCharts } from './features/charts';
import { registerCluster } from './features/cluster';
import { registerCodeActions } from './features/code-actions';
import { registerCodeLenses } from './features/code-lenses';
import { registerPublisher } from './diagnostics/publisher';
import { registerEditing } from './features/editing';
import { registerIndexer } from './files/indexer';
import { registerMap } from './features/map';
import { registerNavigation } from './features/navigation';
import type { Platform } from './platform';
import { registerPulumi } from './features/pulumi';
import { registerRelease } from './features/release';
import { registerRename } from './features/rename';
import { Session } from './session';
import { registerStatus } from './features/status';
import { registerStorage } from './features/storage';
import { registerWatchers } from './files/watchers';

const FEATURES = [
  registerWatchers,
  registerPublisher,
  registerEditing,
  registerCodeActions,
  registerCodeLenses,
  registerRelease,
  registerBaseline,
  registerIndexer,
  registerCharts,
  registerNavigation,
  registerRename,
  registerMap,
  registerStatus,
  registerStorage,
  registerCluster,
  registerPulumi,
];

export function serve(connection: Connection, platform: Platform): void {
  let isInitialized = false;
  // This gets every request that has no handler, and the handlers are registered by `initialize`.
  connection.onRequest((method) =>
    isInitialized
      ? new ResponseError(ErrorCodes.MethodNotFound, `Kubestow has no request ${method}.`)
      : new ResponseError(ErrorCodes.ServerNotInitialized, 'The first request must be initialize.'),
  );
  connection.onInitialize((client) => {
    isInitialized = true;
    const session = new Session(connection, client, platform);
    session.addCapabilities({
      textDocumentSync: { openClose: true, save: true, change: TextDocumentSyncKind.Incremental },
    });
    connection.onShutdown(() => {
      session.isClosed = true;
    });
    for (const register of FEATURES) register(session);
    return { capabilities: session.capabilities, serverInfo: { name: 'Kubestow', version: platform.version } };
  });
  connection.listen();
}
