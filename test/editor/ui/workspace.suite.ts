// Problems for files that nobody has opened, on the desktop's extension host and in a browser's.
import assert from 'node:assert/strict';
import { readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CLAIM, REFUSED_CLAIM } from '../../support/claims';
import { KUBESTOW } from '../../support/cli';
import { times } from '../../support/lists';
import { documents, pv, pvc, sc, STATIC } from '../../support/storage';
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
    const { page, folder, problem } = workbench;

    await workbench.step(t, 'the server runs where it was asked to, and reads the configuration', async () => {
      await page.locator('.statusbar-item', { hasText: 'Kubernetes 1.30' }).waitFor();
      assert.equal(await workbench.hasServerWorker(), kind === 'web');
    });

    await workbench.step(t, 'a closed file shows in Problems, and follows the disk', async () => {
      await workbench.command('View: Focus Problems');
      await problem('Did you mean ReadWriteOnce').waitFor();
      await workbench.photograph(`problems-${kind}`);
      const save = (text) => writeFileSync(join(folder, 'apps/closed.yaml'), text);
      // VS Code's file watcher starts some seconds after the window, gives no sign of it, and misses what came before.
      const saving = setInterval(() => save(CLAIM), 1000);
      await problem('closed.yaml')
        .waitFor({ state: 'hidden' })
        .finally(() => clearInterval(saving));

      // From then on, one write is enough.
      save(REFUSED_CLAIM);
      await problem('Did you mean ReadWriteOnce').waitFor();
      save(CLAIM);
      await problem('closed.yaml').waitFor({ state: 'hidden' });
    });

    await workbench.step(t, 'a closed JSON file past the size limit is named, until it is deleted', async () => {
      const path = join(folder, 'apps/export.json');
      writeFileSync(path, '');
      truncateSync(path, 70e6);
      await problem('larger than 64 MiB').locator('.codicon-info').waitFor();
      await workbench.photograph(`size-limit-${kind}`);
      rmSync(path);
      await problem('export.json').waitFor({ state: 'hidden' });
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

test('a large workspace', needsWorkbench, async (t) => {
  const local = { storageClassName: 'local' };
  const files = {
    'open.yaml': CLAIM,
    ...Object.fromEntries(times(6000, (index) => [`many/${index}.yaml`, pvc(`data-${index}`)])),
    'static/volume.yaml': documents(sc('local', { provisioner: STATIC }), pv('only', local)),
    'static/claim.yaml': pvc('too-large', { ...local, size: '9Gi' }),
    'braces/claim.yaml': pvc('braces', { volumeMode: '{0}' }),
  };
  const workbench = await openWorkbench({ files, settings: { 'terminal.integrated.gpuAcceleration': 'off' } });
  t.after(() => workbench.close());
  const { page, problem } = workbench;
  const statusBar = await page.locator('.part.statusbar').evaluateHandle((bar) => {
    const seen = [];
    const observer = new bar.ownerDocument.defaultView.MutationObserver(() => seen.push(bar.innerHTML));
    observer.observe(bar, { subtree: true, childList: true, characterData: true });
    return seen;
  });

  await workbench.step(t, 'shows progress, and its status item spins until the last file is checked', async () => {
    const item = page.locator('.statusbar-item', { hasText: 'Kubernetes 1.' });
    await item.waitFor();
    await workbench.photograph('indexing');
    await item.locator('.codicon-database').waitFor();
    const seen = await statusBar.jsonValue();
    assert.ok(seen.some((html) => html.includes('Kubestow: indexing')));
    assert.ok(seen.some((html) => /codicon-sync[^>]*><\/span> Kubernetes 1\./.test(html)));
  });

  await workbench.step(t, 'a static claim that cannot bind is in Problems and on the map', async () => {
    await workbench.command('View: Focus Problems');
    await problem('claim-cannot-bind').click();
    await workbench.command('Kubestow: Show Storage Map');
    const claim = workbench.webview().locator('.node.trouble', { hasText: 'too-large' });
    await claim.waitFor();
    assert.match((await claim.locator('.note').allTextContents()).join(' '), /only.*1Gi.*9Gi/);
    await workbench.photograph('static-claim');
  });

  const shows = (text) => page.locator('.xterm-rows', { hasText: text }).waitFor();
  const enter = (line) => page.keyboard.type(`${line}\n`);

  await workbench.step(t, 'in the terminal, a file that is passed alone is judged with its neighbours', async () => {
    await workbench.command('Terminal: Create New Terminal');
    await shows(/[$#]/);
    await enter(`alias kubestow=${KUBESTOW}`);
    await enter('kubestow check static/claim.yaml');
    await shows('claim-cannot-bind');
    await workbench.photograph('terminal');
  });

  await workbench.step(t, 'there SARIF doubles braces, and has no link to a local file', async () => {
    await enter('kubestow check --format sarif braces/claim.yaml > found.sarif; echo "status $?"');
    await shows('status 1');
    const [{ tool, results }] = JSON.parse(readFileSync(join(workbench.folder, 'found.sarif'), 'utf8')).runs;
    assert.match(results[0].message.text, /"\{\{0\}\}"/);
    assert.doesNotMatch(JSON.stringify(tool), /file:\//);
  });

  await workbench.step(t, 'the setting leaves only open files in Problems', async () => {
    await workbench.command('View: Close All Editors');
    await workbench.command('View: Focus Problems');
    await problem('claim-cannot-bind').waitFor();
    await workbench.command('Preferences: Open Settings (UI)');
    await page.locator('.settings-editor .suggest-input-container').click();
    await page.keyboard.type('@id:kubestow.checkWorkspace');
    await page.locator('.settings-count-widget', { hasText: '1 Setting Found' }).waitFor();
    await page.locator('.setting-value-checkbox').click();
    await problem('claim-cannot-bind').waitFor({ state: 'hidden' });
  });
});
