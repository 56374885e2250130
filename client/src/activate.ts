// What the extension does on the desktop and in a browser alike.
import { workspace, type ExtensionContext, type TextDocument } from 'vscode';
import type { BaseLanguageClient, LanguageClientOptions } from 'vscode-languageclient';
import { registerBaseline } from './edits/baseline';
import { registerCharts } from './charts';
import { registerCluster } from './cluster/commands';
import { registerFiles } from './files';
import { registerFirstSteps } from './first-steps';
import { Host, isManifest, LANGUAGES } from './host';
import { registerMap } from './map/panel';
import { registerNewManifest } from './editing/new-manifest';
import { registerPulumi } from './pulumi/commands';
import { registerRedHat } from './editing/red-hat';
import { registerRelease } from './release';
import { registerRename } from './editing/rename';
import { registerStatusReport } from './status/report';
import { registerStorageView } from './storage/view';
import { TypedTextGuard } from './editing/typed-text';

const FEATURES = [
  registerFiles,
  registerFirstSteps,
  registerRelease,
  registerBaseline,
  registerCharts,
  registerNewManifest,
  registerRedHat,
  registerRename,
  registerPulumi,
  registerStatusReport,
  registerCluster,
  registerMap,
  registerStorageView,
];

const typedText = new TypedTextGuard();

export const CLIENT_OPTIONS: LanguageClientOptions = {
  middleware: { provideCompletionItem: typedText.provideCompletionItem },
  documentSelector: LANGUAGES.map((language) => ({ language })),
  initializationOptions: () => ({
    hasCommands: true,
    readsFiles: true,
    isTrusted: workspace.isTrusted,
    kubestow: JSON.parse(JSON.stringify(workspace.getConfiguration().get('kubestow'))),
  }),
};

/** Any JSON file activates the extension, so the server starts only once there is a manifest. */
async function startWhenNeeded({ context, client }: Host): Promise<void> {
  if (workspace.textDocuments.some(isManifest)) return client.start();
  const look = (document: TextDocument): void => {
    if (!isManifest(document)) return;
    for (const listener of listeners) listener.dispose();
    void client.start();
  };
  const listeners = [
    workspace.onDidOpenTextDocument(look),
    workspace.onDidChangeTextDocument(({ document }) => look(document)),
  ];
  context.subscriptions.push(...listeners);
  const [yaml] = await workspace.findFiles('**/*.{yaml,yml}', '**/{node_modules,.*}/**', 1);
  if (yaml) await client.start();
}

export async function activateWith(
  context: ExtensionContext,
  client: BaseLanguageClient,
  restart: () => Promise<void>,
): Promise<void> {
  const host = new Host(context, client);
  context.subscriptions.push(...typedText.listen());
  for (const register of FEATURES) register(host);
  host.command('restartServer', () => (host.client.isRunning() ? restart() : host.client.start()));
  host.command('showLog', () => host.client.outputChannel.show());
  await startWhenNeeded(host);
}
