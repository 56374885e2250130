// The workspace's files: on the server's own disk, or wherever Kubestow's extension has them.
import { fromBase64 } from '@exodus/bytes/base64.js';
import type { Connection } from 'vscode-languageserver';
import { ConfinedFiles } from '../../project/confined-files';
import type { FileSystem } from '../../project/file-system';
import type { ServerRequests } from '../../protocol';

const NOWHERE: FileSystem = {
  stat: async () => undefined,
  read: () => Promise.reject(new Error('it is not on a disk')),
  list: async () => [],
  realUri: async () => undefined,
  gitIndex: async () => undefined,
};

function throughClient(connection: Connection): FileSystem {
  const ask = <M extends keyof ServerRequests>(method: M, uri: string): Promise<ServerRequests[M]['result']> =>
    connection.sendRequest(method, { uri });
  return {
    stat: async (uri) => (await ask('kubestow/stat', uri)) ?? undefined,
    read: async (uri) => fromBase64(await ask('kubestow/readFile', uri)),
    list: (uri) => ask('kubestow/readFolder', uri),
    realUri: NOWHERE.realUri,
    gitIndex: NOWHERE.gitIndex,
  };
}

export function workspaceFiles(
  connection: Connection,
  disk: FileSystem | undefined,
  canAskClient: boolean,
): ConfinedFiles {
  const elsewhere = canAskClient ? throughClient(connection) : NOWHERE;
  const holding = (uri: string): FileSystem => (disk && uri.startsWith('file:') ? disk : elsewhere);
  return new ConfinedFiles({
    stat: (uri) => holding(uri).stat(uri),
    read: (uri, size) => holding(uri).read(uri, size),
    list: (uri) => holding(uri).list(uri),
    realUri: (uri) => holding(uri).realUri(uri),
    gitIndex: (uri) => holding(uri).gitIndex(uri),
  });
}
