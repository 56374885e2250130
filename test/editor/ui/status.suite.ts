import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

test('the status report', needsWorkbench, async (t) => {
  const dump = readFileSync('examples/stuck-dump.yaml', 'utf8').replace(
    'the size is above',
    '<img src=x> the size is above',
  );
  const workbench = await openWorkbench({ files: { 'dump.yaml': dump } });
  t.after(() => workbench.close());
  const { page } = workbench;
  const report = workbench.webview();

  await workbench.step(t, "opens from a lens, with that object's incident first", async () => {
    await workbench.goTo(28);
    // The volume's lens says the same, but is out of sight.
    await page.getByRole('button', { name: 'Held up by its VolumeAttachment' }).click();
    assert.match(await report.locator('article .held').first().innerText(), /orders/);
    assert.match(await report.locator('summary').innerText(), /\d+ healthy/);
    await workbench.photograph('status-report');
  });

  await workbench.step(t, "shows a driver's message as text", async () => {
    assert.match(await report.locator('body').innerText(), /<img src=x> the size is above/);
    assert.equal(await report.locator('img').count(), 0);
  });

  await workbench.step(t, 'leads from evidence to its line', async () => {
    const line = dump.split('\n').findIndex((text) => text.includes('ControllerResizeInfeasible')) + 1;
    await report.getByRole('link', { name: `Line ${line}`, exact: true }).click();
    await workbench.cursorReaches(line);
  });
});

test('the report on a pasted incident', needsWorkbench, async (t) => {
  const dump = readFileSync('test/data/status/incident-dump.yaml', 'utf8');
  const workbench = await openWorkbench({ files: { 'source.txt': dump }, settings: { 'files.autoSave': 'off' } });
  t.after(() => workbench.close());
  const { page } = workbench;
  const shows = (text) => workbench.webview().getByText(text).first().waitFor();

  await workbench.step(t, 'names each cause', async () => {
    await page.locator('.monaco-editor .view-line').first().click();
    await workbench.copyToUntitled('kind: List');
    await workbench.command('Explain Storage Status');
    await shows('6 stuck');
    await shows('its file system is damaged');
    await workbench.photograph('status-incident');
  });

  await workbench.step(t, 'follows the paste to the file that it is saved as', async () => {
    await workbench.saveAs('incident.yaml');
    await shows('Storage status of incident.yaml');
    await shows('6 stuck');
  });

  await workbench.step(t, 'is explained again while it has the focus', async () => {
    await workbench.webview().locator('h1').click();
    await page.locator('.editor-group-container.active .tab', { hasText: 'Storage Status' }).waitFor();
    await workbench.command('Explain Storage Status');
    // Following a link shows that the command has been handled, and that the links still work.
    await workbench.webview().getByRole('link', { name: 'PersistentVolumeClaim inc/noclass' }).click();
    await workbench.cursorReaches(dump.split('\n').findIndex((line) => line.includes('"name":"noclass"')) - 3);
    assert.equal(await page.locator('.notification-toast', { hasText: 'manifest first' }).count(), 0);
  });

  await workbench.step(t, 'comes back after Reload Window', async () => {
    await Promise.all([page.waitForEvent('load'), workbench.command('Reload Window')]);
    await shows('Storage status of incident.yaml');
    await shows('6 stuck');
  });
});
