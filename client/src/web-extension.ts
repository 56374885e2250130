// The entry point in a browser, where the server runs in a web worker.
import { Uri, workspace, type ExtensionContext } from 'vscode';
import {
  BrowserMessageReader,
  BrowserMessageWriter,
  LanguageClient,
  type MessageTransports,
} from 'vscode-languageclient/browser';
import { activateWith, CLIENT_OPTIONS } from './activate';

declare const Worker: new (url: string, options: { name: string }) => { terminate(): void };

let running: LanguageClient | undefined;

/** VS Code starts no worker from the path of an extension that is installed on a remote machine. */
async function addressOfServer({ extensionUri }: ExtensionContext): Promise<string> {
  const code = await workspace.fs.readFile(Uri.joinPath(extensionUri, 'dist', 'web-server.js'));
  return URL.createObjectURL(new Blob([code], { type: 'text/javascript' }));
}

export function activate(context: ExtensionContext): Promise<void> {
  let worker: InstanceType<typeof Worker> | undefined;
  let script: Promise<string> | undefined;
  const startWorker = async (): Promise<MessageTransports> => {
    worker?.terminate();
    worker = new Worker(await (script ??= addressOfServer(context)), { name: 'Kubestow' });
    // Given the worker itself, the client would not know it for one: VS Code wraps the constructor.
    return { reader: new BrowserMessageReader(worker), writer: new BrowserMessageWriter(worker) };
  };
  const client = (running = new LanguageClient('kubestow', 'Kubestow', startWorker, CLIENT_OPTIONS));
  return activateWith(context, client, () => client.stop().then(() => client.start()));
}

export function deactivate(): Promise<void> | undefined {
  return running?.dispose();
}
