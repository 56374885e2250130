// Problems for files that nobody has opened, on the desktop's extension host and in a browser's.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CLAIM, REFUSED_CLAIM } from '../../support/claims';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

const HOSTS = { "Node's extension host": 'workspace', 'the web worker host': 'web' };

for (const [name, kind] of Object.entries(HOSTS)) {
  test(`in ${name}`, needsWorkbench, async (t) => {
    const files = {
      'open.yaml': CLAIM.replace('name: data', 'name: open'),
      'apps/closed.yaml': REFUSED_CLAIM,
      '.kubestow.yaml': 'kubernetesVersion: "1.30"\n',
    };
    const workbench = await openWorkbench({
      files,
      settings: { 'remote.extensionKind': { 'kubestow.kubestow': [kind] } },
    });
    t.after(() => workbench.close());
    const { page, folder } = workbench;
    const problem = (text) => page.locator('.markers-panel .monaco-list-row', { hasText: text });

    await workbench.step(t, 'the server runs where it was asked to, and reads the configuration', async () => {
      await page.locator('.statusbar-item', { hasText: 'Kubernetes 1.30' }).waitFor();
      const workers = await Promise.all(page.workers().map((worker) => worker.evaluate('self.name')));
      assert.equal(
        workers.some((worker) => worker.includes('Kubestow')),
        kind === 'web',
        String(workers),
      );
    });

    await workbench.step(t, 'a closed file shows in Problems, and follows the disk', async () => {
      await workbench.command('View: Focus Problems');
      await problem('Did you mean ReadWriteOnce').waitFor();
      await workbench.photograph(`problems-${kind}`);
      writeFileSync(join(folder, 'apps/closed.yaml'), CLAIM);
      await problem('closed.yaml').waitFor({ state: 'hidden' });
    });

    await workbench.step(t, 'typing gets completion', async () => {
      await workbench.openFile('open.yaml');
      await page.keyboard.press('Control+End');
      await page.keyboard.type('  volumeMo', { delay: 40 });
      await page.locator('.suggest-widget .monaco-list-row', { hasText: 'volumeMode' }).waitFor();
      await page.keyboard.press('Enter');
    });

    await workbench.step(t, 'the status item says that a picked release overrides the file', async () => {
      await page.locator('.statusbar-item', { hasText: 'Kubernetes 1.30' }).click();
      await workbench.pick('1.33');
      await page.locator('.statusbar-item', { hasText: 'Kubernetes 1.33 (overrides 1.30)' }).waitFor();
      assert.equal(await page.locator('.notification-toast', { hasText: 'Kubestow' }).count(), 0);
    });
  });
}
