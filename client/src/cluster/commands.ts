// The commands that read a live cluster. What they read is a read-only document, kept in memory only.
import { commands, EventEmitter, Range, Uri, window, workspace, WorkspaceEdit, type TextDocument } from 'vscode';
import type { ClusterTarget } from '../../../server/src/protocol';
import { pickContext, pickTarget, readCluster } from './access';
import { plainText, type Host } from '../host';

export const CLUSTER_SCHEME = 'kubestow-cluster';
const CONFIGURATION_NAMES = ['.kubestow.yaml', '.kubestow.yml'];
// After a reload the cluster is not read again unasked.
const NOT_READ = '# The cluster has not been read in this window. Choose Refresh in its status report.\n';

type View = ClusterTarget & { readonly purpose: 'explain' | 'map' };

function uriOf(view: View): Uri {
  const name = `${view.context} (${view.namespace ?? 'all namespaces'})`.replaceAll('/', '_');
  return Uri.from({ scheme: CLUSTER_SCHEME, path: `/${name}.yaml`, query: JSON.stringify(view) });
}

class ClusterDocuments {
  private readonly texts = new Map<string, string>();
  private readonly changed = new EventEmitter<Uri>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly host: Host) {}

  provideTextDocumentContent(uri: Uri): string {
    return this.texts.get(uri.toString()) ?? NOT_READ;
  }

  /** A report or a map that follows the document is drawn again when its text changes. */
  async read(view: View): Promise<Uri> {
    const uri = uriOf(view);
    const { text } = await readCluster(this.host, view, view.purpose);
    this.texts.set(uri.toString(), text);
    const document = await workspace.openTextDocument(uri);
    if (document.getText() !== text) await this.reload(document);
    return uri;
  }

  /** Resolves once the document has the new text, so that no report is made from the old one. */
  private reload(document: TextDocument): Promise<void> {
    return new Promise((resolve) => {
      const listener = workspace.onDidChangeTextDocument((event) => {
        if (event.document !== document) return;
        listener.dispose();
        resolve();
      });
      this.changed.fire(document.uri);
    });
  }
}

async function openConfiguration(folder: Uri): Promise<TextDocument | undefined> {
  for (const name of CONFIGURATION_NAMES) {
    const document = await workspace.openTextDocument(Uri.joinPath(folder, name)).then(undefined, () => undefined);
    if (document) return document;
  }
  return undefined;
}

async function writeSettings(host: Host): Promise<void> {
  const [first, second] = workspace.workspaceFolders ?? [];
  if (!first) throw new Error('Open a folder first, since .kubestow.yaml belongs to one.');
  const folder = second ? await window.showWorkspaceFolderPick() : first;
  if (!folder) return;
  const dump = await readCluster(host, { context: await pickContext(host) }, 'settings');
  const existing = await openConfiguration(folder.uri);
  const { text, message } = await host.request('kubestow/clusterSettings', {
    configuration: existing?.getText() ?? '',
    dump,
  });
  if (text === undefined) throw new Error(message);
  const uri = existing?.uri ?? Uri.joinPath(folder.uri, '.kubestow.yaml');
  const edit = new WorkspaceEdit();
  if (!existing) edit.createFile(uri);
  edit.replace(uri, new Range(0, 0, existing?.lineCount ?? 0, 0), text);
  if (!(await workspace.applyEdit(edit))) throw new Error('.kubestow.yaml could not be written.');
  const { document } = await window.showTextDocument(uri);
  await document.save();
  void window.showInformationMessage(message);
}

export function registerCluster(host: Host): void {
  const documents = new ClusterDocuments(host);
  host.context.subscriptions.push(workspace.registerTextDocumentContentProvider(CLUSTER_SCHEME, documents));

  const show = async (purpose: View['purpose'], command: string): Promise<unknown> => {
    const uri = await documents.read({ ...(await pickTarget(host)), purpose });
    await window.showTextDocument(uri);
    return commands.executeCommand(command, uri);
  };
  host.command('explainCluster', () => show('explain', 'kubestow.explainStatus'));
  host.command('mapCluster', () => show('map', 'kubestow.showStorageMap'));
  host.command('statusReport.refresh', (view: string) => documents.read(JSON.parse(view) as View));
  host.command('compareWithCluster', async () => {
    const dump = await readCluster(host, await pickTarget(host), 'compare');
    host.notify('kubestow/clusterBaseline', { dump });
    void window.showInformationMessage(plainText(`Edits are now compared with ${dump.label}.`));
  });
  host.command('writeClusterSettings', () => writeSettings(host));
}
