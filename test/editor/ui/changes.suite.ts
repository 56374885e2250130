// Edits of a repository's files, compared with what VS Code's own Git extension says was there.
import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { repositoryIn } from '../../changes/git';
import { pvc, sc } from '../../support/storage';
import { eventually } from '../../support/waiting';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

const CLAIM = pvc('data', { size: '20Gi', storageClassName: 'fast' });
const SIZE_LINE = CLAIM.split('\n').findIndex((line) => line.includes('20Gi')) + 1;

test('edits in a Git repository', needsWorkbench, async (t) => {
  let repository;
  const workbench = await openWorkbench({
    files: { 'claim.yaml': CLAIM, 'logs.yaml': pvc('logs', { storageClassName: 'fast' }), 'class.yaml': sc('fast') },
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
    await workbench.pick('Merge base with a branch');
    await workbench.pick('main');
    await baseline('main...').waitFor();
    await problem('A claim cannot shrink').waitFor();
  });

  await workbench.step(t, 'include a claim whose file is deleted', async () => {
    rmSync(join(folder, 'logs.yaml'));
    await problem(/claim "logs"/i).waitFor();
    await workbench.photograph('changes-removed');
  });
});
