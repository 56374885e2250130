// Edits of a repository's files, compared with what VS Code's own Git extension says was there.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { repositoryIn } from '../../changes/git';
import { pod, pvc, sc } from '../../support/storage';
import { eventually } from '../../support/waiting';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

const CLAIM = pvc('data', { size: '20Gi', storageClassName: 'fast' });
const SIZE_LINE = CLAIM.split('\n').findIndex((line) => line.includes('20Gi')) + 1;
const PATCHES = `resources: [../base]
patches:
  - target: {kind: PersistentVolumeClaim, name: "wiki-.*"}
    patch: |-
      kind: PersistentVolumeClaim
      metadata: {name: any}
      spec:
        storageClassName: fast
        resources:
          requests:
            storage: 8Gi
`;
const OVERLAY = {
  'base/kustomization.yaml': 'resources: [pages.yaml, pod.yaml]\n',
  'base/pages.yaml': pvc('wiki-pages'),
  'base/pod.yaml': pod('wiki', 'wiki-pages'),
  'prod/kustomization.yaml': PATCHES,
};

test('edits in a Git repository', needsWorkbench, async (t) => {
  let repository;
  const workbench = await openWorkbench({
    files: {
      'claim.yaml': CLAIM,
      'logs.yaml': pvc('logs', { storageClassName: 'fast' }),
      'class.yaml': sc('fast'),
      ...OVERLAY,
    },
    settings: { 'git.enabled': true },
    prepare: (folder) => (repository = repositoryIn(folder)),
  });
  t.after(() => workbench.close());
  const { page, folder } = workbench;
  const problem = (text) => page.locator('.markers-panel .monaco-list-row', { hasText: text });
  const baseline = (text) => page.locator('[id="kubestow.kubestow.baseline"]', { hasText: text });
  const saved = () => readFileSync(join(folder, 'claim.yaml'), 'utf8');
  async function shrink() {
    await workbench.openFile('claim.yaml');
    await workbench.goTo(SIZE_LINE, 16);
    await page.keyboard.press('Delete');
    await page.keyboard.type('1');
    await page.keyboard.press('Escape');
    await problem('A claim cannot shrink').waitFor();
  }
  await baseline('HEAD').waitFor();
  await workbench.command('View: Focus Problems');

  await workbench.step(
    t,
    'are judged against HEAD as one types, with the old value and a fix that restores it',
    async () => {
      await shrink();
      assert.match(await problem('A claim cannot shrink').innerText(), /was 20Gi/);
      await page.keyboard.press('Control+.');
      await page.locator('.action-widget .monaco-list-row.focused', { hasText: '20Gi' }).waitFor();
      await workbench.photograph('changes-fix');
      await page.keyboard.press('Enter');
      await problem('A claim cannot shrink').waitFor({ state: 'hidden' });
    },
  );

  await workbench.step(t, 'are restored inside an inline patch, which keeps its other lines', async () => {
    await workbench.openFile('prod/kustomization.yaml');
    await workbench.goTo(11, 22);
    await page.keyboard.press('Delete');
    await page.keyboard.type('2');
    await page.keyboard.press('Escape');
    await problem('was 8Gi').waitFor();
    await page.keyboard.press('Control+.');
    await page.locator('.action-widget .monaco-list-row.focused', { hasText: 'Restore 8Gi' }).waitFor();
    await workbench.photograph('restore-inline-patch');
    await page.keyboard.press('Enter');
    await problem('was 8Gi').waitFor({ state: 'hidden' });
    await workbench.command('File: Save All Files');
    await eventually(async () => (await page.locator('.tab.dirty').count()) === 0);
    assert.equal(readFileSync(join(folder, 'prod/kustomization.yaml'), 'utf8'), PATCHES);
  });

  await workbench.step(t, "lead to the safe route, with the user's names", async () => {
    await shrink();
    await problem('A claim cannot shrink').getByText('claim-shrinks').click();
    await workbench.webview().getByText('Move a claim to a smaller volume').first().waitFor();
    assert.match(await workbench.webview().locator('body').innerText(), /claimName: data\b|pvc data\b/);
    await workbench.photograph('changes-route');
    await workbench.command('View: Close Editor');
  });

  await workbench.step(t, 'stop being edits once they are committed', async () => {
    await workbench.command('File: Save All Files');
    await eventually(() => saved().includes('10Gi'));
    repository.git('switch', '--create', 'feature');
    repository.commit();
    await problem('A claim cannot shrink').waitFor({ state: 'hidden' });
  });

  await workbench.step(t, 'are judged against the merge base that the status item picks', async () => {
    await workbench.openFile('claim.yaml');
    await baseline('HEAD').click();
    await workbench.webview().getByText('Compare with something else').click();
    await workbench.pick('Merge base with a branch');
    await workbench.pick('main');
    // The status item shows only while a manifest has the focus, which the plan may have kept.
    await workbench.command('View: Focus First Editor Group');
    await baseline('main...').waitFor();
    await problem('A claim cannot shrink').waitFor();
  });

  await workbench.step(t, 'include a claim whose file is deleted', async () => {
    rmSync(join(folder, 'logs.yaml'));
    await problem(/claim "logs"/i).waitFor();
    await workbench
      .webview()
      .getByRole('row', { name: /deleted.*logs/ })
      .waitFor();
    await workbench.photograph('plan');
  });

  await workbench.step(t, 'are in the plan, whose places are links', async () => {
    await workbench.openFile('class.yaml');
    await workbench
      .webview()
      .getByRole('link', { name: `claim.yaml:${SIZE_LINE}` })
      .click();
    await page.locator('.tab.active', { hasText: 'claim.yaml' }).waitFor();
    await page.locator('.statusbar', { hasText: `Ln ${SIZE_LINE},` }).waitFor();
  });

  await workbench.step(t, 'open a deleted file, where a quick fix acknowledges the loss', async () => {
    await problem(/claim "logs"/i).click({ position: { x: 120, y: 8 } });
    await page.locator('.tab.active', { hasText: 'logs.yaml' }).waitFor();
    const lightBulb = problem(/claim "logs"/i).locator('.markers-panel-action-quickfix');
    await lightBulb.click();
    await page.getByRole('menuitem', { name: 'Acknowledge that logs can lose data' }).hover();
    await workbench.photograph('changes-removed');
    // A menu ignores a click in its first moments.
    await page.keyboard.press('Enter');
    await problem(/claim "logs"/i).waitFor({ state: 'hidden' });
    await workbench
      .webview()
      .getByRole('row', { name: /logs.*acknowledged/ })
      .waitFor();
  });

  await workbench.step(t, 'by a rename come after its warning and its links', async () => {
    const text = (path) => readFileSync(join(folder, path), 'utf8');
    const notice = (words) => page.locator('.notification-toast', { hasText: words });
    await workbench.openFile('base/pages.yaml');
    await workbench.goTo(4, 10);
    await page.keyboard.press('F2');
    await page.locator('.rename-box input').fill('store');
    await page.keyboard.press('Enter');
    await notice('new, empty claim').waitFor();
    await page.locator('.bulk-edit-panel .monaco-list-row').first().waitFor();
    await workbench.photograph('rename');
    await notice('does not follow').getByRole('link', { name: 'prod/kustomization.yaml:11' }).click();
    await workbench.cursorReaches(11);
    assert.equal(text('base/pod.yaml'), OVERLAY['base/pod.yaml']);
    await workbench.command('Notifications: Clear All Notifications');
    await workbench.photograph('rename-preview');
    await page.locator('.bulk-edit-panel .monaco-button', { hasText: 'Apply' }).click();
    await eventually(() => text('base/pod.yaml').includes('claimName: store'));
  });
});
