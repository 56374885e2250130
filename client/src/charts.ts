// Pulls the charts that the workspace names, and says once why some are not rendered.
import { commands, env, ProgressLocation, Uri, window, workspace } from 'vscode';
import { plainText, type Host } from './host';

const INSTALL_PAGE = 'https://helm.sh/docs/intro/install/';

async function pullCharts(host: Host): Promise<void> {
  if (!workspace.isTrusted) throw new Error('Pulling charts runs helm, so it needs a trusted workspace.');
  const { pulled, failures } = await window.withProgress(
    { location: ProgressLocation.Notification, title: 'Kubestow: pulling charts' },
    () => host.request('kubestow/pullCharts', {}),
  );
  for (const failure of failures) host.client.warn(failure, undefined, false);
  const more = failures.length > 1 ? ` ${failures.length - 1} more are in Kubestow's log.` : '';
  const done = pulled === 1 ? '1 chart is at hand.' : `${pulled} charts are at hand.`;
  if (failures[0]) void window.showErrorMessage(plainText(failures[0] + more));
  else void window.showInformationMessage(pulled === 0 ? 'The files name no chart that must be pulled.' : done);
}

export function registerCharts(host: Host): void {
  host.command('pullCharts', () => pullCharts(host));
  host.context.subscriptions.push(
    // The server learns at its start whether it may run Helm.
    workspace.onDidGrantWorkspaceTrust(
      () => host.client.isRunning() && commands.executeCommand('kubestow.restartServer'),
    ),
    host.onNotification('kubestow/chartsNotRendered', async ({ cause, message }) => {
      const action = cause === 'no-helm' ? 'Install Helm' : 'Pull Charts';
      if ((await window.showInformationMessage(plainText(message), action)) === undefined) return;
      await (cause === 'no-helm'
        ? env.openExternal(Uri.parse(INSTALL_PAGE))
        : commands.executeCommand('kubestow.pullCharts'));
    }),
  );
}
