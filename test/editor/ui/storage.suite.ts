import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pvc } from '../../support/storage';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

const SIZE = pvc('data', { size: '100Gi' });
const lineOf = (text, word) => text.split('\n').findIndex((line) => line.includes(word)) + 1;
const FILES = {
  'base/claim.yaml': pvc('data'),
  'base/kustomization.yaml': 'resources: [claim.yaml]\n',
  'dev/kustomization.yaml': 'namespace: shop\nresources: [../base]\n',
  'prod/kustomization.yaml': 'namespace: shop\nresources: [../base]\npatches: [{path: size.yaml}]\n',
  'prod/size.yaml': SIZE,
};

test('what is built', needsWorkbench, async (t) => {
  const workbench = await openWorkbench({ files: FILES });
  t.after(() => workbench.close());
  const { page } = workbench;
  const row = (text) => page.locator('.sidebar .monaco-list-row', { hasText: text });
  const built = (text) => page.locator('.monaco-editor[data-uri^="kubestow-built"] .view-line', { hasText: text });
  const activeTab = (name) => page.locator('.editor-group-container.active .tab.active', { hasText: name }).waitFor();
  await page.locator('.activitybar [aria-label^="Kubestow"]').first().click();

  await workbench.step(t, "a hover gives each overlay's value, and its link opens the line", async () => {
    await row('prod').waitFor();
    await page.locator('.view-line', { hasText: '1Gi' }).click();
    await workbench.goTo(lineOf(SIZE, '100Gi'), 17);
    await workbench.command('Show or Focus Hover');
    await page.locator('.monaco-hover a', { hasText: 'prod/size.yaml' }).click();
    await activeTab('size.yaml');
    await workbench.cursorReaches(lineOf(SIZE, '100Gi'));
  });

  await workbench.step(t, 'the view and the built document follow an edit that is not saved', async () => {
    await workbench.command('Kubestow: Show Built Storage');
    await built('100Gi').waitFor();
    await workbench.command('View: Focus First Editor Group');
    await workbench.goTo(lineOf(SIZE, '100Gi'), 16);
    await page.keyboard.type('2');
    await page.keyboard.press('Escape');
    await built('2100Gi').waitFor();
    await row('prod').filter({ hasText: '2.05Ti' }).waitFor();
  });

  await workbench.step(t, 'the built document is read-only, and go to definition leads to the origin', async () => {
    await built('name: data').click();
    await page.keyboard.type('x');
    assert.equal(await built('datax').count(), 0);
    await page.keyboard.press('Escape');
    await page.keyboard.press('F12');
    await activeTab('claim.yaml');
  });

  await workbench.step(t, 'a click on a claim opens the line, and its answers are below it', async () => {
    await row('2100Gi').click();
    await activeTab('size.yaml');
    await row('2100Gi').first().locator('.monaco-tl-twistie').click();
    await row('Backup: none in these files').waitFor();
    await workbench.photograph('storage-view');
  });
});
