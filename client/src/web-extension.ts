// The entry point in a browser, where the server runs in a web worker.
import { Uri, type ExtensionContext } from 'vscode';
import { LanguageClient } from 'vscode-languageclient/browser';
import { activateWith, CLIENT_OPTIONS } from './activate';

declare const Worker: new (url: string) => { terminate(): void };

let running: LanguageClient | undefined;

export function activate(context: ExtensionContext): Promise<void> {
  let worker: InstanceType<typeof Worker> | undefined;
  const startWorker = async (): Promise<typeof worker> => {
    worker?.terminate();
    return (worker = new Worker(Uri.joinPath(context.extensionUri, 'dist', 'web-server.js').toString(true)));
  };
  const client = (running = new LanguageClient('kubestow', 'Kubestow', startWorker, CLIENT_OPTIONS));
  return activateWith(context, client, () => client.stop().then(() => client.start()));
}

export function deactivate(): Promise<void> | undefined {
  return running?.dispose();
}
