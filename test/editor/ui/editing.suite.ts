import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { eventually } from '../../support/waiting';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

const CLAIM = `apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes:
    - ReadWriteOnce
  resources:
    requests:
      storage: 10Gi`;

test(
  'a claim is written from an empty file by completion, each key opening the list of what follows it',
  needsWorkbench,
  async (t) => {
    const workbench = await openWorkbench({
      files: { 'claim.yaml': '' },
      settings: { 'editor.wordBasedSuggestions': 'off' },
    });
    t.after(() => workbench.close());
    const { page } = workbench;
    const { keyboard } = page;
    const row = (label) =>
      page.locator('.suggest-widget.visible .monaco-list-row .label-name').getByText(label, { exact: true }).first();
    const take = async (...labels) => {
      for (const label of labels) await row(label).click();
    };
    async function newLine(outdents = 0) {
      await keyboard.press('Enter');
      for (let count = 0; count < outdents; count++) await keyboard.press('Backspace');
      await keyboard.press('Control+Space');
    }

    await page.locator('.monaco-editor .view-lines').first().click();
    await eventually(async () => {
      await keyboard.press('Escape');
      await keyboard.press('Control+Space');
      return row('apiVersion')
        .waitFor({ timeout: 2000 })
        .then(
          () => true,
          () => false,
        );
    });
    await take('apiVersion', 'v1');
    await newLine();
    await take('kind', 'PersistentVolumeClaim');
    await newLine();
    await take('metadata', 'name');
    await keyboard.insertText('data');
    await keyboard.press('Escape');
    await newLine(1);
    await take('spec', 'accessModes', 'ReadWriteOnce');
    await newLine(1);
    await take('resources', 'requests', 'storage', '10Gi');
    await keyboard.press('Control+s');
    const saved = await eventually(() => readFileSync(join(workbench.folder, 'claim.yaml'), 'utf8'));
    assert.equal(saved, CLAIM);
  },
);
