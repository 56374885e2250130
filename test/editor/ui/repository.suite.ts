// The map and the report at the size of real work, beside the editor, in light and dark.
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { CORPUS, needsCorpus } from '../../support/fixtures';
import { cluster, documents } from '../../support/storage';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

const needs = { skip: needsWorkbench.skip || needsCorpus.skip };

test('a Flux repository, and a dump of 200 objects', needs, async (t) => {
  const workbench = await openWorkbench({
    files: { 'dump.yaml': documents(cluster(67, 20)) },
    prepare: (folder) => cpSync(join(CORPUS, '../outside/onedr0p-home-ops'), join(folder, 'home'), { recursive: true }),
    viewport: { width: 1600, height: 1000 },
  });
  t.after(() => workbench.close());
  const { page } = workbench;
  const view = workbench.webview();
  const texts = (selector) => view.locator(selector).allTextContents();
  await page.locator('.statusbar-item', { hasText: 'Kubernetes 1.' }).locator('.codicon-database').waitFor();

  /** In both themes, no text is drawn smaller than 11 pixels. */
  async function assertReadable(name, selector) {
    for (const theme of ['Light', 'Dark']) {
      await workbench.setTheme(`${theme} Modern`);
      await view.locator(`body.vscode-${theme.toLowerCase()}`).waitFor();
      const sizes = await view.locator(selector).evaluateAll((all) =>
        all.map((text) => {
          const { fontSize } = text.ownerDocument.defaultView.getComputedStyle(text);
          return parseFloat(fontSize) * (text.getScreenCTM?.().a ?? 1);
        }),
      );
      assert.ok(sizes.length > 5 && Math.min(...sizes) >= 11, `${Math.min(...sizes)} pixels`);
      await workbench.photograph(`${name}-${theme.toLowerCase()}`);
    }
  }

  await workbench.step(t, 'the repository is drawn by namespace, each app with its claims', async () => {
    await page.locator('.explorer-item', { hasText: /^home$/ }).click({ button: 'right' });
    await page.locator('.action-label', { hasText: 'Show Storage Map' }).hover();
    await page.keyboard.press('Enter');
    await view.locator('.section', { hasText: 'Namespace' }).first().waitFor();
    await workbench.command('View: Toggle Primary Side Bar Visibility');
    assert.ok((await texts('.section')).filter((heading) => heading.startsWith('Namespace')).length > 1);
    assert.ok((await texts('.node .name')).filter((name) => name === 'plex').length >= 2);
    await assertReadable('repository-map', '.node text');
  });

  await workbench.step(t, 'the dump has trouble first, with whole reasons, lanes, icons and one class', async () => {
    await workbench.command('View: Focus First Editor Group');
    await workbench.command('Kubestow: Show Storage Map');
    await view.locator('#summary', { hasText: '202 objects' }).waitFor();
    const sections = await view.locator('.section').evaluateAll((all) => all.map((one) => one.getAttribute('class')));
    assert.deepEqual(
      sections.slice(0, 4).map((classes) => classes.includes('is-trouble')),
      [true, true, true, false],
    );
    const reason = (await view.locator('.node.trouble').first().locator('.note').allTextContents()).join(' ');
    assert.match(reason, /10Gi.*20Gi/);
    assert.doesNotMatch(reason, /…/);
    assert.equal(await view.locator('#canvas').evaluate(({ scrollTop }) => scrollTop), 0);
    assert.deepEqual([...new Set(await texts('.lane'))], ['Workloads', 'Claims', 'Volumes', 'Classes', 'Drivers']);
    const icons = await view.locator('.node .icon').evaluateAll((all) => all.map((icon) => icon.getAttribute('d')));
    assert.equal(new Set(icons).size, 5);
    assert.equal((await texts('.node .name')).filter((name) => name === 'fast').length, 1);
    // Two arrows in each chain, and one from the class to its driver.
    assert.equal(await view.locator('.link').count(), 2 * 67 + 1);
    await assertReadable('dump-map', '.node text');
  });

  await workbench.step(t, 'its report has trouble first too', async () => {
    await workbench.command('View: Focus First Editor Group');
    await workbench.command('Explain Storage Status');
    await view.locator('article h2').first().waitFor();
    assert.match((await texts('article h2'))[0], /stuck/i);
    await assertReadable('dump-report', 'article dd');
  });
});
