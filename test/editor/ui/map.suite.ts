import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cluster, deployment, documents, pv, pvc, sc, STATIC } from '../../support/storage';
import { eventually } from '../../support/waiting';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

const MARKUP = '<img src=x>';
const CHAINS = documents(
  deployment('web', 'uploads', { strategy: { type: 'Recreate' } }),
  pvc('uploads', { size: '8Gi', storageClassName: 'local', volumeName: 'small-disk' }),
  pv('small-disk', { size: '5Gi', storageClassName: 'local' }),
  sc('local', { provisioner: STATIC }),
  pvc('logs', { storageClassName: MARKUP }),
);
const lineOf = (words) => CHAINS.split('\n').findIndex((line) => line.includes(words)) + 1;

/** As WCAG defines it, between two `rgb()` colours. */
function contrast(...colours) {
  const linear = (part) => (part <= 10 ? part / 3294.6 : ((part / 255 + 0.055) / 1.055) ** 2.4);
  const [lighter, darker] = colours
    .map((colour) => colour.match(/\d+/g).map((part) => linear(Number(part))))
    .map(([red, green, blue]) => 0.2126 * red + 0.7152 * green + 0.0722 * blue)
    .sort((a, b) => b - a);
  return (lighter + 0.05) / (darker + 0.05);
}

test('the storage map', needsWorkbench, async (t) => {
  const workbench = await openWorkbench({
    files: {
      'chains.yaml': CHAINS,
      'dump/cluster.yaml': documents(cluster(667)),
      'apps/one.yaml': pvc('one'),
      'apps/two.yaml': pvc('two'),
    },
  });
  t.after(() => workbench.close());
  const { page } = workbench;
  const map = workbench.webview();
  const node = (name) => map.locator('.node').filter({ has: map.locator('.name', { hasText: name }) });
  const focused = () => map.locator('.node:focus .name').textContent();
  await page.locator('.statusbar-item', { hasText: 'Kubernetes 1.' }).waitFor();
  await workbench.command('View: Toggle Primary Side Bar Visibility');
  await workbench.command('Kubestow: Show Storage Map');

  await workbench.step(t, 'shows sizes, and marks the broken link', async () => {
    assert.match(await node('small-disk').textContent(), /5Gi/);
    assert.match(await node('uploads').getAttribute('class'), /trouble/);
    assert.equal(await map.locator('.link.broken').count(), 1);
  });

  await workbench.step(t, 'keeps names as text, under a policy that refuses other scripts', async () => {
    assert.equal(await node(MARKUP).count(), 1);
    assert.equal(await map.locator('img').count(), 0);
    assert.match(
      await map.locator('meta[http-equiv]').getAttribute('content'),
      /^default-src 'none';(?!.*(?:http|\*|unsafe))/,
    );
    const ran = await map.locator('body').evaluate((body) => {
      body.append(
        Object.assign(body.ownerDocument.createElement('script'), { textContent: 'document.body.dataset.ran = "yes"' }),
      );
      return body.dataset.ran;
    });
    assert.equal(ran, undefined);
  });

  for (const [theme, bodyClass] of [
    ['Light Modern', 'light'],
    ['Dark High Contrast', 'high-contrast'],
    ['Light High Contrast', 'high-contrast-light'],
    ['Dark Modern', 'dark'],
  ]) {
    await workbench.step(t, `is readable in ${theme}`, async () => {
      await workbench.setTheme(theme);
      await map.locator(`body.vscode-${bodyClass}`).waitFor();
      const texts = await map.locator('.node text').evaluateAll((all) =>
        all.map((text) => {
          const box = text.parentElement.querySelector('rect');
          const [ink, paper] = [text, box].map((part) => part.ownerDocument.defaultView.getComputedStyle(part).fill);
          return {
            words: text.textContent,
            ink,
            paper,
            fits: text.getBoundingClientRect().right <= box.getBoundingClientRect().right,
          };
        }),
      );
      assert.ok(texts.length > 10);
      assert.deepEqual(
        texts.filter(({ ink, paper, fits }) => !fits || contrast(ink, paper) < 4.5),
        [],
      );
      await workbench.photograph(`map-${bodyClass}`);
    });
  }

  await workbench.step(t, 'is walked by keyboard', async () => {
    await node('web').focus();
    await page.keyboard.press('n');
    assert.equal(await focused(), 'uploads');
    await page.keyboard.press('ArrowRight');
    assert.equal(await focused(), 'small-disk');
    await page.keyboard.press('Enter');
    await workbench.cursorReaches(lineOf('name: small-disk'));
  });

  await workbench.step(t, 'jumps to the YAML at a click, and follows an edit', async () => {
    await node('uploads').click();
    await workbench.cursorReaches(lineOf('  name: uploads'));
    await workbench.goTo(lineOf('8Gi'), 16);
    await page.keyboard.press('Delete');
    await page.keyboard.type('4');
    await eventually(async () => (await node('uploads').textContent()).includes('4Gi'));
    assert.equal(await map.locator('.link.broken').count(), 0);
  });

  await workbench.step(t, 'shows the troubled chains of 2,000 objects, and the one at the cursor', async () => {
    await workbench.openFile('dump/cluster.yaml');
    await workbench.goTo(12);
    await map
      .locator('#summary', {
        hasText: '2,002 objects in 667 chains, 6 in trouble. Showing the chain at the cursor and those in trouble.',
      })
      .waitFor();
    assert.equal(await node('app-0').count(), 1);
    assert.equal(await map.locator('.link.broken').count(), 6);
    await workbench.photograph('map-dump');
  });

  const summary = (text) => workbench.webview().locator('#summary', { hasText: text }).waitFor();

  await workbench.step(t, 'is filtered as one types', async () => {
    await node('app-0').focus();
    await page.keyboard.press('/');
    await page.keyboard.type('team-7/ fast', { delay: 40 });
    await summary('The filter matches 27 chains.');
    assert.deepEqual(await map.locator('.section').allTextContents(), ['Namespace team-7', 'Shared by all namespaces']);
    assert.equal(await node('fast').count(), 1);
  });

  await workbench.step(t, 'comes back after Reload Window, with its filter', async () => {
    await Promise.all([page.waitForEvent('load'), workbench.command('Reload Window')]);
    await summary('The filter matches 27 chains.');
    await page.locator('.tab', { hasText: 'Storage Map: cluster.yaml' }).waitFor();
  });

  await workbench.step(t, 'is opened for a folder from the Explorer', async () => {
    await workbench.command('View: Show Explorer');
    await page.locator('.explorer-item', { hasText: /^apps$/ }).click({ button: 'right' });
    await page.locator('.action-label', { hasText: 'Show Storage Map' }).hover();
    await page.keyboard.press('Enter');
    await summary('2 objects in 2 chains');
    await page.locator('.tab', { hasText: 'Storage Map: apps/' }).waitFor();
  });

  await workbench.step(t, 'follows a new file to the name that it is saved as', async () => {
    await workbench.command('View: Focus First Editor Group');
    await workbench.openFile('apps/one.yaml');
    await workbench.copyToUntitled('kind:');
    await workbench.command('Kubestow: Show Storage Map');
    await summary('1 object in 1 chain');
    await page.locator('.monaco-editor[data-uri^="untitled"] .view-line').first().click({ force: true });
    await workbench.saveAs('saved.yaml');
    await page.locator('.tab', { hasText: 'Storage Map: saved.yaml' }).waitFor();
    await summary('1 object in 1 chain');
  });

  await workbench.step(t, 'with no file open, opens every box in the one editor beside it', async () => {
    await workbench.command('File: Save All Files');
    await page.locator('.tab.dirty').first().waitFor({ state: 'detached' });
    await workbench.command('View: Close All Editors');
    await page.locator('.tab').first().waitFor({ state: 'detached' });
    await workbench.command('Kubestow: Show Storage Map');
    await summary('chains');
    await map.locator('#filter').fill('small-disk');
    await summary('The filter matches 1 chain.');
    for (const name of ['uploads', 'small-disk', 'uploads', 'small-disk', 'uploads']) {
      await node(name).click();
      await workbench.cursorReaches(lineOf(name === 'uploads' ? '  name: uploads' : 'name: small-disk'));
    }
    assert.equal(await page.locator('.editor-group-container').count(), 2);
  });

  for (const [key, name] of [
    ['Enter', 'uploads'],
    ['ArrowDown', 'small-disk'],
  ]) {
    await workbench.step(t, `${key} in the filter goes to the first result`, async () => {
      await map.locator('#filter').click();
      await map.locator('#filter').fill(name);
      await page.keyboard.press(key);
      assert.equal(await focused(), name);
    });
  }
});
