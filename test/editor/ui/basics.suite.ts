import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { CLAIM, REFUSED_CLAIM, TINY_CLAIM } from '../../support/claims';
import { folderWith } from '../../support/cli';
import { eventually } from '../../support/waiting';
import { needsWorkbench, openWorkbench } from '../harness/workbench.mjs';

test('in a clean profile', needsWorkbench, async (t) => {
  const workbench = await openWorkbench({ files: { 'tiny.yaml': TINY_CLAIM, 'other.yaml': 'name: build\n' } });
  t.after(() => workbench.close());
  const { page } = workbench;

  await workbench.step(t, 'the status item shows and changes the release, only beside storage', async () => {
    const item = page.locator('.statusbar-item', { hasText: /Kubernetes 1\.\d\d/ });
    await item.click();
    await workbench.pick('1.25');
    await eventually(async () => (await item.innerText()).includes('1.25'));
    await workbench.openFile('other.yaml');
    await item.waitFor({ state: 'hidden' });
  });

  await workbench.step(t, "a finding's code opens its entry in the rules page", async () => {
    await workbench.command('View: Focus Problems');
    await page.locator('.markers-panel a', { hasText: 'tiny-size' }).click();
    const heading = workbench.webview().locator('h3#tiny-size');
    await eventually(() => heading.evaluate((element) => Math.abs(element.getBoundingClientRect().top) < 100));
  });

  await workbench.step(t, 'the walkthrough opens, and its button works', async () => {
    await workbench.command('Welcome: Open Walkthrough');
    await workbench.pick('Get Started with Kubestow');
    await page.locator('.getting-started-step a', { hasText: 'New Storage Manifest' }).click();
    await workbench.pick('StorageClass');
    await page.locator('.monaco-editor[data-uri^="untitled:"] .view-line', { hasText: 'provisioner' }).waitFor();
  });
});

// It has the identity of Red Hat's extension, reports one fault as that does, and defines `helm` as Kubernetes Tools does.
const STAND_IN = {
  'package.json': JSON.stringify({
    name: 'vscode-yaml',
    publisher: 'redhat',
    version: '0.0.1',
    engines: { vscode: '^1.91.0' },
    main: 'main.js',
    activationEvents: ['onLanguage:yaml'],
    capabilities: { untrustedWorkspaces: { supported: true } },
    contributes: { languages: [{ id: 'helm', filenamePatterns: ['**/templates/*.yaml'] }] },
  }),
  'main.js': `
    const vscode = require('vscode');
    const diagnostic = new vscode.Diagnostic(new vscode.Range(5, 16, 5, 29), 'Value is not accepted.');
    diagnostic.source = 'yaml-schema: kubernetes';
    exports.activate = () => vscode.languages.createDiagnosticCollection().set(vscode.workspace.textDocuments[0].uri, [diagnostic]);`,
};

test('untrusted, and beside a stand-in for Red Hat YAML', needsWorkbench, async (t) => {
  const cwd = folderWith(t, STAND_IN);
  execFileSync(
    resolve('node_modules/.bin/vsce'),
    ['package', '--no-dependencies', '--allow-missing-repository', '--skip-license', '-o', 'x.vsix'],
    { cwd, stdio: 'pipe' },
  );
  const workbench = await openWorkbench({
    files: {
      'claim.yaml': REFUSED_CLAIM.replace('10Gi', '25GB'),
      'templates/chart.yaml': `${CLAIM.replace('10Gi', '{{ .Values.size }}')}  volumeMod: Block\n`,
    },
    settings: { 'security.workspace.trust.startupPrompt': 'never' },
    beside: [join(cwd, 'x.vsix')],
    trust: true,
  });
  t.after(() => workbench.close());
  const { page } = workbench;
  const problems = async () =>
    (await page.locator('.markers-panel .marker-message-details-container').allInnerTexts()).join('\n');

  await page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
  await workbench.command('View: Focus Problems');
  await eventually(
    async () =>
      /Value is not accepted/.test(await problems()) &&
      /invalid-quantity/.test(await problems()) &&
      !/invalid-value/.test(await problems()),
  );

  await workbench.openFile('templates/chart.yaml');
  await eventually(async () => /volumeMod/.test(await problems()));
  assert.match(await page.locator('#status\\.editor\\.mode').innerText(), /helm/i);
});
