import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { folderWith } from '../support/cli';
import { connect } from '../support/lsp';
import { pvc } from '../support/storage';
import { eventually } from '../support/waiting';

test('the client hears whether the workspace has storage, and the rows follow an edit that is not saved', async (t) => {
  const folder = folderWith(t, { 'a.yaml': 'name: no storage\n', 'broken.yaml': `${pvc('logs')}  x: [\n` });
  const editor = await connect(t, { folders: [folderWith(t, { 'a.yaml': 'name: no storage\n' })] });
  await eventually(() => editor.sent('kubestow/storageChanged').length > 0);
  assert.deepEqual(editor.sent('kubestow/storageChanged').at(-1), { hasStorage: false });

  const other = await connect(t, { folders: [folder] });
  await other.open(pvc('data', { size: '3Gi' }), pathToFileURL(join(folder, 'a.yaml')).href);
  await eventually(() => other.sent('kubestow/storageChanged').at(-1)?.hasStorage);
  const rows = await eventually(() => other.request('kubestow/storageRows', { grouping: 'namespace', path: [] }));
  assert.deepEqual(
    rows.map(({ label, description }) => `${label}: ${description}`),
    ['All claims: 1 claim · 3Gi', 'May hold more claims: 1 place'],
  );
});
