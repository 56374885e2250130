import { commands, Uri, workspace, type ExtensionContext } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';
import { Host, LANGUAGES } from './host';
import { registerMap } from './map';
import { registerNewManifest } from './new-manifest';
import { registerPulumi } from './pulumi';
import { registerRedHat } from './red-hat';
import { registerRelease } from './release';
import { registerStatusReport } from './status-report';

const FEATURES = [
  registerRelease,
  registerNewManifest,
  registerRedHat,
  registerPulumi,
  registerStatusReport,
  registerMap,
];

let client: LanguageClient | undefined;

function createClient(context: ExtensionContext): LanguageClient {
  const run = { module: context.asAbsolutePath('dist/server.js'), transport: TransportKind.ipc };
  // .vscode/launch.json attaches to this port.
  const debug = { ...run, options: { execArgv: ['--nolazy', '--inspect=127.0.0.1:6009'] } };
  return new LanguageClient(
    'kubestow',
    'Kubestow',
    { run, debug },
    {
      documentSelector: LANGUAGES.map((language) => ({ language })),
      initializationOptions: () => ({ hasCommands: true, kubestow: workspace.getConfiguration().get('kubestow') }),
    },
  );
}

export async function activate(context: ExtensionContext): Promise<void> {
  const host = new Host(context, (client = createClient(context)));
  for (const register of FEATURES) register(host);
  host.command('restartServer', () => (host.client.isRunning() ? host.client.restart() : host.client.start()));
  host.command('showLog', () => host.client.outputChannel.show());
  host.command('showRule', (code: string) =>
    commands.executeCommand(
      'markdown.showPreviewToSide',
      Uri.joinPath(context.extensionUri, 'docs', 'rules.md').with({ fragment: code }),
    ),
  );
  await host.client.start();
}

export function deactivate(): Promise<void> | undefined {
  return client?.dispose();
}
