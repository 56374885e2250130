// Completion, with the editor's own settings as they come.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { typingIn } from '../harness/typing.mjs';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

const read = (path) => readFileSync(`test/data/${path}`, 'utf8');
const CLAIM = 'apiVersion: v1\nkind: PersistentVolumeClaim\n';
const FILES = {
  'conditions.yaml': `${CLAIM}metadata:\n  name: busy\nstatus:\n  conditions:\n    - `,
  'name.yaml': `${CLAIM}metadata:\n  `,
  'nodeName.yaml': 'apiVersion: storage.k8s.io/v1\nkind: VolumeAttachment\nspec:\n  ',
  'message.yaml': 'status:\n  attached: false\n  attachError:\n    ',
  'selector.yaml': `${CLAIM}spec:\n  selector:\n    matchExpressions:\n      - `,
  'error.yaml': 'status:\n  attached: false\n  attachError:\n    ',
  'set.yaml': 'apiVersion: apps/v1\nkind: StatefulSet\nmetadata:\n  name: db\nspec:\n  ',
  'grafana/values.yaml': 'persistence:\n  enabled: true\n  size: 1Gi\n  ',
  '.kubestow.yaml': 'storageClasses: [swift]\n',
  'pasted.yaml': read('read/bracket-prompt.yaml'),
};

test('writing by hand', needsWorkbench, async (t) => {
  const workbench = await openWorkbench({ files: FILES });
  t.after(() => workbench.close());
  const { page } = workbench;
  const { keyboard } = page;
  const { list, labels, focused, type, accept, atEndOf, suggest, hover, added } = typingIn(workbench, FILES);

  await page.locator('.monaco-editor .view-lines').first().click();
  await keyboard.press('Control+End');

  await workbench.step(t, 'required keys come first', async () => {
    await suggest('lastProbeTime');
    assert.deepEqual((await labels.allInnerTexts()).slice(0, 2).sort(), ['status', 'type']);
    await workbench.photograph('writing-required');
    await keyboard.press('Escape');
  });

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

  await workbench.step(t, 'hover does not call a required key optional', async () => {
    const text = await hover(7, 8, 'Set by');
    assert.match(text, /required/);
    assert.doesNotMatch(text, /optional/i);
    await workbench.photograph('writing-hover');
    await keyboard.press('Escape');
  });

  await workbench.step(t, 'two keys under any other list of maps give one item', async () => {
    await atEndOf('selector.yaml');
    await accept('ke', 'key');
    await type('tier');
    await keyboard.press('Enter');
    await accept('oper', 'operator');
    await accept('Exi', 'Exists');
    assert.equal(await added('selector.yaml'), 'key: tier\n        operator: Exists');
  });

  for (const key of ['name', 'nodeName', 'message']) {
    await workbench.step(t, `a ${key} is typed, not completed`, async () => {
      await atEndOf(`${key}.yaml`);
      await accept(key.slice(0, -1), key);
      await type('pvc');
      // Long enough for a list to open, if one were coming.
      await page.waitForTimeout(1000);
      await workbench.photograph(`writing-${key}`);
      await keyboard.press('Enter');
      assert.equal((await added(`${key}.yaml`)).trim(), `${key}: pvc`);
    });
  }

  await workbench.step(t, 'errorCode is chosen by name', async () => {
    await atEndOf('error.yaml');
    await accept('errorC', 'errorCode');
    await list.getByText('Canceled (1)').waitFor();
    await accept('NotF', 'NotFound (5)');
    assert.equal(await added('error.yaml'), 'errorCode: 5');
  });

  await workbench.step(t, 'volumeClaimTemplates opens its first template, and has a hover', async () => {
    await atEndOf('set.yaml');
    await accept('volumeC', 'volumeClaimTemplates');
    await list.getByText('metadata').first().waitFor();
    await keyboard.press('Escape');
    assert.equal(await added('set.yaml'), 'volumeClaimTemplates:\n    - ');
    assert.match(await hover(6, 8, 'Reference'), /each (pod|replica)/i);
    await keyboard.press('Escape');
  });

  await workbench.step(t, "a chart's values get its keys and the cluster's classes", async () => {
    await atEndOf('grafana/values.yaml');
    await accept('storageC', 'storageClassName');
    await focused('swift').waitFor();
    await workbench.photograph('writing-values');
    await keyboard.press('Enter');
    assert.equal(await added('grafana/values.yaml'), 'storageClassName: swift');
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
});
