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
const base64 = (text) => Buffer.from(text).toString('base64');

/** The extension's side, answering with `state.files`. */
async function withExtension(t, files, state, options = {}) {
  const folder = folderWith(t, files);
  const answer = () => [
    {
      root: uriIn(folder),
      problem: state.problem,
      files: Object.entries(state.files ?? {}).map(([path, text]) => ({
        uri: uriIn(folder, path),
        bytes: base64(text),
      })),
    },
  ];
  const editor = await connect(t, { folders: [folder], answers: { 'kubestow/readRevision': answer }, ...options });
  return { editor, folder };
}

test('an unsaved edit is compared with HEAD, and its quick fix restores the value', async (t) => {
  const { editor, folder } = await withExtension(t, { 'claim.yaml': OLD }, {});
  const uri = uriIn(folder, 'claim.yaml');
  await editor.open(MOVED, uri);
  const [{ range, codeDescription }] = await editor.diagnostics(uri, has('immutable-field'));
  assert.match(decodeURIComponent(codeDescription.href), /^command:kubestow\.showRoute\?.*kubectl get pvc notes/);
  assert.deepEqual(editor.sent('kubestow/readRevision')[0], { revision: 'HEAD' });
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

test('a removal shows in a file that is not open, until it is committed', async (t) => {
  const state = { files: { 'claim.yaml': OLD } };
  const { editor, folder } = await withExtension(t, { 'class.yaml': yaml(storageClass('block')) }, state);
  await editor.diagnostics(uriIn(folder, 'class.yaml'), has('storage-removed'));
  state.files = {};
  await editor.notify('kubestow/baselineOutdated', {});
  await editor.diagnostics(uriIn(folder, 'class.yaml'), isClean);
});

test('a revision that cannot be read is shown in the status', async (t) => {
  const { editor, folder } = await withExtension(t, { 'claim.yaml': OLD }, { problem: 'No such revision.' });
  await editor.open(OLD, uriIn(folder, 'claim.yaml'));
  const { label } = await eventually(() =>
    editor.sent('kubestow/baseline').find(({ problem }) => problem === 'No such revision.'),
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
  assert.deepEqual(editor.sent('kubestow/readRevision'), []);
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
    { answers: { 'kubestow/readRevision': () => late } },
  );
  await editor.open(OLD, uriIn(folder, 'claim.yaml'));
  const status = () => editor.sent('kubestow/baseline').at(-1);
  await eventually(() => editor.sent('kubestow/readRevision').length > 0 && status());
  assert.equal(status().isLoading, true);
  // A folder outside any repository has no revision.
  answer([]);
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
