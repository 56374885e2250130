import assert from 'node:assert/strict';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { FileChangeType } from 'vscode-languageserver';
import { folderWith } from '../support/cli';
import { connect } from '../support/lsp';
import { cluster, documents, kustomization, pv, pvc } from '../support/storage';
import { eventually } from '../support/waiting';

const CLAIM = pvc('data', { storageClassName: '', volumeName: 'disk', size: '2Gi' });
const SMALL = pv('disk');
const BIG = pv('disk', { size: '2Gi' });

/** A server on a folder of `files`, with CLAIM open in it. */
async function indexing(t, files, options = {}) {
  const root = folderWith(t, files);
  const uriOf = (path) => pathToFileURL(join(root, path)).href;
  const editor = await connect(t, { folders: [root], ...options });
  await editor.open(CLAIM, uriOf('claim.yaml'));
  return {
    editor,
    root,
    uriOf,
    warns: (expected) =>
      editor.diagnostics(
        uriOf('claim.yaml'),
        (found) => found.some(({ code }) => code === 'claim-cannot-bind') === expected,
      ),
    changed: (path, type = FileChangeType.Changed) =>
      editor.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: uriOf(path), type }] }),
    names: async () => (await editor.request('workspace/symbol', { query: '' })).map(({ name }) => name).sort(),
  };
}

test('files on disk are indexed with progress, and followed as they change and go', async (t) => {
  const { editor, root, warns, changed } = await indexing(
    t,
    { 'disks/disk.yaml': SMALL },
    { capabilities: { window: { workDoneProgress: true } } },
  );
  await warns(true);
  // One for indexing, and one for checking.
  await eventually(() => editor.sent('window/workDoneProgress/create').length === 2);

  writeFileSync(join(root, 'disks/disk.yaml'), BIG);
  await changed('disks/disk.yaml');
  await warns(false);

  rmSync(join(root, 'disks'), { recursive: true });
  await changed('disks', FileChangeType.Deleted);
  mkdirSync(join(root, 'moved'));
  writeFileSync(join(root, 'moved/disk.yaml'), SMALL);
  await changed('moved', FileChangeType.Created);
  await warns(true);
});

test('an open document outranks its file until it is closed', async (t) => {
  const { editor, uriOf, warns } = await indexing(t, { 'disk.yaml': SMALL });
  await warns(true);
  await editor.open(BIG, uriOf('disk.yaml'));
  await warns(false);
  await editor.close(uriOf('disk.yaml'));
  await warns(true);
});

test('ignore files are honoured, also when they change', async (t) => {
  const { root, changed, names } = await indexing(t, {
    '.gitignore': 'built/\n',
    'built/a.yaml': pv('built'),
    'kept/a.yaml': pv('kept'),
    'node_modules/a.yaml': pv('installed'),
  });
  await eventually(async () => String(await names()) === 'data,kept');
  writeFileSync(join(root, '.gitignore'), 'kept/\n');
  await changed('.gitignore');
  await eventually(async () => String(await names()) === 'built,data');
});

test('workspace folders come and go', async (t) => {
  const { editor, warns } = await indexing(t, {});
  const other = { uri: pathToFileURL(folderWith(t, { 'disk.yaml': SMALL })).href, name: 'other' };
  await editor.notify('workspace/didChangeWorkspaceFolders', { event: { added: [other], removed: [] } });
  await warns(true);
  await editor.notify('workspace/didChangeWorkspaceFolders', { event: { added: [], removed: [other] } });
  await warns(false);
});

test('a rename waits for the index, and reaches a large file that is not open', async (t) => {
  const { editor, uriOf } = await indexing(t, {
    'all.yaml': documents(
      cluster(300).map((text) => text.replace(/ *uid: .*\n/g, '')),
      SMALL,
    ),
  });
  const at = await editor.open(
    CLAIM.replace('volumeName: ', () => 'volumeName: $0'),
    uriOf('claim.yaml'),
  );
  const { changes } = await editor.request('textDocument/rename', { ...at, newName: 'other' });
  assert.deepEqual(Object.keys(changes), [uriOf('all.yaml'), uriOf('claim.yaml')]);
});

test('a large file is followed as it changes, is opened, closed and removed', async (t) => {
  const large = (disk) =>
    documents(
      Array.from({ length: 200 }, (_, index) => pv(`other-${index}`)),
      disk,
    );
  const { editor, root, uriOf, warns, changed, names } = await indexing(t, { 'all.yaml': large(SMALL) });
  await warns(true);
  const [{ uri, range }] = await editor.request(
    'textDocument/definition',
    await editor.open(
      CLAIM.replace('volumeName: ', () => 'volumeName: $0'),
      uriOf('claim.yaml'),
    ),
  );
  assert.deepEqual([uri, large(SMALL).split('\n')[range.start.line].trim()], [uriOf('all.yaml'), 'name: disk']);

  writeFileSync(join(root, 'all.yaml'), Buffer.from(`\ufeff${large(BIG)}`, 'utf16le'));
  await changed('all.yaml');
  await warns(false);
  await eventually(async () => (await editor.request('workspace/symbol', { query: 'disk' })).length === 1);

  await changed('all.yaml');
  await editor.open(large(SMALL), uriOf('all.yaml'));
  await warns(true);
  await editor.close(uriOf('all.yaml'));
  await warns(false);

  rmSync(join(root, 'all.yaml'));
  await changed('all.yaml', FileChangeType.Deleted);
  await eventually(async () => String(await names()) === 'data');
});

test('a closed document with no file in the workspace is forgotten', async (t) => {
  const { editor, names } = await indexing(t, {});
  const outside = pathToFileURL(join(folderWith(t, { 'disk.yaml': SMALL }), 'disk.yaml')).href;
  await editor.open(SMALL, outside);
  assert.deepEqual(await names(), ['data', 'disk']);
  await editor.close(outside);
  await eventually(async () => String(await names()) === 'data');
});

test('a large kustomization counts, and so does its large patch', async (t) => {
  const padding = '# A comment that makes the file long.\n'.repeat(100);
  const { root, warns, changed } = await indexing(t, {
    'disks/disk.yaml': SMALL,
    'overlay/patch.yaml': padding + BIG.replace('2Gi', '1Gi'),
    'overlay/kustomization.yaml': padding + kustomization({ patches: [{ path: 'patch.yaml' }] }),
  });
  await warns(true);
  // No longer a patch, it is a second volume of that name, and which of the two is meant is unknown.
  writeFileSync(join(root, 'overlay/kustomization.yaml'), padding);
  await changed('overlay/kustomization.yaml');
  await warns(false);
});

test('a patch shows no false error, even with no folder open', async (t) => {
  const root = folderWith(t, {
    'kustomization.yaml': kustomization({ resources: ['claim.yaml'], patches: [{ path: 'patches/size.yaml' }] }),
    'claim.yaml': CLAIM,
  });
  const editor = await connect(t);
  const uri = pathToFileURL(join(root, 'patches/size.yaml')).href;
  await editor.open(CLAIM.replace(/ *accessModes:\n.*\n/, ''), uri);
  await editor.diagnostics(uri);
  assert.deepEqual(
    editor.sent('textDocument/publishDiagnostics').flatMap(({ diagnostics }) => diagnostics),
    [],
  );
});

test('the map is told of an edit, and then shows it', async (t) => {
  const { editor, uriOf, warns } = await indexing(t, { 'disk.yaml': SMALL });
  const map = () => editor.request('kubestow/map', { uri: uriOf('claim.yaml'), scope: 'file', show: 'auto' });
  await warns(true);
  const { summary, places } = await map();
  assert.equal(summary, '2 objects in 1 chain, 1 in trouble.');
  assert.deepEqual(
    places.flatMap(({ location }) => location?.uri ?? []),
    [uriOf('claim.yaml'), uriOf('disk.yaml')],
  );
  await editor.open(CLAIM.replace('2Gi', '1Gi'), uriOf('claim.yaml'));
  await eventually(() => editor.sent('kubestow/mapOutdated').length > 0);
  assert.equal((await map()).summary, '2 objects in 1 chain, none in trouble.');
});

test('renaming a claim warns of the new, empty one, and lists where the old name is left', async (t) => {
  const job = 'apiVersion: example.com/v1\nkind: Backup\nmetadata: {name: nightly}\nspec:\n  volume: data\n';
  const { editor, uriOf } = await indexing(t, { 'jobs/backup.yaml': job }, { hasCommands: false });
  const at = await editor.open(
    CLAIM.replace('name: ', () => 'name: $0'),
    uriOf('claim.yaml'),
  );
  await editor.request('textDocument/rename', { ...at, newName: 'other' });
  const said = editor
    .sent('window/showMessage')
    .map(({ message }) => message)
    .join('\n');
  assert.match(said, /new, empty/);
  assert.match(said, /does not follow 1 place\. jobs\/backup\.yaml:5: /);
});

test('a folder that is made again, or swapped for another, is read again', async (t) => {
  const { editor, root, changed } = await indexing(t, { 'd/old.yaml': pv('old'), 'd/kept.yaml': pv('before') });
  const hasVolumes = (...wanted) =>
    eventually(async () => {
      const symbols = await editor.request('workspace/symbol', { query: '' });
      return String(symbols.map(({ name }) => name).sort()) === String(['data', ...wanted].sort());
    });
  await hasVolumes('old', 'before');
  for (const [type, name] of [
    [FileChangeType.Changed, 'remade'],
    [FileChangeType.Created, 'swapped'],
  ]) {
    rmSync(join(root, 'd'), { recursive: true });
    mkdirSync(join(root, `d/${name}`), { recursive: true });
    writeFileSync(join(root, `d/${name}/new.yaml`), pv(name));
    writeFileSync(join(root, 'd/kept.yaml'), pv(`kept-${name}`));
    await changed('d', type);
    await hasVolumes(name, `kept-${name}`);
  }
});

test('a resource that is open before its siblings are read puts no warning on a path below them', async (t) => {
  const others = Array.from({ length: 300 }, (_, index) => [`other/${index}.yaml`, 'a: b\n']);
  const { editor, uriOf } = await indexing(t, {
    ...Object.fromEntries(others),
    'claim.yaml': CLAIM,
    'disk.yaml': BIG,
    'kustomization.yaml': 'resources: [claim.yaml, disk.yaml]\n',
    'zz/faulty.yaml': pvc('faulty', { size: '1GB' }),
  });
  await editor.diagnostics(uriOf('zz/faulty.yaml'), (found) => found.length > 0);
  const uris = editor.sent('textDocument/publishDiagnostics').map(({ uri }) => uri);
  assert.deepEqual(
    uris.filter((uri) => uri.includes('.yaml/')),
    [],
  );
});
