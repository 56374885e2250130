// What edits are compared with: the status item, the picker that changes it, and the page of a safe route.
import { commands, ConfigurationTarget, StatusBarAlignment, ThemeColor, Uri, window, workspace } from 'vscode';
import type { BaselineStatus } from '../../../server/src/protocol';
import { branchNames, repositories, watchRepositories } from './repositories';
import { registerDeletedFiles } from './deleted-files';
import type { Host } from '../host';
import { registerPlan } from './plan';

const ROUTE_SCHEME = 'kubestow-route';

interface Choice {
  readonly since?: string;
  readonly against?: string;
}

async function pickMergeBase(): Promise<Choice | undefined> {
  const branch = await window.showQuickPick(branchNames(), { title: 'The branch that yours will be merged into' });
  return branch === undefined ? undefined : { since: `${branch}...` };
}

async function askRevision(): Promise<Choice | undefined> {
  const since = await window.showInputBox({ title: 'A commit, tag or branch', placeHolder: 'v1.4.0' });
  return since ? { since } : undefined;
}

async function pickPath(isFolder: boolean): Promise<Choice | undefined> {
  const defaultUri = workspace.workspaceFolders?.[0]?.uri;
  const options = { defaultUri, canSelectFiles: !isFolder, canSelectFolders: isFolder, openLabel: 'Compare' };
  const [uri] = (await window.showOpenDialog(options)) ?? [];
  const isInside = defaultUri && uri?.path.startsWith(`${defaultUri.path}/`);
  return uri && { against: isInside ? uri.path.slice(defaultUri.path.length + 1) : uri.fsPath };
}

/** What is read from a cluster is no setting, so there is no choice to save. */
async function pickCluster(): Promise<undefined> {
  await commands.executeCommand('kubestow.compareWithCluster');
}

async function selectBaseline(host: Host): Promise<void> {
  const items: { label: string; description: string; choose: () => Choice | Promise<Choice | undefined> }[] = [
    { label: 'HEAD', description: 'the last commit', choose: () => ({ since: 'HEAD' }) },
    { label: 'Merge base with a branch…', description: 'what a pull request would change', choose: pickMergeBase },
    { label: 'Another revision…', description: 'a commit, tag or branch', choose: askRevision },
    { label: 'A live cluster…', description: 'read once with kubectl', choose: pickCluster },
    { label: 'A cluster dump…', description: 'from kubectl get -o yaml', choose: () => pickPath(false) },
    { label: 'A folder…', description: 'of earlier manifests', choose: () => pickPath(true) },
    { label: 'Nothing', description: 'do not check edits', choose: () => ({ since: '' }) },
  ];
  const choice = await (await window.showQuickPick(items, { title: 'Compare edits with' }))?.choose();
  if (!choice) return;
  host.notify('kubestow/clusterBaseline', {});
  const target = workspace.workspaceFolders ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  const settings = workspace.getConfiguration('kubestow.changes');
  if (choice.since !== undefined) await settings.update('since', choice.since, target);
  await settings.update(
    'against',
    choice.against ?? (settings.inspect('against')?.globalValue ? '' : undefined),
    target,
  );
}

function registerStatusItem(host: Host): void {
  const statuses = new Map<string, BaselineStatus>();
  const item = window.createStatusBarItem('baseline', StatusBarAlignment.Right, 99);
  item.name = 'Kubestow: Baseline';
  item.command = 'kubestow.showPlan';

  const update = (): void => {
    const document = window.activeTextEditor?.document;
    const status = document && statuses.get(host.uriOf(document));
    if (!status?.hasStorage) return item.hide();
    const { label, problem, isLoading } = status;
    if (isLoading) {
      item.text = '$(sync~spin) Loading baseline';
      item.tooltip = 'Kubestow is reading what edits are compared with. Findings about edits come after that.';
      item.backgroundColor = undefined;
      return item.show();
    }
    // In a status item, `$(name)` is an icon.
    item.text = `$(${problem ? 'warning' : 'git-compare'}) ${label?.replaceAll('$(', '\\$(') ?? 'No baseline'}`;
    const state = label
      ? `Kubestow checks the edits from ${label} to this file.`
      : 'Kubestow does not check edits of this file.';
    item.tooltip = `${problem ?? state} Click for the plan, or to compare with something else.`;
    item.backgroundColor = problem ? new ThemeColor('statusBarItem.warningBackground') : undefined;
    item.show();
  };

  host.context.subscriptions.push(
    item,
    window.onDidChangeActiveTextEditor(update),
    workspace.onDidCloseTextDocument((document) => statuses.delete(host.uriOf(document))),
    host.client.onNotification('kubestow/baseline', (status: BaselineStatus) => {
      statuses.set(status.uri, status);
      update();
    }),
  );
}

export function registerBaseline(host: Host): void {
  const { client, context } = host;
  registerStatusItem(host);
  const plan = registerPlan(host);
  const showDeleted = registerDeletedFiles(host);
  context.subscriptions.push(
    host.onNotification('kubestow/compared', ({ deletedFiles }) => {
      plan.refresh();
      void showDeleted(deletedFiles);
    }),
  );
  host.command('selectBaseline', () => selectBaseline(host));
  host.command('showRoute', (markdown: string) =>
    commands.executeCommand(
      'markdown.showPreviewToSide',
      Uri.from({ scheme: ROUTE_SCHEME, path: '/Safe route.md', query: markdown }),
    ),
  );
  context.subscriptions.push(
    workspace.registerTextDocumentContentProvider(ROUTE_SCHEME, { provideTextDocumentContent: ({ query }) => query }),
    client.onRequest('kubestow/repositories', repositories),
  );
  // A server that is yet to start asks by itself.
  const onChange = (): void => {
    if (client.isRunning()) host.notify('kubestow/baselineOutdated', {});
  };
  void watchRepositories(onChange, context.subscriptions);
}
