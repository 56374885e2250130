import { workspace, type ExtensionContext } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import { Host, LANGUAGES } from './host';
import { registerMap } from './map';
import { registerPulumi } from './pulumi';
import { registerStatusReport } from './status-report';

export async function activate(context: ExtensionContext): Promise<void> {
  const client = new LanguageClient('kubestow', 'Kubestow', { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc }, {
    documentSelector: LANGUAGES.map((language) => ({ language })),
    initializationOptions: () => ({ hasCommands: true, kubestow: workspace.getConfiguration().get('kubestow') }),
    synchronize: { configurationSection: 'kubestow' },
  });
  const host = new Host(context, client);
  for (const register of [registerPulumi, registerStatusReport, registerMap]) register(host);
  context.subscriptions.push(client);
  await client.start();
}
