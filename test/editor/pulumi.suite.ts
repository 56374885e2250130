import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { answer, configure, eventually, execute, openFile, test, writeFile } from './harness/host';

const claim = (name, metadata = '') =>
  `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: ${name}\n${metadata}spec:\n  {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}\n`;
const TWO = `${claim('first')}---\n${claim('second')}`;
const choose = (...labels) =>
  answer('showQuickPick', (items) => items.find(({ label }) => labels.some((wanted) => label.startsWith(wanted))));

async function program(...args) {
  await execute('kubestow.convertToPulumi', ...args);
  const { document } = vscode.window.activeTextEditor;
  assert.ok(document.isUntitled);
  return document.getText();
}

test('the palette command opens the program beside the manifest, unsaved', async () => {
  await openFile('convert.yaml', TWO);
  choose('Go');
  assert.match(await program(), /NewPersistentVolumeClaim\(ctx, "first"[^]*"second"/);
  const { document, viewColumn } = vscode.window.activeTextEditor;
  assert.deepEqual([document.languageId, viewColumn], ['go', vscode.ViewColumn.Two]);
});

test('the picker offers seven languages, the last one first', async () => {
  const { document } = await openFile('remember.yaml', TWO);
  const picker = choose('Kotlin');
  assert.match(await program(), /persistentVolumeClaim\("first"\) \{/);
  await vscode.window.showTextDocument(document);
  await program();
  const [items] = picker.calls[1].arguments;
  assert.deepEqual([items.length, items[0].label], [7, 'Kotlin']);
});

test('a selection, with its unsaved edits, is converted as the settings say', async () => {
  await Promise.all([configure('pulumi.language', 'go'), configure('pulumi.sdk', 3), configure('pulumi.patch', true)]);
  const { editor, document } = await openFile('selected.yaml', TWO);
  await editor.edit((edit) => edit.insert(document.lineAt(10).range.end, '-edited'));
  editor.selection = new vscode.Selection(9, 0, 10, 3);
  const code = await program();
  assert.match(code, /pulumi-kubernetes\/sdk\/v3[^]*NewPersistentVolumeClaimPatch\(ctx, "second-edited"/);
  assert.doesNotMatch(code, /first/);
});

test('each object has a code lens that converts it alone', async () => {
  await configure('pulumi.language', 'python');
  await configure('pulumi.protect', false);
  const { uri } = await openFile('lenses.yaml', TWO);
  const lenses = (await execute('vscode.executeCodeLensProvider', uri)).filter(
    ({ command }) => command.command === 'kubestow.convertToPulumi',
  );
  assert.deepEqual(
    lenses.map(({ range }) => range.start.line),
    [0, 7],
  );
  const code = await program(...lenses[1].command.arguments);
  assert.deepEqual(code.match(/^\w+(?= = )|protect/gm), ['second_claim']);
});

test("the explorer's menu converts files that are not open", async () => {
  await configure('pulumi.language', 'yaml');
  const uris = [await writeFile('closed-a.yaml', claim('a')), await writeFile('closed-b.yaml', claim('b'))];
  assert.match(await program(uris[0], uris), /aClaim:[^]*bClaim:/);
});

test('import is offered for an exported manifest, unless the setting decides', async () => {
  await configure('pulumi.language', 'typescript');
  const { uri } = await openFile('exported.yaml', claim('data', '  namespace: db\n  uid: u\n'));
  const picker = choose('Import');
  const told = answer('showInformationMessage', () => undefined);
  assert.match(await program(), /import: "db\/data"/);
  assert.match(told.calls[0].arguments[0], /exported.yaml, line 6: Left out, as set by the cluster: metadata.uid/);
  await configure('pulumi.import', 'never');
  assert.doesNotMatch(await program(uri), /import: /);
  await configure('pulumi.import', 'always');
  assert.match(await program(uri), /import: /);
  assert.equal(picker.callCount(), 1);
});

test('a refusal names the line and the cause, and can go there', async () => {
  await configure('pulumi.language', 'typescript');
  const { editor } = await openFile('unknown.yaml', `${claim('a')}volumeMod: Block\n`);
  const shown = answer('showErrorMessage', (_, action) => action);
  await execute('kubestow.convertToPulumi');
  assert.match(shown.calls[0].arguments[0], /unknown.yaml, line 7: Unknown field "volumeMod"/);
  await eventually(() => editor.selection.start.line === 6);
  assert.equal(vscode.window.visibleTextEditors.length, 1);
});

test('Create Pulumi Project writes a project from a folder, once', async () => {
  await configure('pulumi.language', 'java');
  await writeFile('shop/deep/b.yaml', claim('b'));
  const source = vscode.Uri.joinPath(await writeFile('shop/a.yaml', claim('a')), '..');
  const project = vscode.Uri.joinPath(source, '../shop-pulumi');
  answer('showInputBox', ({ value }) => value);
  const shown = answer('showErrorMessage', () => undefined);
  await execute('kubestow.createPulumiProject', source, [source]);
  assert.deepEqual((await vscode.workspace.fs.readDirectory(project)).map(([name]) => name).sort(), [
    'Pulumi.yaml',
    'pom.xml',
    'src',
  ]);
  assert.match(vscode.window.activeTextEditor.document.getText(), /var aClaim[^]*var bClaim/);
  await execute('kubestow.createPulumiProject', source, [source]);
  assert.match(shown.calls[0].arguments[0], /would overwrite Pulumi.yaml, pom.xml/);
  await vscode.workspace.fs.delete(project, { recursive: true });
});

test('a project folder typed as ~/infra is in the home folder', async () => {
  await configure('pulumi.language', 'yaml');
  const source = await writeFile('home/a.yaml', claim('a'));
  const home = vscode.Uri.joinPath(source, '../someone');
  const environment = process.env;
  process.env = { ...environment, HOME: home.fsPath, USERPROFILE: home.fsPath };
  answer('showInputBox', () => '~/infra');
  try {
    await execute('kubestow.createPulumiProject', source, [source]);
  } finally {
    process.env = environment;
  }
  assert.equal(vscode.window.activeTextEditor.document.uri.path, `${home.path}/infra/Pulumi.yaml`);
  await vscode.workspace.fs.delete(vscode.Uri.joinPath(source, '..'), { recursive: true });
});

const NAMESPACE = 'apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n';

test('the whole file is converted, unless the setting says only storage', async () => {
  await configure('pulumi.language', 'typescript');
  await configure('pulumi.namespace', 'shop');
  const { uri } = await openFile('whole.yaml', `${claim('a')}---\n${NAMESPACE}`);
  assert.match(await program(), /new k8s.core.v1.Namespace\([^]*namespace: "shop"[^]*dependsOn: \[shopNamespace\]/);
  await configure('pulumi.all', false);
  const told = answer('showWarningMessage', () => undefined);
  assert.doesNotMatch(await program(uri), /v1.Namespace/);
  assert.match(told.calls.at(-1).arguments[0], /Namespace shop is left out.*kubestow.pulumi.all/);
});

test('a stray selection says how many objects it converts, and offers the whole file', async () => {
  await configure('pulumi.language', 'typescript');
  const { editor } = await openFile('stray.yaml', TWO);
  editor.selection = new vscode.Selection(3, 8, 3, 13);
  const told = answer('showInformationMessage', (_, action) =>
    action === 'Convert the Whole File' ? action : undefined,
  );
  await execute('kubestow.convertToPulumi');
  assert.match(told.calls[0].arguments[0], /^Converted 1 of 2 objects, from the selection\./);
  await eventually(() => /"first"[^]*"second"/.test(vscode.window.activeTextEditor.document.getText()));
});

test('Kotlin that opens as plain text says why', async () => {
  await configure('pulumi.language', 'kotlin');
  await openFile('plain.yaml', NAMESPACE);
  const told = answer('showInformationMessage', () => undefined);
  await program();
  assert.equal(vscode.window.activeTextEditor.document.languageId, 'plaintext');
  assert.match(told.calls[0].arguments[0], /plain text, since no installed extension provides Kotlin/);
});

test('the palette offers the file, the selection and the folder, and a clash offers a way on', async () => {
  await configure('pulumi.language', 'yaml');
  await writeFile('clash/b.yaml', claim('first', '  labels: {from: b}\n'));
  const { editor } = await openFile('clash/a.yaml', TWO);
  editor.selection = new vscode.Selection(3, 8, 3, 13);
  const picker = choose('This folder');
  const asked = answer('showErrorMessage', (_, __, keepLast) => keepLast);
  await execute('kubestow.convertChoiceToPulumi');
  assert.deepEqual(picker.calls[0].arguments[0].map(({ label }) => label).slice(0, 3), [
    'This file',
    'The selection',
    'This folder',
  ]);
  assert.match(asked.calls[0].arguments[0], /clash\/a.yaml and clash\/b.yaml define the same ones differently/);
  assert.match(vscode.window.activeTextEditor.document.getText(), /secondClaim:[^]*from: b/);
});
