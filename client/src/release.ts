// The status item that shows the targeted Kubernetes release, and the picker that changes it.
import { commands, ConfigurationTarget, StatusBarAlignment, window, workspace } from 'vscode';
import type { ReleaseStatus } from '../../server/src/protocol';
import type { Host } from './host';

const SETTING = 'kubestow.kubernetesVersion';
const ORIGINS = {
  setting: `from the setting ${SETTING}`,
  configuration: 'from .kubestow.yaml',
  default: 'the newest that it knows',
};

async function selectRelease({ context }: Host): Promise<void> {
  const choices: string[] = context.extension.packageJSON.contributes.configuration.properties[SETTING].enum;
  const current = workspace.getConfiguration().get(SETTING);
  const items = choices.map((label) => ({
    label,
    description: [label === 'auto' && 'from .kubestow.yaml, or the newest', label === current && '(current)']
      .filter(Boolean)
      .join(' '),
  }));
  const picked = await window.showQuickPick(items, {
    title: 'Kubernetes release',
    placeHolder: 'The release that your cluster runs',
  });
  const target = workspace.workspaceFolders ? ConfigurationTarget.Workspace : ConfigurationTarget.Global;
  if (picked) await workspace.getConfiguration().update(SETTING, picked.label, target);
}

export function registerRelease(host: Host): void {
  const statuses = new Map<string, ReleaseStatus>();
  let isIndexing = false;
  const item = window.createStatusBarItem('release', StatusBarAlignment.Right, 100);
  item.name = 'Kubestow: Kubernetes Release';
  item.command = 'kubestow.selectRelease';

  const update = (): void => {
    const document = window.activeTextEditor?.document;
    const status = document && statuses.get(host.uriOf(document));
    void commands.executeCommand('setContext', 'kubestow.hasStorage', status?.release !== undefined);
    if (!status?.release) return item.hide();
    const { release, origin, overrides } = status;
    item.text = `$(${isIndexing ? 'sync~spin' : 'database'}) Kubernetes ${release}${overrides ? ` (overrides ${overrides})` : ''}`;
    item.tooltip = [
      `Kubestow validates this file against Kubernetes ${release}, ${ORIGINS[origin]}.`,
      overrides &&
        `That overrides the ${overrides} in .kubestow.yaml, which the command line uses. Pick auto to follow the file.`,
      isIndexing && 'The workspace is still being read, so more findings may come.',
      'Click to change the release.',
    ]
      .filter(Boolean)
      .join(' ');
    item.show();
  };

  host.command('selectRelease', () => selectRelease(host));
  host.context.subscriptions.push(
    item,
    window.onDidChangeActiveTextEditor(update),
    workspace.onDidCloseTextDocument((document) => {
      statuses.delete(host.uriOf(document));
      update();
    }),
    host.onNotification('kubestow/indexing', (state) => {
      isIndexing = state.isIndexing;
      update();
    }),
    host.onNotification('kubestow/release', (status) => {
      statuses.set(status.uri, status);
      update();
    }),
  );
}
