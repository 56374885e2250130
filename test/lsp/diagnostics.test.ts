import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { Service } from '../../server/src/service';
import { CLAIM, OLD_CLAIM, REFUSED_CLAIM, TINY_CLAIM } from '../support/claims';
import { folderWith } from '../support/cli';
import { URI } from '../support/fixtures';
import { connect } from '../support/lsp';
import { eventually } from '../support/waiting';

const errors = (found) => found.filter(({ severity }) => severity === 1);
const uriIn = (folder, path) => pathToFileURL(join(folder, path)).href;

test('findings are pushed, follow edits and go when the document closes', async (t) => {
  const editor = await connect(t, { hasCommands: false });
  await editor.open(REFUSED_CLAIM);
  const [found, ...rest] = await editor.diagnostics();
  assert.deepEqual(rest, []);
  assert.deepEqual([found.source, found.code, found.severity], ['kubestow', 'invalid-value', 1]);
  assert.deepEqual(found.range, { start: { line: 5, character: 16 }, end: { line: 5, character: 29 } });
  assert.equal(found.codeDescription.href, `${pathToFileURL('docs/rules.md')}#invalid-value`);

  const contentChanges = [{ range: found.range, text: 'ReadWriteOnce' }];
  await editor.notify('textDocument/didChange', { textDocument: { uri: URI, version: 2 }, contentChanges });
  const mended = await eventually(() =>
    editor.sent('textDocument/publishDiagnostics').find(({ version }) => version === 2),
  );
  assert.deepEqual(mended.diagnostics, []);

  await editor.open(TINY_CLAIM);
  await editor.diagnostics(URI, (all) => all.length > 0);
  await editor.close();
  await editor.diagnostics(URI, (all) => all.length === 0);
});

test('edits that arrive together are not checked one by one', async (t) => {
  const editor = await connect(t);
  await Promise.all(
    Array.from({ length: 40 }, (_, index) => editor.open(CLAIM.replace('name: data', `name: data-${index}`))),
  );
  await editor.diagnostics();
  const checked = editor.sent('textDocument/publishDiagnostics').map(({ version }) => version);
  assert.equal(checked.at(-1), 40);
  assert.ok(checked.length < 40, 'each edit was checked');
});

test('documents of any scheme are checked, except the old side of a diff and the copy of a deleted file', async (t) => {
  const editor = await connect(t);
  const copies = ['git:/project/a.yaml?ref', 'kubestow-deleted:/project/b.yaml'];
  for (const uri of [...copies, 'untitled:Untitled-1', 'k8smsx://loadkubernetescore/pvc.yaml'])
    await editor.open(REFUSED_CLAIM, uri);
  for (const uri of ['untitled:Untitled-1', 'k8smsx://loadkubernetescore/pvc.yaml'])
    assert.equal((await editor.diagnostics(uri)).length, 1);
  assert.ok(editor.sent('textDocument/publishDiagnostics').every(({ uri }) => !copies.includes(uri)));
});

test("answers use the client's own spelling of a Windows URI", async (t) => {
  const editor = await connect(t);
  const uri = 'file:///C:/my%20project/a@b.yaml';
  await editor.open(REFUSED_CLAIM, uri);
  const [{ range }] = await editor.diagnostics(uri);
  const [action] = await editor.request('textDocument/codeAction', {
    textDocument: { uri },
    range,
    context: { diagnostics: [] },
  });
  assert.deepEqual(Object.keys(action.edit.changes), [uri]);
  assert.ok(
    await editor.request('textDocument/hover', {
      textDocument: { uri: 'file:///c%3A/my%20project/a%40b.yaml' },
      position: { line: 5, character: 4 },
    }),
  );
});

test('the release comes from the setting, else the configuration, else is the newest', async (t) => {
  const folder = folderWith(t, { 'old/.kubestow.yaml': 'kubernetesVersion: 1.25\n' });
  const editor = await connect(t, { folders: [folder] });
  const configured = uriIn(folder, 'old/deep/a.yaml');
  const plain = uriIn(folder, 'a.yaml');
  const status = (uri) => editor.sent('kubestow/release').findLast((sent) => sent.uri === uri);
  for (const uri of [configured, plain]) await editor.open(OLD_CLAIM, uri);
  assert.deepEqual(errors(await editor.diagnostics(configured)), []);
  assert.equal(errors(await editor.diagnostics(plain))[0].code, 'unavailable-field');
  assert.deepEqual(
    [status(configured).release, status(configured).origin, status(plain).origin],
    ['1.25', 'configuration', 'default'],
  );

  await editor.notify('workspace/didChangeConfiguration', { settings: { kubestow: { kubernetesVersion: '1.34' } } });
  await editor.diagnostics(configured, (found) => errors(found).length === 1);
  assert.deepEqual([status(configured).release, status(configured).origin], ['1.34', 'setting']);
});

test('settings are asked for where the client offers that', async (t) => {
  const answers = { 'workspace/configuration': () => [{ kubernetesVersion: '1.25' }] };
  const editor = await connect(t, { capabilities: { workspace: { configuration: true } }, answers });
  await editor.open(OLD_CLAIM);
  await editor.diagnostics(URI, (found) => errors(found).length === 0);
  answers['workspace/configuration'] = () => [{}];
  await editor.notify('workspace/didChangeConfiguration', { settings: null });
  await editor.diagnostics(URI, (found) => errors(found).length === 1);
});

test('a release that is not supported is named', async (t) => {
  const editor = await connect(t, { settings: { kubernetesVersion: 1.3 } });
  assert.match(editor.sent('window/showMessage')[0].message, /kubernetesVersion is 1\.3\. .* 1\.17 to /);
});

test('a changed configuration applies at once, and a bad one is reported', async (t) => {
  const folder = folderWith(t, { '.kubestow.yaml': 'rules:\n  tiny-size: error\n' });
  const editor = await connect(t, { folders: [folder] });
  const uri = uriIn(folder, 'a.yaml');
  const configuration = uriIn(folder, '.kubestow.yaml');
  await editor.open(TINY_CLAIM, uri);
  assert.equal((await editor.diagnostics(uri))[0].severity, 1);

  const bad = 'rules:\n  tiny-size: off\n  tiny-sise: off\n';
  writeFileSync(join(folder, '.kubestow.yaml'), bad);
  await editor.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: configuration, type: 2 }] });
  await editor.diagnostics(uri, (found) => found.length === 0);
  const [problem] = await editor.diagnostics(configuration, (found) => found.length > 0);
  assert.match(problem.message, /"tiny-sise" .* Did you mean tiny-size\?/);
  assert.deepEqual(editor.sent('window/showMessage'), []);

  await editor.open(bad, configuration);
  assert.deepEqual(
    (await editor.diagnostics(configuration)).map(({ range }) => range.start),
    [{ line: 2, character: 2 }],
  );
});

test('a crash is shown, never taken for a clean file', async (t) => {
  t.mock.method(Service.prototype, 'diagnose', () => assert.fail('out of order'));
  const editor = await connect(t);
  const { textDocument, position } = await editor.open(CLAIM);
  assert.deepEqual(
    (await editor.diagnostics()).map(({ code }) => code),
    ['internal-error'],
  );
  const params = { textDocument, range: { start: position, end: position }, context: { diagnostics: [] } };
  await assert.rejects(editor.request('textDocument/codeAction', params), /crashed during quick fixes: .*out of order/);
});
