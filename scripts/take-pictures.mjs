// Photographs the installed VSIX for the README and the walkthrough. Arguments pick scenes by name.
import { readFileSync } from 'node:fs';
import { repositoryIn } from '../test/changes/git.ts';
import { typingIn } from '../test/editor/harness/typing.mjs';
import { openWorkbench } from '../test/editor/harness/workbench.mjs';
import { attachment } from '../test/support/manifests.ts';
import { documents, pv, pvc } from '../test/support/storage.ts';
import { FLEET } from './lib/pictured-fleet.mjs';

const example = (name) => ({ [name]: readFileSync(`examples/${name}`, 'utf8') });
const settings = {
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.activityBar.location': 'hidden',
  'breadcrumbs.enabled': false,
  'editor.stickyScroll.enabled': false,
  'editor.cursorBlinking': 'solid',
};

const SCENES = {
  async completion(workbench) {
    await typingIn(workbench).atEndOf('attachment.yaml');
    await typingIn(workbench).suggest('invoices');
    await workbench.page.keyboard.press('Control+Space');
  },
  async findings({ page, goTo, command }) {
    await page.locator('.squiggly-error').first().waitFor();
    await command('View: Focus Problems');
    await page.locator('.monaco-editor .view-line', { hasText: '25GB' }).click();
    await goTo(12, 18);
    await page.locator('.lightBulbWidget').waitFor();
    await page.keyboard.press('Control+.');
    await page.locator('.action-widget', { hasText: '25Gi' }).waitFor();
  },
  async changes({ page, goTo, command }) {
    await page.locator('[id="kubestow.kubestow.baseline"]', { hasText: 'HEAD' }).waitFor();
    const lines = FILES.changes['claim.yaml'].split('\n');
    for (const [key, value] of [
      ['storageClassName: ', 'premium'],
      ['storage: ', '10Gi'],
    ]) {
      const line = lines.findIndex((text) => text.includes(key));
      await goTo(line + 1, lines[line].indexOf(key) + key.length + 1);
      await page.keyboard.press('Shift+End');
      await page.keyboard.type(value);
      await page.keyboard.press('Escape');
    }
    await command('View: Focus Problems');
    await page.locator('.markers-panel', { hasText: 'cannot shrink' }).waitFor();
    await command('View: Focus Active Editor Group');
    await page.keyboard.press('Control+.');
    await page.locator('.action-widget', { hasText: '20Gi' }).waitFor();
  },
  async status({ page, goTo, webview }) {
    await goTo(70, 1);
    await page.locator('.codelens-decoration a', { hasText: 'the driver refuses' }).click();
    await webview().locator('article').first().waitFor();
  },
  async map({ page, command }) {
    await command('Kubestow: Show Storage Map');
    await page.locator('iframe.webview.ready').waitFor();
  },
  async storage({ page, goTo, command }) {
    const row = (text) => page.locator('.sidebar .monaco-list-row', { hasText: text }).first();
    await command('Kubestow: Focus on Storage View');
    await row('uploads').locator('.monaco-tl-twistie').click();
    await row('Backup:').waitFor();
    const edge = await page.locator('.part.sidebar').boundingBox();
    await page.mouse.move(edge.x + edge.width, 300);
    await page.mouse.down();
    await page.mouse.move(420, 300);
    await page.mouse.up();
    await page.locator('.view-line', { hasText: '1Gi' }).click();
    await goTo(11, 17);
    await command('Show or Focus Hover');
    await page.locator('.monaco-hover', { hasText: 'No build uses' }).waitFor();
  },
  async pulumi({ page, command, pick }) {
    await command('Kubestow: Convert Manifest to Pulumi Code');
    await pick('TypeScript');
    await page.locator('.view-line', { hasText: '@pulumi/kubernetes' }).waitFor();
  },
};
const FILES = {
  completion: {
    'attachment.yaml': attachment().replace('pv-1\n', ''),
    'volumes.yaml': documents([pv('invoices', { size: '50Gi' }), pv('orders', { size: '20Gi' })]),
  },
  findings: example('mistakes.yaml'),
  changes: { 'claim.yaml': pvc('orders', { size: '20Gi', storageClassName: 'gp3', metadata: { namespace: 'shop' } }) },
  status: example('stuck-dump.yaml'),
  map: example('stuck-dump.yaml'),
  storage: FLEET,
  pulumi: example('claim.yaml'),
};
const HEIGHTS = { completion: 480, findings: 520, changes: 660, status: 640, map: 840, storage: 600, pulumi: 720 };

async function photograph(name) {
  const workbench = await openWorkbench({
    files: FILES[name],
    settings: { ...settings, 'git.enabled': name === 'changes' },
    prepare: name === 'changes' ? repositoryIn : undefined,
    viewport: { width: 1200, height: HEIGHTS[name] },
  });
  const { page } = workbench;
  try {
    await page.locator('.statusbar-item', { hasText: 'Kubernetes 1.' }).waitFor();
    await workbench.command('View: Toggle Primary Side Bar Visibility');
    await SCENES[name](workbench);
    await page.mouse.move(0, 0);
    // Colours and animations settle.
    await page.waitForTimeout(3000);
    await page.screenshot({ path: `docs/pictures/${name}.png` });
  } finally {
    await workbench.close();
  }
}

const wanted = process.argv.slice(2);
for (const name of wanted.length > 0 ? wanted : Object.keys(SCENES)) await photograph(name);
