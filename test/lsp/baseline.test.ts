import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { FileChangeType } from 'vscode-languageserver';
import { repositoryIn } from '../changes/git';
import { claim, storageClass, yaml } from '../changes/support';
import { folderWith } from '../support/cli';
import { applyTextEdits } from '../support/fixtures';
import { connect } from '../support/lsp';
import { eventually } from '../support/waiting';

const [OLD, MOVED] = ['block', 'fast'].map((storageClassName) => yaml(claim('notes', { storageClassName })));
const has = (code) => (found) => found.some((diagnostic) => diagnostic.code === code);
const isClean = (found) => found.length === 0;
const uriIn = (folder, path = '') => pathToFileURL(`${folder}/${path}`).href;

/** Commits `files`, and connects as the extension does, which names the repository. */
async function withExtension(t, files, edits = {}, options = {}) {
  const { folder, write, commit } = repositoryIn(folderWith(t, files));
  write(edits);
  const answers = { 'kubestow/repositories': () => ({ roots: [uriIn(folder)], gitPath: 'git' }) };
  return { editor: await connect(t, { folders: [folder], answers, ...options }), folder, commit };
}

test('an unsaved edit is compared with HEAD, and its quick fix restores the value', async (t) => {
  const { editor, folder } = await withExtension(t, { 'claim.yaml': OLD }, {});
  const uri = uriIn(folder, 'claim.yaml');
  await editor.open(MOVED, uri);
  const [{ range, codeDescription }] = await editor.diagnostics(uri, has('immutable-field'));
  assert.match(decodeURIComponent(codeDescription.href), /^command:kubestow\.showRoute\?.*kubectl get pvc notes/);
  assert.equal(editor.sent('kubestow/baseline').at(-1).label, 'HEAD');

  const [restore] = await editor.request('textDocument/codeAction', {
    textDocument: { uri },
    range,
    context: { diagnostics: [] },
  });
  assert.equal(restore.title, 'Restore "block", as in HEAD');
  await editor.open(applyTextEdits(MOVED, restore.edit.changes[uri]), uri);
  await editor.diagnostics(uri, isClean);
});

test('a removal shows in the deleted file and in the plan, until it is committed', async (t) => {
  const files = { 'claim.yaml': OLD, 'class.yaml': yaml(storageClass('block')) };
  const { editor, folder, commit } = await withExtension(
    t,
    files,
    { 'claim.yaml': undefined },
    { capabilities: { workspace: { workspaceEdit: { resourceOperations: ['create'] } } } },
  );
  const deletedFiles = () => editor.sent('kubestow/compared').at(-1)?.deletedFiles;
  const { uri, text, diagnostics } = await eventually(() => deletedFiles()?.[0]);
  assert.deepEqual([uri, text, diagnostics[0].code], [uriIn(folder, 'claim.yaml'), OLD, 'storage-removed']);
  assert.match(await editor.request('kubestow/plan', {}), /deleted\*\* \| claim `notes`/);
  const params = { textDocument: { uri }, range: diagnostics[0].range, context: { diagnostics: [] } };
  const titles = (await editor.request('textDocument/codeAction', params)).map(({ title }) => title);
  assert.deepEqual(titles.slice(0, 2), ['Restore claim "notes", as in HEAD', 'Acknowledge that notes can lose data']);
  assert.match(titles.slice(2).join(), /^Show the safe route for notes: [^,]*$/);
  commit();
  await editor.notify('kubestow/baselineOutdated', {});
  await eventually(() => deletedFiles().length === 0);
});

test('a revision that cannot be read is shown in the status', async (t) => {
  const { editor, folder } = await withExtension(
    t,
    { 'claim.yaml': OLD },
    {},
    { settings: { changes: { since: 'nowhere' } } },
  );
  await editor.open(OLD, uriIn(folder, 'claim.yaml'));
  const { label } = await eventually(() =>
    editor.sent('kubestow/baseline').find(({ problem }) => problem?.includes('no revision "nowhere"')),
  );
  assert.equal(label, undefined);
});

test('a setting chooses earlier manifests, or nothing', async (t) => {
  const earlier = folderWith(t, { 'claim.yaml': OLD });
  const { editor, folder } = await withExtension(
    t,
    { 'claim.yaml': MOVED },
    {},
    { settings: { changes: { against: earlier } } },
  );
  const uri = uriIn(folder, 'claim.yaml');
  await editor.open(MOVED, uri);
  await editor.diagnostics(uri, has('immutable-field'));
  await editor.notify('workspace/didChangeConfiguration', { settings: { kubestow: { changes: { since: '' } } } });
  await editor.diagnostics(uri, isClean);
  assert.deepEqual(editor.sent('kubestow/repositories'), []);
});

test('for another client that sets a revision, the server reads git and puts the route in the message', async (t) => {
  const { folder, write, commit } = repositoryIn(folderWith(t, { 'claim.yaml': OLD }));
  write({ 'claim.yaml': MOVED });
  const editor = await connect(t, { folders: [folder], hasCommands: false, settings: { changes: { since: 'HEAD' } } });
  const uri = uriIn(folder, 'claim.yaml');
  await editor.open(MOVED, uri);
  const [{ message }] = await editor.diagnostics(uri, has('immutable-field'));
  assert.match(message, /was "block"[^]*kubectl get pvc notes/);
  commit();
  await editor.notify('textDocument/didSave', { textDocument: { uri } });
  await editor.diagnostics(uri, isClean);
});

test('until the baseline is read, its status says that it is loading', async (t) => {
  let answer;
  const late = new Promise((resolve) => (answer = resolve));
  const { editor, folder } = await withExtension(
    t,
    { 'claim.yaml': OLD },
    {},
    { answers: { 'kubestow/repositories': () => late } },
  );
  await editor.open(OLD, uriIn(folder, 'claim.yaml'));
  const status = () => editor.sent('kubestow/baseline').at(-1);
  await eventually(() => editor.sent('kubestow/repositories').length > 0 && status());
  assert.equal(status().isLoading, true);
  // A folder outside any repository has no revision.
  answer({ roots: [] });
  await eventually(() => status().isLoading === false);
});

test('a dump outside the workspace is watched, and read again when it is overwritten', async (t) => {
  const outside = folderWith(t, { 'dump.txt': OLD });
  const settings = { changes: { against: `${outside}/dump.txt` } };
  const didChangeWatchedFiles = { dynamicRegistration: true, relativePatternSupport: true };
  const options = { settings, capabilities: { workspace: { didChangeWatchedFiles } } };
  const { editor, folder } = await withExtension(t, { 'claim.yaml': MOVED }, {}, options);
  const uri = uriIn(folder, 'claim.yaml');
  await editor.open(MOVED, uri);
  await editor.diagnostics(uri, has('immutable-field'));
  const [{ registerOptions }] = editor.sent('client/registerCapability').at(-1).registrations;
  assert.deepEqual(registerOptions.watchers[0].globPattern, {
    baseUri: pathToFileURL(outside).href,
    pattern: 'dump.txt',
  });

  writeFileSync(`${outside}/dump.txt`, MOVED);
  const changes = [{ uri: uriIn(outside, 'dump.txt'), type: FileChangeType.Changed }];
  await editor.notify('workspace/didChangeWatchedFiles', { changes });
  await editor.diagnostics(uri, isClean);
});
