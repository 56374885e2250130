import assert from 'node:assert/strict';
import { test } from 'node:test';
import { typingIn } from '../harness/typing.mjs';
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
    const files = { 'claim.yaml': '' };
    const workbench = await openWorkbench({
      files,
      settings: { 'editor.wordBasedSuggestions': 'off' },
    });
    t.after(() => workbench.close());
    const { page } = workbench;
    const { keyboard } = page;
    const { labels, suggest, added } = typingIn(workbench, files);
    const take = async (...wanted) => {
      for (const label of wanted) await labels.getByText(label, { exact: true }).first().click();
    };
    async function newLine(outdents = 0) {
      await keyboard.press('Enter');
      for (let count = 0; count < outdents; count++) await keyboard.press('Backspace');
      await keyboard.press('Control+Space');
    }

    await page.locator('.monaco-editor .view-lines').first().click();
    await suggest('apiVersion');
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
    assert.equal(await added('claim.yaml'), CLAIM);
  },
);
