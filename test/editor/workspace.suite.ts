import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { documents, pv, pvc, sc, STATIC } from '../support/storage';
import { codeOf, diagnostics, eventually, execute, openFile, test, writeFile } from './harness/host';

const withCursor = (text, before) => text.replace(before, () => `$0${before}`);
const cannotBind = (found) => found.find((diagnostic) => codeOf(diagnostic) === 'claim-cannot-bind');

test('a class in a file that was never opened is found, completed and renamed', async () => {
  const classUri = await writeFile('class.yaml', sc('swift'));
  const { document, uri, position } = await openFile(
    'user.yaml',
    withCursor(pvc('user', { storageClassName: 'swift' }), 'swift'),
  );
  const definition = await eventually(
    async () => (await execute('vscode.executeDefinitionProvider', uri, position))[0],
  );
  assert.equal((definition.targetUri ?? definition.uri).path, classUri.path);

  const { items } = await execute('vscode.executeCompletionItemProvider', uri, position);
  assert.ok(
    items.some(({ label, kind }) => (label.label ?? label) === 'swift' && kind !== vscode.CompletionItemKind.Text),
  );
  const symbols = await execute('vscode.executeWorkspaceSymbolProvider', 'swift');
  assert.deepEqual(
    symbols.map(({ location }) => location.uri.path),
    [classUri.path],
  );

  await vscode.workspace.applyEdit(await execute('vscode.executeDocumentRenameProvider', uri, position, 'quick'));
  assert.match(document.getText(), /storageClassName: quick\n/);
  assert.match((await vscode.workspace.openTextDocument(classUri)).getText(), /name: quick\n/);
});

test('whether a claim binds follows a volume that changes on disk', async () => {
  await writeFile('static/class.yaml', sc('local', { provisioner: STATIC }));
  const volumeUri = await writeFile('static/volume.yaml', pv('disk', { size: '5Gi', storageClassName: 'local' }));
  const { uri } = await openFile('static/claim.yaml', pvc('big', { size: '10Gi', storageClassName: 'local' }));
  const { message, relatedInformation } = cannotBind(await diagnostics(uri, cannotBind));
  assert.match(message, /disk.*5Gi.*10Gi/);
  assert.equal(relatedInformation[0].location.uri.path, volumeUri.path);

  await writeFile('static/volume.yaml', pv('disk', { size: '10Gi', storageClassName: 'local' }));
  await diagnostics(uri, (found) => !cannotBind(found));
  const [hint] = await execute('vscode.executeInlayHintProvider', uri, new vscode.Range(0, 0, 20, 0));
  assert.match(JSON.stringify(hint.label), /binds to disk/);
});

test('a long file that was never opened is indexed', async () => {
  const long = documents(
    Array.from({ length: 1000 }, (_, index) => pv(`disk-${index}`)),
    sc('deep'),
  );
  const longUri = await writeFile('long/volumes.yaml', long);
  const { uri, position } = await openFile(
    'long/user.yaml',
    withCursor(pvc('diver', { storageClassName: 'deep' }), 'deep'),
  );
  const definition = await eventually(
    async () => (await execute('vscode.executeDefinitionProvider', uri, position))[0],
  );
  assert.equal((definition.targetUri ?? definition.uri).path, longUri.path);
  assert.match(long.split('\n')[(definition.targetSelectionRange ?? definition.range).start.line], /name: deep$/);
});
