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

  await t.test('opens from a lens, with that object first', async () => {
    await workbench.goTo(28);
    await page.locator('.codelens-decoration a', { hasText: 'waiting for a pod to mount it' }).click();
    assert.match(await report.locator('article h2').first().innerText(), /orders/);
    assert.match(await report.locator('summary').innerText(), /\d+ healthy/);
    await workbench.photograph('status-report');
  });

  await t.test("shows a driver's message as text", async () => {
    assert.match(await report.locator('body').innerText(), /<img src=x> the size is above/);
    assert.equal(await report.locator('img').count(), 0);
  });

  await t.test('leads from evidence to its line', async () => {
    const line = dump.split('\n').findIndex((text) => text.includes('ControllerResizeInfeasible')) + 1;
    await report.getByRole('link', { name: `Line ${line}`, exact: true }).click();
    await workbench.cursorReaches(line);
  });
});
