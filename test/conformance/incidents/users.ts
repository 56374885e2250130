// Users of the test cluster, and the audit log of what they ask of it.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The one namespace that the user `developer` may read. */
export const OWN_NAMESPACE = 'missing-class';
const userName = (account) => `system:serviceaccount:${OWN_NAMESPACE}:${account}`;

/** Give `flags` to the API server. `requests` are those of the users below. */
export function auditLog() {
  const folder = mkdtempSync(join(tmpdir(), 'kubestow-audit-'));
  const rules = [{ level: 'Metadata', users: ['operator', 'developer'].map(userName) }];
  const policy = { apiVersion: 'audit.k8s.io/v1', kind: 'Policy', rules };
  writeFileSync(join(folder, 'policy'), JSON.stringify(policy));
  return {
    flags: [`--audit-policy-file=${join(folder, 'policy')}`, `--audit-log-path=${join(folder, 'log')}`],
    requests: () =>
      readFileSync(join(folder, 'log'), 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    remove: () => rmSync(folder, { recursive: true, force: true }),
  };
}

/**
 * A kubeconfig with a context for each of three users. `operator` may do anything, so that only Kubestow keeps to
 * reading. `developer` may read some kinds of one namespace, and `expired` has a token that the server does not know.
 */
export async function kubeconfigWithUsers({ kubectl, kubeconfig }) {
  const run = (command) => kubectl([...command.split(' '), `--namespace=${OWN_NAMESPACE}`]);
  const tokens = { expired: 'no-longer-valid' };
  for (const account of ['operator', 'developer']) {
    await run(`create serviceaccount ${account}`);
    tokens[account] = (await run(`create token ${account}`)).trim();
  }
  await run(`create clusterrolebinding operator --clusterrole=cluster-admin --user=${userName('operator')}`);
  await run('create role reader --verb=get,list --resource=persistentvolumeclaims,pods,events');
  await run(`create rolebinding reader --role=reader --user=${userName('developer')}`);
  const names = Object.keys(tokens);
  return {
    ...JSON.parse(readFileSync(kubeconfig, 'utf8')),
    'current-context': 'operator',
    users: names.map((name) => ({ name, user: { token: tokens[name] } })),
    contexts: names.map((name) => ({ name, context: { cluster: 'local', user: name, namespace: OWN_NAMESPACE } })),
  };
}
