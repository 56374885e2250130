import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bound, yaml } from '../status/support';
import { connect } from '../support/lsp';
import { listOf } from '../support/manifests';
import { objects } from '../bench/objects';

const RESIZING = yaml(
  bound({ request: '20Gi', status: { allocatedResourceStatuses: { storage: 'NodeResizePending' } } }),
);
const STATUS_LINE = RESIZING.split('\n').indexOf('status:');

async function lensOf(editor, text) {
  const { textDocument } = await editor.open(text);
  const lenses = await editor.request('textDocument/codeLens', { textDocument });
  return lenses.find(({ range }) => range.start.line === STATUS_LINE)?.command;
}

test('the lenses and the outline of a long file can be cancelled', async (t) => {
  const editor = await connect(t);
  const { textDocument } = await editor.open(listOf(objects(5000)));
  for (const method of ['textDocument/codeLens', 'textDocument/documentSymbol']) {
    await assert.rejects(editor.cancelled(method, { textDocument }, 0), { code: -32800 });
    assert.ok((await editor.request(method, { textDocument })).length >= 5000);
  }
});

test('the lens stands on status, follows edits and opens the report', async (t) => {
  const editor = await connect(t);
  const {
    title,
    command,
    arguments: [uri, line],
  } = await lensOf(editor, RESIZING);
  assert.deepEqual([title, command], ['Resizing 10Gi → 20Gi: waiting for a pod to mount it', 'kubestow.explainStatus']);
  const { troubled } = await editor.request('kubestow/explainStatus', { uri });
  assert.deepEqual(
    troubled.map((object) => [object.line, object.summary]),
    [[line, title]],
  );
  assert.match(
    (await lensOf(editor, RESIZING.replace('NodeResizePending', 'NodeResizeInfeasible'))).title,
    /^⚠ Resize 10Gi → 20Gi failed/,
  );
  assert.deepEqual(await lensOf(editor, yaml(bound())), { title: 'Bound to pv-1: 10Gi', command: '' });
});

test('a client without our commands gets the words alone', async (t) => {
  assert.equal((await lensOf(await connect(t, { hasCommands: false }), RESIZING)).command, '');
});

test('the setting turns the lens off', async (t) => {
  assert.equal(await lensOf(await connect(t, { settings: { status: { codeLens: false } } }), RESIZING), undefined);
});

test('hover and completion reach the status and driver help', async (t) => {
  const editor = await connect(t);
  const hover = await editor.request('textDocument/hover', await editor.open(RESIZING.replace('status:', 'sta$0tus:')));
  assert.match(hover.contents.value, /▶ \*\*A pod mounts the volume/);
  const at = await editor.open(
    'apiVersion: storage.k8s.io/v1\nkind: StorageClass\nprovisioner: ebs.csi.aws.com\nparameters:\n  type: $0\n',
  );
  const answer = await editor.request('textDocument/completion', at);
  assert.ok((answer.items ?? answer).some(({ label }) => label === 'gp3'));
});
