// Types as a person does: a few letters, Enter to accept, Enter for the next line. The editor's own settings stay as they come.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually } from '../../support/waiting';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

const read = (path) => readFileSync(`test/data/${path}`, 'utf8');
const CLAIM = 'apiVersion: v1\nkind: PersistentVolumeClaim\n';
const RENAMED = ['base/kustomization.yaml', 'base/pvc.yaml', 'base/pod.yaml', 'overlays/prod/kustomization.yaml'];
const FILES = {
  'conditions.yaml': `${CLAIM}metadata:\n  name: busy\nstatus:\n  conditions:\n    - `,
  'name.yaml': `${CLAIM}metadata:\n  `,
  'error.yaml': 'status:\n  attached: false\n  attachError:\n    ',
  'claim.json': '{\n  "apiVersion": "v1",\n  "kind": "PersistentVolumeClaim",\n  "spec": {\n    \n  }\n}\n',
  'set.yaml': 'apiVersion: apps/v1\nkind: StatefulSet\nmetadata:\n  name: db\nspec:\n  ',
  'grafana/values.yaml': 'persistence:\n  enabled: true\n  size: 1Gi\n  ',
  '.kubestow.yaml': 'storageClasses: [swift]\n',
  'pasted.yaml': read('read/bracket-prompt.yaml'),
  'base/backup.yaml': 'apiVersion: example.com/v1\nkind: Backup\nmetadata: {name: b}\nspec:\n  source: data\n',
  ...Object.fromEntries(RENAMED.map((path) => [path, read(`rename/kustomize-target/${path}`)])),
};

test('writing by hand', needsWorkbench, async (t) => {
  const workbench = await openWorkbench({ files: FILES });
  t.after(() => workbench.close());
  const { page } = workbench;
  const { keyboard } = page;
  const list = page.locator('.suggest-widget.visible');
  const focused = (label) => list.locator('.monaco-list-row.focused .label-name').getByText(label, { exact: true });
  const type = (text) => keyboard.type(text, { delay: 40 });

  async function accept(typed, label) {
    await type(typed);
    await focused(label).waitFor();
    await keyboard.press('Enter');
  }
  async function atEndOf(path) {
    await workbench.openFile(path);
    await keyboard.press('Control+End');
  }
  /** Saves the open file, and gives what was added at its end. */
  async function added(path) {
    await keyboard.press('Control+s');
    // The file is empty for a moment while it is written.
    const saved = await eventually(() => {
      const text = readFileSync(join(workbench.folder, path), 'utf8');
      return text !== FILES[path] && text;
    });
    return saved.replace(FILES[path], '');
  }

  await page.locator('.monaco-editor .view-lines').first().click();
  await keyboard.press('Control+End');
  await eventually(async () => {
    await keyboard.press('Escape');
    await keyboard.press('Control+Space');
    return list
      .getByText('lastProbeTime')
      .first()
      .waitFor({ timeout: 2000 })
      .then(
        () => true,
        () => false,
      );
  });
  await keyboard.press('Escape');

  await workbench.step(t, 'three keys under conditions give one condition', async () => {
    await accept('typ', 'type');
    await focused('Resizing').waitFor();
    await keyboard.press('Enter');
    await keyboard.press('Enter');
    await accept('stat', 'status');
    await focused('True').waitFor();
    await keyboard.press('Enter');
    await keyboard.press('Enter');
    await accept('lastT', 'lastTransitionTime');
    await list.getByText('now').waitFor();
    await keyboard.press('Enter');
    assert.match(
      await added('conditions.yaml'),
      /^type: Resizing\n {6}status: "True"\n {6}lastTransitionTime: "?\d{4}-\S+$/,
    );
  });

  await workbench.step(t, 'a name is typed, not completed', async () => {
    await atEndOf('name.yaml');
    await accept('nam', 'name');
    await type('pvc');
    // Long enough for a list to open, if one were coming.
    await page.waitForTimeout(1000);
    await workbench.photograph('writing-name');
    await keyboard.press('Enter');
    assert.equal((await added('name.yaml')).trim(), 'name: pvc');
  });

  await workbench.step(t, 'errorCode is chosen by name', async () => {
    await atEndOf('error.yaml');
    await accept('errorC', 'errorCode');
    await list.getByText('Canceled (1)').waitFor();
    await accept('NotF', 'NotFound (5)');
    assert.equal(await added('error.yaml'), 'errorCode: 5');
  });

  await workbench.step(t, 'volumeClaimTemplates opens its first template', async () => {
    await atEndOf('set.yaml');
    await accept('volumeC', 'volumeClaimTemplates');
    await list.getByText('metadata').first().waitFor();
    await keyboard.press('Escape');
    assert.equal(await added('set.yaml'), 'volumeClaimTemplates:\n    - ');
  });

  await workbench.step(t, "a chart's values get its keys and the cluster's classes", async () => {
    await atEndOf('grafana/values.yaml');
    await accept('storageC', 'storageClassName');
    await focused('swift').waitFor();
    await workbench.photograph('writing-values');
    await keyboard.press('Enter');
    assert.equal(await added('grafana/values.yaml'), 'storageClassName: swift');
  });

  await workbench.step(t, 'JSON gets keys and values in quotes', async () => {
    await workbench.openFile('claim.json');
    await workbench.goTo(5, 5);
    await accept('"volumeM', 'volumeMode');
    await list.getByText('Filesystem').first().waitFor();
    await accept('Bl', 'Block');
    assert.deepEqual(JSON.parse(await added('claim.json')).spec, { volumeMode: 'Block' });
  });

  await workbench.step(t, 'a dump behind a prompt is explained', async () => {
    await workbench.openFile('pasted.yaml');
    await page.locator('.squiggly-error').first().waitFor();
    await workbench.goTo(30);
    await page
      .locator('.codelens-decoration a', { hasText: /pending|waiting/i })
      .first()
      .waitFor();
    await workbench.photograph('pasted-dump');
  });

  await workbench.step(t, 'renaming a claim reaches the overlay, warns, and says what it left', async () => {
    await workbench.openFile('base/pvc.yaml');
    await workbench.goTo(4, 10);
    await keyboard.press('F2');
    await page.locator('.rename-box input').fill('media');
    await keyboard.press('Enter');
    const notice = (text) => page.locator('.notification-toast', { hasText: text }).waitFor();
    await notice('new, empty claim');
    await notice('base/backup.yaml:5');
    await workbench.photograph('rename');
    await workbench.command('File: Save All Files');
    await eventually(() => readFileSync(join(workbench.folder, RENAMED[3]), 'utf8').includes('name: media'));
  });
});
