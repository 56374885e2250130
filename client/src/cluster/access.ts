// Asks which cluster is meant, and reads it. Every way to kubectl in the extension goes through here.
import { CancellationError, ProgressLocation, QuickPickItemKind, window, workspace } from 'vscode';
import type { ClientRequests, ClusterDump, ClusterTarget } from '../../../server/src/protocol';
import { plainText, type Host } from '../host';

type ClusterMethod = 'kubestow/clusterContexts' | 'kubestow/clusterNamespaces' | 'kubestow/readCluster';

/** A kubeconfig can name a program to run, so nothing is asked in a workspace that is not trusted. */
async function ask<M extends ClusterMethod>(
  { client }: Host,
  title: string,
  method: M,
  params: ClientRequests[M]['params'],
): Promise<ClientRequests[M]['result']> {
  if (!workspace.isTrusted) throw new Error('Kubestow runs kubectl only in a trusted workspace.');
  const options = { location: ProgressLocation.Notification, title: plainText(title), cancellable: true };
  return window.withProgress(options, async (_, token) => {
    try {
      return await client.sendRequest<ClientRequests[M]['result']>(method, params, token);
    } catch (error) {
      throw token.isCancellationRequested ? new CancellationError() : error;
    }
  });
}

export async function pickContext(host: Host): Promise<string> {
  const contexts = await ask(host, 'Asking kubectl for its contexts', 'kubestow/clusterContexts', {});
  if (contexts.length === 0) throw new Error('kubectl has no context. Set up a kubeconfig, or name one in KUBECONFIG.');
  const context = await window.showQuickPick(contexts, { title: 'Which context? Kubestow only reads it' });
  if (context === undefined) throw new CancellationError();
  return context;
}

async function askNamespace(): Promise<string> {
  const name = await window.showInputBox({ title: 'Which namespace?' });
  if (!name) throw new CancellationError();
  return name.trim();
}

export async function pickTarget(host: Host): Promise<ClusterTarget> {
  const context = await pickContext(host);
  const [own = 'default', ...others] = await ask(host, `Connecting to ${context}`, 'kubestow/clusterNamespaces', {
    context,
  });
  const all = { label: 'All namespaces' };
  const another = { label: 'Another namespace…' };
  const items = [
    { label: own, description: "the context's own" },
    all,
    // A user who may not list namespaces has to type the name.
    ...(others.length === 0 ? [another] : [{ label: '', kind: QuickPickItemKind.Separator }]),
    ...others.map((label) => ({ label })),
  ];
  const picked = await window.showQuickPick(items, { title: `Which namespace of ${context}?` });
  if (!picked) throw new CancellationError();
  if (picked === all) return { context };
  return { context, namespace: picked === another ? await askNamespace() : picked.label };
}

export const readCluster = (
  host: Host,
  target: ClusterTarget,
  purpose: ClientRequests['kubestow/readCluster']['params']['purpose'],
): Promise<ClusterDump> =>
  ask(host, `Reading ${target.context} with kubectl`, 'kubestow/readCluster', { ...target, purpose });
