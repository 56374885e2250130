// Reads files for the server, where the workspace is not on its disk.
import { toBase64 } from '@exodus/bytes/base64.js';
import { FileSystemError, FileType, workspace, type Uri } from 'vscode';
import type { ServerRequests } from '../../server/src/protocol';
import type { Host } from './host';

function typeOf(type: FileType): 'file' | 'folder' | 'other' {
  if (type & FileType.File) return 'file';
  return type & FileType.Directory ? 'folder' : 'other';
}

export function registerFiles({ client, context }: Host): void {
  const answer = <M extends keyof ServerRequests>(
    method: M,
    read: (uri: Uri) => Promise<ServerRequests[M]['result']>,
  ): void => {
    context.subscriptions.push(
      client.onRequest<unknown, never>(method, ({ uri }: ServerRequests[M]['params']) =>
        read(client.protocol2CodeConverter.asUri(uri)),
      ),
    );
  };
  answer('kubestow/stat', async (uri) => {
    try {
      const { type, size } = await workspace.fs.stat(uri);
      return { type: typeOf(type), size };
    } catch (error) {
      if (error instanceof FileSystemError && ['FileNotFound', 'FileNotADirectory'].includes(error.code)) return null;
      throw error;
    }
  });
  answer('kubestow/readFile', async (uri) => toBase64(await workspace.fs.readFile(uri)));
  answer('kubestow/readFolder', async (uri) =>
    (await workspace.fs.readDirectory(uri)).map(([name, type]) => ({
      name,
      type: type === (FileType.Directory | FileType.SymbolicLink) ? 'link' : typeOf(type),
    })),
  );
}
