// Pasted text and a live cluster, as someone on call meets them. kubectl and the API server are real.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { clusterTools, startCluster } from '../../../scripts/lib/cluster.mjs';
import { pvc, sc } from '../../support/storage';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

test('on call', needsWorkbench, async (t) => {
  const cluster = await startCluster();
  t.after(() => cluster.stop());
  const create = (manifest) => cluster.kubectl(['create', '-f', '-'], manifest);
  await create(`${sc('fast')}---\n${pvc('ledger', { size: '5Gi', storageClassName: 'fsat' })}`);
  const described = await cluster.kubectl(['describe', 'pvc,storageclass']);
  process.env.KUBECONFIG = cluster.kubeconfig;
  process.env.PATH = clusterTools() + delimiter + process.env.PATH;

  const chat = `Ledger will not start. I ran this:\n\n\`\`\`\n$ kubectl describe pvc,storageclass\n${described}\`\`\`\n`;
  const files = { 'chat.md': chat, 'claim.yaml': pvc('ledger', { size: '5Gi', storageClassName: 'fast' }) };
  const settings = { 'security.workspace.trust.startupPrompt': 'never' };
  const workbench = await openWorkbench({ files, settings, trust: true });
  t.after(() => workbench.close());
  const { page, command, pick } = workbench;
  const shows = (text) => workbench.webview().getByText(text).first().waitFor();
  const choose = async (title, label) => {
    await page.locator('.quick-input-title', { hasText: title }).waitFor();
    await pick(label);
  };
  const restricted = page.locator('.statusbar-item', { hasText: 'Restricted Mode' });
  await restricted.waitFor();

  await workbench.step(t, 'a description in any tab is explained, and evidence leads to its line', async () => {
    await command('Explain Storage Status');
    await shows('its class fsat does not exist; did you mean fast?');
    await workbench.photograph('status-description');
    const line = chat.split('\n').findIndex((text) => text.startsWith('StorageClass:')) + 1;
    await workbench
      .webview()
      .getByRole('link', { name: `Line ${line}`, exact: true })
      .click();
    await workbench.cursorReaches(line);
  });

  await workbench.step(t, 'a selection and the clipboard are explained alone', async () => {
    await workbench.goTo(5);
    for (let count = 0; count < 13; count++) await page.keyboard.press('Shift+ArrowDown');
    await page.keyboard.press('Control+c');
    await command('Explain Storage Status of the Selection');
    await shows('Storage status of lines 5 to 18 of chat.md');
    await shows('its class fsat could be missing');
    await command('Explain Storage Status of the Clipboard');
    await shows('Storage status of Untitled-1');
    await shows('its class fsat could be missing');
  });

  await workbench.step(t, 'an untrusted workspace runs no kubectl', async () => {
    await command('Explain Storage Status of a Cluster');
    await page.locator('.notification-toast', { hasText: 'only in a trusted workspace' }).waitFor();
    await command('Notifications: Clear All Notifications');
    await restricted.click();
    await page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await restricted.waitFor({ state: 'hidden' });
    await page.keyboard.press('Escape');
  });

  await workbench.step(t, 'the cluster is explained, and Refresh reads it again', async () => {
    await command('Explain Storage Status of a Cluster');
    await choose('Which context', 'local');
    await choose('Which namespace', 'default');
    await shows('Storage status of local (default)');
    await shows('its class fsat does not exist');
    await workbench.photograph('status-cluster');
    await create(sc('fsat'));
    await workbench.webview().getByRole('link', { name: 'Refresh' }).click();
    await shows('1 waiting');
  });

  await workbench.step(t, 'the cluster is the baseline of edits', async () => {
    await workbench.openFile('claim.yaml');
    await command('Compare Edits with a Cluster');
    await choose('Which context', 'local');
    await choose('Which namespace', 'default');
    await page.locator('.statusbar-item', { hasText: 'local, namespace default' }).waitFor();
    await command('View: Focus Problems');
    await workbench.problem('storageClassName').first().waitFor();
    await workbench.photograph('changes-cluster');
  });

  await workbench.step(t, 'its release and classes are written to the configuration', async () => {
    await command("Write Cluster's Release and Classes");
    await choose('Which context', 'local');
    await page.locator('.notification-toast', { hasText: 'Wrote Kubernetes 1.34 and 2 storage classes' }).waitFor();
    assert.match(readFileSync(join(workbench.folder, '.kubestow.yaml'), 'utf8'), /1\.34[^]*- fast\n +- fsat\n/);
  });
});
