// Whole manifests are typed at a fast typist's pace, over a slow link, beside names that nearly match.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { NEWEST_RELEASE } from '../../../server/src/catalog/releases';
import { starterManifests } from '../../../server/src/ide/starters/starters';
import { seededRandom } from '../../support/random';
import { eventually } from '../../support/waiting';
import { typingIn } from '../harness/typing.mjs';
import { delayAnswers, typistIn } from '../harness/typist.mjs';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

const STARTERS = starterManifests(NEWEST_RELEASE);
const TAB_STOP = /\$\{(\d+):([^}]*)\}/g;

const ATTACHMENT = `apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata:
  name: csi
spec:
  attacher: csi.example.com
  nodeName: node-1
  source:
    persistentVolumeName: pv-1
status:
  attached: false
  attachError:
    message: rpc error: failed to attach
    errorCode: 1
`;

const STATUS_PATCH = `status:
  phase: Bound
  accessModes:
    - ReadWriteOnce
  capacity:
    storage: 20G
  conditions:
    - type: Resize
      status: "True"
`;

/** The starters once more, with every value that one fills in made longer, so that each name has a near miss. */
const nearNames = (suffix) =>
  STARTERS.filter(({ label }) => !label.includes('patch'))
    .map(({ snippet }) =>
      snippet.replace(TAB_STOP, (_, _stop, value) => (/^[a-z]/.test(value) ? value + suffix : value)),
    )
    .join('---\n');
const named = (kind, apiVersion, name) => `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata:\n  name: ${name}\n`;
const SCRATCH = 'typed.yaml';
const FILES = {
  [SCRATCH]: '',
  'near.yaml': [
    nearNames('-rwo'),
    nearNames('0'),
    ...['invoices', 'pv-10', 'pv-0'].map((name) => named('PersistentVolume', 'v1', name)),
    named('StorageClass', 'storage.k8s.io/v1', 'faster'),
  ].join('---\n'),
};

test('typed text is never replaced', needsWorkbench, async (t) => {
  const workbench = await openWorkbench({ files: FILES });
  t.after(() => workbench.close());
  const { page } = workbench;
  const { keyboard } = page;
  const random = seededRandom();
  const { list, focused, suggest } = typingIn(workbench);
  const { press, type, typeDocument } = typistIn(page, random);

  /** Saves the document, with a last line by which this save is told from the one before. */
  let saves = 0;
  async function written() {
    const mark = `#${++saves}#`;
    for (const key of ['Escape', 'Escape', 'Control+End']) await keyboard.press(key);
    await keyboard.insertText(mark);
    await keyboard.press('Control+s');
    const saved = await eventually(() => {
      const text = readFileSync(join(workbench.folder, SCRATCH), 'utf8');
      return text.endsWith(mark) && text;
    });
    return saved.slice(0, -mark.length).replace(/ +$/, '');
  }
  const step = (name, run) =>
    workbench.step(t, name, async () => {
      for (const key of ['Escape', 'Control+a', 'Delete']) await keyboard.press(key);
      await run();
    });
  async function paste(text) {
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await keyboard.press('Control+v');
    await page.locator('.view-line', { hasText: text.trim().split('\n').at(-1) }).waitFor();
  }
  const CLAIM_HEAD = 'apiVersion: v1\nkind: PersistentVolumeClaim\nspec:\n  ';

  await page.locator('.monaco-editor .view-lines').first().click();
  await paste(`${CLAIM_HEAD}storageClassName: `);
  await suggest('standard-rwo');
  await delayAnswers(page, 120);

  for (const { label, text } of [
    { label: 'an attachment with a status', text: ATTACHMENT },
    { label: "a claim's status patch", text: STATUS_PATCH },
    ...STARTERS,
  ]) {
    await step(`key by key: ${label}`, async () => {
      await typeDocument(text);
      assert.equal(await written(), text);
    });
  }

  for (const { label, alias, snippet } of STARTERS) {
    await step(`${alias}, Enter, and Tab after each value: ${label}`, async () => {
      await type(alias);
      // Two starters may share a short name.
      const sharing = STARTERS.filter((starter) => starter.alias === alias).map((starter) => starter.label);
      await list.getByText(label, { exact: true }).waitFor();
      await focused(sharing[0]).waitFor();
      if (label !== sharing[0]) await press('ArrowDown');
      await press('Enter');
      const values = new Map([...snippet.matchAll(TAB_STOP)].map(([, stop, value]) => [Number(stop), value]));
      if (label === 'PersistentVolumeClaim')
        ['uploads', 'ReadWriteMany', 'fast', '20Gi'].forEach((value, index) => values.set(index + 1, value));
      for (let stop = 1; stop <= values.size; stop++) {
        await type(values.get(stop));
        // One who looks at the screen first gives the list the time to open.
        if (random() < 0.3) await page.waitForTimeout(400);
        if (label === 'PersistentVolumeClaim' && stop === 2) await focused('ReadWriteMany').waitFor();
        await press('Tab');
      }
      const expected = snippet.replace(TAB_STOP, (_, stop) => values.get(Number(stop)));
      assert.equal(await written(), expected.trimEnd());
    });
  }

  await step('status and Enter start a status patch', async () => {
    await type('status');
    await focused('status').waitFor();
    await press('Enter');
    await list.getByText('attached', { exact: true }).waitFor();
    assert.equal(await written(), 'status:\n');
  });

  const ATTACHMENT_HEAD = 'apiVersion: storage.k8s.io/v1\nkind: VolumeAttachment\nspec:\n  source:\n    ';
  for (const name of ['pv-1', 'i']) {
    await step(`${name} is kept, typed into the list that an accepted key has opened`, async () => {
      await paste(ATTACHMENT_HEAD);
      await type('persistentV');
      await focused('persistentVolumeName').waitFor();
      await press('Enter');
      await list.getByText('invoices').waitFor();
      await keyboard.type(`${name}\n`);
      assert.equal(await written(), `${ATTACHMENT_HEAD}persistentVolumeName: ${name}\n`);
    });
  }

  for (const { keys, expected } of [
    { keys: ['Enter'], expected: 'standard\n' },
    { keys: ['Tab'], expected: 'standard' },
    { keys: ['ArrowDown', 'Enter'], expected: 'standard-rwo' },
  ]) {
    await step(`after Ctrl+Space has shown standard-rwo, standard and ${keys.join(', ')}`, async () => {
      await paste(`${CLAIM_HEAD}storageClassName: `);
      // If the list for the empty value came after the last letter, it would close, and no other would open.
      await suggest('standard-rwo');
      await type('standard');
      await focused('standard').waitFor();
      await list.getByText('standard-rwo').waitFor();
      await workbench.photograph('typed-name');
      for (const key of keys) await keyboard.press(key);
      assert.equal(await written(), `${CLAIM_HEAD}storageClassName: ${expected}`);
    });
  }

  await step("a message is not finished with one of the file's words", async () => {
    const head = ATTACHMENT.slice(0, ATTACHMENT.indexOf(' to attach'));
    await paste(head);
    await type(' to attach');
    // This is long enough for a list to open, if one were coming.
    await page.waitForTimeout(1000);
    await press('Enter');
    assert.equal(await written(), `${head} to attach\n`);
  });
});
