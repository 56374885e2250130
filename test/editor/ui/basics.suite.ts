import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { TINY_CLAIM } from '../../support/claims';
import { pvc } from '../../support/storage';
import { eventually } from '../../support/waiting';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

test('in a clean profile', needsWorkbench, async (t) => {
  const workbench = await openWorkbench({
    files: { 'tiny.yaml': TINY_CLAIM, 'other.yaml': 'name: build\n', 'd/before.yaml': pvc('before', { size: '1GB' }) },
  });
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

  await workbench.step(t, "the extension's page says what to try, and has its changelog", async () => {
    await workbench.command('View: Close All Editors');
    await workbench.command('View: Toggle Panel Visibility');
    await workbench.command('Extensions: Show Installed Extensions');
    await page.locator('.extension-list-item', { hasText: 'Kubestow' }).first().click();
    await workbench.webview().getByText('Try this first').waitFor();
    await workbench.photograph('first-page');
    await page.locator('.extension-editor .navbar').getByText('Changelog').click();
    await workbench.webview().getByRole('heading', { name: 'Upgrading' }).waitFor();
    await workbench.photograph('first-changelog');
    await workbench.command('View: Toggle Primary Side Bar Visibility');
  });

  await workbench.step(t, 'the manual opens from the palette, and its links lead to its pages', async () => {
    await workbench.command('View: Close All Editors');
    await workbench.command('Kubestow: Open Manual');
    await workbench.webview().getByRole('link', { name: 'Getting started' }).click();
    await workbench.webview().getByText('Write a claim').waitFor();
    await workbench.photograph('first-manual');
  });

  const untitled = (text) =>
    page.locator('.monaco-editor[data-uri^="untitled:"] .view-line', { hasText: text }).first();
  const BUTTONS = {
    'Write a manifest': ['New Storage Manifest', 'VolumeAttachment', () => untitled('attacher')],
    "Get your cluster's verdict": ['Fix a Faulty Claim', undefined, () => page.locator('.squiggly-error').first()],
    'Convert to Pulumi': ['Convert an Example', 'TypeScript', () => untitled('@pulumi/kubernetes')],
    'Explain a stuck volume': ['Explain an Example', undefined, () => workbench.webview().getByText('3 stuck').first()],
  };
  await workbench.command('View: Close All Editors');
  for (const [title, [button, choice, result]] of Object.entries(BUTTONS)) {
    await workbench.step(t, `the walkthrough's "${button}" has its picture, and works with nothing open`, async () => {
      await workbench.command('Kubestow: Get Started');
      const step = page.locator('.getting-started-step', { hasText: title });
      await step.locator('.step-title').click();
      // The page of the step before may still show, and is then replaced.
      const picture = workbench.webview().locator('img');
      await eventually(() => picture.evaluate((image) => image.naturalWidth > 0).catch(() => false));
      await workbench.photograph(`first-step-${button.replaceAll(' ', '-')}`);
      await step.locator('a', { hasText: button }).click();
      if (choice) await workbench.pick(choice);
      await result().waitFor();
      await workbench.photograph(`first-result-${button.replaceAll(' ', '-')}`);
    });
  }

  await workbench.step(t, 'a status is explained from the map of its dump, and from no manifest at all', async () => {
    const report = page.locator('.tab', { hasText: 'Storage Status' });
    const closeReport = () => report.click({ button: 'middle' });
    await closeReport();
    await workbench.command('Kubestow: Get Started');
    await page.locator('.editor-group-container.active .gettingStartedContainer').waitFor();
    // The walkthrough takes the focus a moment after it shows, which would close the palette.
    await page.waitForTimeout(2000);
    await workbench.command('Kubestow: Explain Storage Status');
    await workbench.pick('An example');
    await closeReport();
    await workbench.command('Kubestow: Show Storage Map');
    await workbench.webview().locator('#summary', { hasText: 'in trouble' }).click();
    await page.locator('.editor-group-container.active .tab.active', { hasText: 'Storage Map' }).waitFor();
    await workbench.command('Kubestow: Explain Storage Status');
    await workbench.webview().getByText('3 stuck').first().waitFor();
  });

  await workbench.step(t, 'the report is emptied with its tab', async () => {
    await workbench.webview().getByText('3 stuck').first().waitFor();
    await untitled('items:').click();
    await page.keyboard.press('Control+a');
    await page.keyboard.press('Delete');
    await workbench.webview().getByText('3 stuck').first().waitFor({ state: 'detached' });
    assert.equal(await workbench.webview().locator('article').count(), 0);
  });

  await workbench.step(t, 'a folder that is made again is followed', async () => {
    await workbench.command('View: Focus Problems');
    await workbench.problem('before.yaml').waitFor();
    rmSync(join(workbench.folder, 'd'), { recursive: true });
    mkdirSync(join(workbench.folder, 'd/sub'), { recursive: true });
    writeFileSync(join(workbench.folder, 'd/sub/after.yaml'), pvc('after', { size: '1GB' }));
    await workbench.problem('after.yaml').waitFor();
    await workbench.problem('before.yaml').waitFor({ state: 'detached' });
  });
});
