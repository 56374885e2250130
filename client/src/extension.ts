import type { ExtensionContext } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import { activateWith, CLIENT_OPTIONS } from './activate';

let running: LanguageClient | undefined;

export function activate(context: ExtensionContext): Promise<void> {
  const run = { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
  // .vscode/launch.json attaches to this port.
  const debug = { ...run, options: { execArgv: ['--nolazy', '--inspect=127.0.0.1:6009'] } };
  const client = (running = new LanguageClient('kubestow', 'Kubestow', { run, debug }, CLIENT_OPTIONS));
  return activateWith(context, client, () => client.restart());
}

export function deactivate(): Promise<void> | undefined {
  return running?.dispose();
}
