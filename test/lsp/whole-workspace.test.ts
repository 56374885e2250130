import assert from 'node:assert/strict';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { CLAIM, REFUSED_CLAIM } from '../support/claims';
import { folderWith } from '../support/cli';
import { connect } from '../support/lsp';
import { pv, pvc } from '../support/storage';
import { eventually } from '../support/waiting';

async function project(t, files, options = {}) {
  const root = folderWith(t, files);
  const uriOf = (path) => pathToFileURL(join(root, path)).href;
  const editor = await connect(t, { folders: [root], hasCommands: false, ...options });
  return {
    editor,
    uriOf,
    shows: (path, ...codes) =>
      editor.diagnostics(uriOf(path), (found) => String(found.map(({ code }) => code)) === String(codes)),
    save(path, text) {
      if (text === undefined) rmSync(join(root, path));
      else writeFileSync(join(root, path), text);
      return editor.notify('workspace/didChangeWatchedFiles', {
        changes: [{ uri: uriOf(path), type: text === undefined ? 3 : 2 }],
      });
    },
  };
}

test('a file that nobody has opened shows its errors, and follows the disk', async (t) => {
  const { shows, save } = await project(t, { 'a.yaml': REFUSED_CLAIM });
  await shows('a.yaml', 'invalid-value');
  await save('a.yaml', CLAIM);
  await shows('a.yaml');
  await save('a.yaml', REFUSED_CLAIM);
  await shows('a.yaml', 'invalid-value');
  await save('a.yaml', undefined);
  await shows('a.yaml');
});

test('a file past the size limit takes its finding with it', async (t) => {
  const { shows, save } = await project(t, {});
  for (const [path, next] of [['dump.yaml'], ['data.json'], ['cut.yaml', CLAIM]]) {
    await save(path, ' '.repeat(65 * 2 ** 20));
    await shows(path, 'limit-exceeded');
    await save(path, next);
    await shows(path);
  }
});

test('typing in one file changes what a closed one shows, and closing without saving changes it back', async (t) => {
  const claim = pvc('data', { storageClassName: '', volumeName: 'disk', size: '2Gi' });
  const { editor, uriOf, shows } = await project(t, { 'claim.yaml': claim, 'disk.yaml': pv('disk') });
  await shows('claim.yaml', 'claim-cannot-bind');
  await editor.open(pv('disk', { size: '2Gi' }), uriOf('disk.yaml'));
  await shows('claim.yaml');
  await editor.close(uriOf('disk.yaml'));
  await shows('claim.yaml', 'claim-cannot-bind');
});

test('a closed document keeps its errors, until the setting is turned off', async (t) => {
  const { editor, uriOf, shows } = await project(t, { 'a.yaml': REFUSED_CLAIM });
  await editor.open(REFUSED_CLAIM, uriOf('a.yaml'));
  await shows('a.yaml', 'invalid-value');
  await editor.close(uriOf('a.yaml'));
  await shows('a.yaml', 'invalid-value');
  await editor.notify('workspace/didChangeConfiguration', { settings: { kubestow: { checkWorkspace: false } } });
  await shows('a.yaml');
});

test('no all-clear comes before indexing has ended', async (t) => {
  const others = Object.fromEntries(
    Array.from({ length: 300 }, (_, index) => [
      `other/${index}.yaml`,
      pv(`other-${index}`, { storageClassName: 'other' }),
    ]),
  );
  const { editor, uriOf, shows } = await project(t, { ...others, 'z/disk.yaml': pv('disk') });
  await editor.open(pvc('data', { storageClassName: '', volumeName: 'disk', size: '2Gi' }), uriOf('claim.yaml'));
  await shows('claim.yaml', 'claim-cannot-bind');
  assert.deepEqual(
    editor.sent('textDocument/publishDiagnostics').filter(({ diagnostics }) => diagnostics.length === 0),
    [],
  );
});

test("indexing is said to end only once the closed files' findings are out", async (t) => {
  const { editor, uriOf } = await project(t, { 'a.yaml': REFUSED_CLAIM }, { hasCommands: true });
  await eventually(() => editor.sent('kubestow/indexing').some(({ isIndexing }) => !isIndexing));
  assert.deepEqual(
    editor.sent('textDocument/publishDiagnostics', 'kubestow/indexing').map(({ uri, isIndexing }) => uri ?? isIndexing),
    [true, uriOf('a.yaml'), false],
  );
});

test('a workspace that is not on a disk is read through the client', async (t) => {
  const files = {
    'vscode-vfs://host/repo/.kubestow.yaml': 'rules: {invalid-value: warning}\n',
    'vscode-vfs://host/repo/a.yaml': REFUSED_CLAIM,
  };
  const answers = {
    'kubestow/stat': ({ uri }) => (files[uri] ? { type: 'file', size: files[uri].length } : null),
    'kubestow/readFile': ({ uri }) => Buffer.from(files[uri]).toString('base64'),
    'kubestow/readFolder': () => Object.keys(files).map((uri) => ({ name: uri.split('/').at(-1), type: 'file' })),
  };
  const editor = await connect(t, { folders: ['vscode-vfs://host/repo'], answers, readsFiles: true });
  const found = await editor.diagnostics('vscode-vfs://host/repo/a.yaml', (all) => all.length > 0);
  assert.deepEqual(
    found.map(({ code, severity }) => [code, severity]),
    [['invalid-value', 2]],
  );
});

test('a request that waits for the index can be cancelled', async (t) => {
  const answers = { 'kubestow/readFolder': () => new Promise(() => undefined) };
  const editor = await connect(t, { folders: ['vscode-vfs://host/repo'], answers, readsFiles: true });
  const at = await editor.open(
    CLAIM.replace('name: ', () => 'name: $0'),
    'untitled:a',
  );
  await eventually(() => editor.sent('kubestow/readFolder').length > 0);
  await assert.rejects(editor.cancelled('textDocument/rename', { ...at, newName: 'other' }), { code: -32800 });
});
