import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readFixture } from '../../pulumi/support';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

const files = {
  'claim.yaml': readFixture('cases/exported.yaml'),
  'preview.json': readFixture('../data/previews/preview-logical-rename.json'),
};

test('the palette, both pickers and the code lens convert, and a preview gets its plan', needsWorkbench, async (t) => {
  const workbench = await openWorkbench({ files });
  t.after(workbench.close);
  const { page } = workbench;
  const lens = page.locator('.codelens-decoration a', { hasText: 'Convert to Pulumi' });
  const line = (text) => page.locator('.monaco-editor[data-uri^="untitled"] .view-line', { hasText: text });
  const rows = page.locator('.quick-input-list .monaco-list-row');
  const answer = async (label) => {
    await rows.filter({ hasText: label }).waitFor();
    await workbench.pick(label);
  };

  await lens.waitFor();
  await workbench.command('Kubestow: Convert Manifest to Pulumi Code');
  await answer('Python');
  await answer('Import the existing objects');
  await line('import_="db/data"').waitFor();
  await page.locator('.notification-toast', { hasText: 'Left out, as set by the cluster' }).waitFor();
  await workbench.photograph('pulumi');

  // When any extension adds a lens provider, VS Code clears all lenses and asks again after a pause.
  // Losing the focus in that pause cancels the request, until the editor has the focus again.
  await workbench.command('View: Focus First Editor Group');
  await lens.click();
  await rows.filter({ hasText: 'last used' }).waitFor();
  assert.match(await rows.first().innerText(), /^Python/);
  await answer('Kotlin');
  await answer('Create new objects');
  await line('persistentVolumeClaim("db/data")').waitFor();

  await workbench.openFile('preview.json');
  await workbench.command('Kubestow: Show Plan of Pulumi Preview');
  const plan = workbench.webview();
  await plan.getByText('Not safe: 1 object can lose data.').waitFor();
  await plan.getByText('Safe route').click();
  await workbench.photograph('pulumi-plan');
});
