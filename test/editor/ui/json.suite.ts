// In the web worker host, since a page can tell whether the server's worker has started.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { typingIn } from '../harness/typing.mjs';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

const claim = (name, spec, status?) =>
  JSON.stringify({ apiVersion: 'v1', kind: 'PersistentVolumeClaim', metadata: { name }, spec, status }, undefined, 2);
const SPEC = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '10Gi' } } };
const FILES = {
  'package.json': '{\n  "name": "shop",\n  \n}\n',
  'new.json': '{\n  "apiVersion": "v1",\n  "kind": "PersistentVolumeClaim",\n  "spec": {\n    \n  }\n}\n',
  'size.json': claim('sized', SPEC),
  'resize.json': claim('growing', SPEC, {
    phase: 'Bound',
    capacity: { storage: '5Gi' },
    allocatedResourceStatuses: { storage: 'NodeResizePending' },
  }),
};
const lineOf = (path, words) => FILES[path].split('\n').findIndex((line) => line.includes(words)) + 1;

test('JSON manifests', needsWorkbench, async (t) => {
  const workbench = await openWorkbench({
    files: FILES,
    settings: { 'remote.extensionKind': { 'kubestow.kubestow': ['web'] }, 'json.schemaDownload.enable': false },
  });
  t.after(() => workbench.close());
  const { page, problem } = workbench;
  const { keyboard } = page;
  const { list, type, accept, suggest, hover, quickFix, added } = typingIn(workbench, FILES);

  await workbench.step(t, 'other JSON does not start the server', async () => {
    await workbench.command('Developer: Show Running Extensions');
    await page.locator('.runtime-extensions-editor .extension', { hasText: 'Kubestow' }).waitFor();
    await workbench.openFile('package.json');
    await workbench.goTo(3, 3);
    await type('"kind": "PersistentVolumeClaim"');
    await added('package.json');
    assert.equal(await workbench.hasServerWorker(), false);
  });

  await workbench.step(t, 'a manifest starts it, and gets keys and values in quotes', async () => {
    await workbench.openFile('new.json');
    await workbench.goTo(5, 5);
    await suggest('accessModes');
    await keyboard.press('Escape');
    assert.equal(await workbench.hasServerWorker(), true);
    await accept('"volumeM', 'volumeMode');
    await list.getByText('Filesystem').first().waitFor();
    await accept('Bl', 'Block');
    assert.deepEqual(JSON.parse(await added('new.json')).spec, { volumeMode: 'Block' });
  });

  await workbench.step(t, 'a mistake gets a finding and a fix', async () => {
    await workbench.command('View: Focus Problems');
    await workbench.openFile('size.json');
    await workbench.goTo(lineOf('size.json', '10Gi'), 25);
    await keyboard.press('Backspace');
    await type('B');
    await problem('10GB').waitFor();
    await workbench.photograph('json-finding');
    await quickFix('Change to 10G');
    await problem('10GB').waitFor({ state: 'hidden' });
    await page.locator('.view-line', { hasText: '"10G"' }).waitFor();
  });

  await workbench.step(t, 'a status gets its hover, lens and report, and the claim its map', async () => {
    await workbench.openFile('resize.json');
    assert.match(await hover(lineOf('resize.json', '"status"'), 5, 'status'), /kubelet enlarges/);
    await keyboard.press('Escape');
    await page.locator('.codelens-decoration a', { hasText: /resiz/i }).click();
    await workbench.webview().locator('article h2', { hasText: 'growing' }).waitFor();
    await workbench.photograph('json-report');
    await workbench.command('View: Focus First Editor Group');
    await workbench.command('Kubestow: Show Storage Map');
    await workbench.webview().locator('.node .name', { hasText: 'growing' }).waitFor();
  });
});
