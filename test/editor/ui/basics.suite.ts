import { test } from 'node:test';
import { TINY_CLAIM } from '../../support/claims';
import { eventually } from '../../support/waiting';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

test('in a clean profile', needsWorkbench, async (t) => {
  const workbench = await openWorkbench({ files: { 'tiny.yaml': TINY_CLAIM, 'other.yaml': 'name: build\n' } });
  t.after(() => workbench.close());
  const { page } = workbench;

  await workbench.step(t, 'the status item shows and changes the release, only beside storage', async () => {
    const item = page.locator('.statusbar-item', { hasText: /Kubernetes 1\.\d\d/ });
    await item.click();
    await workbench.pick('1.25');
    await eventually(async () => (await item.innerText()).includes('1.25'));
    await workbench.openFile('other.yaml');
    await item.waitFor({ state: 'hidden' });
  });

  await workbench.step(t, "a finding's code opens its entry in the rules page", async () => {
    await workbench.command('View: Focus Problems');
    await page.locator('.markers-panel a', { hasText: 'tiny-size' }).click();
    const heading = workbench.webview().locator('h3#tiny-size');
    await eventually(() => heading.evaluate((element) => Math.abs(element.getBoundingClientRect().top) < 100));
  });

  await workbench.step(t, 'the walkthrough opens, and its button works', async () => {
    await workbench.command('Welcome: Open Walkthrough');
    await workbench.pick('Get Started with Kubestow');
    await page.locator('.getting-started-step a', { hasText: 'New Storage Manifest' }).click();
    await workbench.pick('StorageClass');
    await page.locator('.monaco-editor[data-uri^="untitled:"] .view-line', { hasText: 'provisioner' }).waitFor();
  });
});
