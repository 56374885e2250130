import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import * as vscode from 'vscode';
import { CLAIM, OLD_CLAIM, REFUSED_CLAIM, TINY_CLAIM } from '../support/claims';
import { answer, codeOf, configure, diagnostics, eventually, execute, openFile, test, writeFile } from './harness/host';

const none = (found) => found.length === 0;
const hasError = (found) => found.some(({ severity }) => severity === vscode.DiagnosticSeverity.Error);

test('a finding stands on its value, and its quick fix clears it', async () => {
  const { document, uri } = await openFile('refused.yaml', REFUSED_CLAIM);
  const [found] = await diagnostics(uri);
  assert.deepEqual(
    [codeOf(found), document.getText(found.range), document.languageId],
    ['invalid-value', 'readwriteonce', 'yaml'],
  );
  const [fix] = await execute('vscode.executeCodeActionProvider', uri, found.range, 'quickfix');
  await vscode.workspace.applyEdit(fix.edit);
  assert.equal(document.getText(), CLAIM);
  await diagnostics(uri, none);
});

test('Fix All fixes the file', async () => {
  const { document, uri } = await openFile('fix-all.yaml', REFUSED_CLAIM);
  await diagnostics(uri);
  await execute('editor.action.fixAll');
  await eventually(() => document.getText() === CLAIM);
});

test("a claim's status is completed and explained on hover", async () => {
  const { uri, position } = await openFile('status.yaml', `${CLAIM}status:\n  phase: $0\n`);
  await eventually(async () =>
    (await execute('vscode.executeCompletionItemProvider', uri, position)).items.some(
      ({ label }) => (label.label ?? label) === 'Bound',
    ),
  );
  const [hover] = await execute('vscode.executeHoverProvider', uri, new vscode.Position(8, 17));
  assert.match(hover.contents[0].value, /10,737,418,240/);
});

test('an untitled document is checked', async () => {
  const { uri } = await vscode.workspace.openTextDocument({ language: 'yaml', content: REFUSED_CLAIM });
  await diagnostics(uri);
});

test('picking a release changes the verdict', async () => {
  await configure('kubernetesVersion', 'auto');
  const { uri } = await openFile('old.yaml', OLD_CLAIM);
  await diagnostics(uri, hasError);
  answer('showQuickPick', (items) => items.find(({ label }) => label === '1.25'));
  await execute('kubestow.selectRelease');
  await diagnostics(uri, (found) => !hasError(found));
});

test('a new configuration file applies at once', async () => {
  const { uri } = await openFile('configured/tiny.yaml', TINY_CLAIM);
  await diagnostics(uri);
  // The file watcher starts a little after the server.
  await eventually(async () => {
    await writeFile('configured/.kubestow.yaml', 'rules:\n  tiny-size: error\n');
    await new Promise((resolve) => setTimeout(resolve, 500));
    return hasError(vscode.languages.getDiagnostics(uri));
  });
});

test('New Storage Manifest opens the chosen starter', async () => {
  answer('showQuickPick', (items) => items.find(({ label }) => label === 'VolumeAttachment'));
  await execute('kubestow.newManifest');
  const { document } = vscode.window.activeTextEditor;
  await eventually(() => /^apiVersion: storage\.k8s\.io\/v1\nkind: VolumeAttachment\n[^$]+$/.test(document.getText()));
  assert.ok(document.isUntitled);
});

const serverPid = () =>
  Number(execFileSync('pgrep', ['-P', String(process.pid), '-f', 'dist/server.js'], { encoding: 'utf8' }));

for (const [cause, end] of Object.entries({
  restarted: () => execute('kubestow.restartServer'),
  killed: (pid) => process.kill(pid, 'SIGKILL'),
})) {
  if (process.platform === 'win32') continue;
  test(`a ${cause} server comes back`, async () => {
    const { editor, uri } = await openFile(`${cause}.yaml`, REFUSED_CLAIM);
    await diagnostics(uri);
    const before = serverPid();
    await end(before);
    await editor.edit((builder) => builder.replace(new vscode.Range(8, 15, 8, 19), '25GB'));
    await diagnostics(uri, (found) => found.map(codeOf).includes('invalid-quantity'));
    assert.notEqual(serverPid(), before);
  });
}

test('every command in the manifest exists', async () => {
  const registered = await vscode.commands.getCommands();
  const declared = vscode.extensions
    .getExtension('kubestow.kubestow')
    .packageJSON.contributes.commands.map(({ command }) => command);
  assert.deepEqual(
    declared.filter((command) => !registered.includes(command)),
    [],
  );
});
