// The status item that shows the targeted Kubernetes release, and the picker that changes it.
import { ConfigurationTarget, StatusBarAlignment, window, workspace } from 'vscode';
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
  const item = window.createStatusBarItem('release', StatusBarAlignment.Right, 100);
  item.name = 'Kubestow: Kubernetes Release';
  item.command = 'kubestow.selectRelease';

  const update = (): void => {
    const document = window.activeTextEditor?.document;
    const status = document && statuses.get(host.uriOf(document));
    if (!status?.release) return item.hide();
    item.text = `$(database) Kubernetes ${status.release}`;
    item.tooltip = `Kubestow judges this file by Kubernetes ${status.release}, ${ORIGINS[status.origin]}. Click to change it.`;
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
    host.client.onNotification('kubestow/release', (status: ReleaseStatus) => {
      statuses.set(status.uri, status);
      update();
    }),
  );
}
