import assert from 'node:assert/strict';
import { eventually, execute, openFile, test } from './harness/host';

const CLAIM = 'apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata:\n  name: data\n';
const labelOf = ({ label }) => label.label ?? label;

/** Our labels in our order. The editor's word suggestions have no sort text of digits. */
async function labelsAt({ uri, position }) {
  const { items } = await execute('vscode.executeCompletionItemProvider', uri, position);
  return items.filter(({ sortText }) => /^\d+$/.test(sortText ?? '')).map(labelOf);
}

const someLabelsAt = (opened) => eventually(async () => (await labelsAt(opened)).length > 0 && labelsAt(opened));

async function hoverAt({ uri, position }) {
  const [found] = await execute('vscode.executeHoverProvider', uri, position);
  return found?.contents.map(({ value }) => value).join('\n');
}

test("an attachment's missing keys are completed in half-typed text", async () => {
  const opened = await openFile(
    'keys.yaml',
    'apiVersion: storage.k8s.io/v1\nkind: VolumeAttachment\nspec:\n  $0\n  nodeName: a\n',
  );
  assert.deepEqual(await someLabelsAt(opened), ['attacher', 'source']);
});

test('values are completed in a bare status patch with CRLF', async () => {
  const opened = await openFile('patch.yaml', 'status:\r\n  phase: $0\r\n');
  assert.deepEqual(await someLabelsAt(opened), ['Pending', 'Bound', 'Lost']);
});

test('an empty file offers whole manifests', async () => {
  assert.ok((await someLabelsAt(await openFile('empty.yaml', '$0'))).includes('VolumeAttachment'));
});

test('hover explains a key, a state and a size', async () => {
  const text = `${CLAIM}status:\n  allocatedResourceStatuses:\n    storage: NodeResizePending\n  capacity:\n    storage: 10Gi\n`;
  const { document, uri } = await openFile('hover.yaml', text);
  const on = (word) => eventually(() => hoverAt({ uri, position: document.positionAt(text.indexOf(word) + 1) }));
  assert.match(await on('allocatedResourceStatuses'), /Set by:.*external-resizer/);
  assert.match(await on('NodeResizePending'), /waits for a pod/);
  assert.match(await on('10Gi'), /10,737,418,240 bytes/);
});

test('other YAML gets neither, though a claim in the same file does', async () => {
  const opened = await openFile('other.yaml', `services:\n  accessModes$0: []\n---\n${CLAIM}`);
  const onClaim = { ...opened, position: opened.document.positionAt(opened.document.getText().indexOf('metadata')) };
  assert.match(await eventually(() => hoverAt(onClaim)), /metadata/);
  assert.deepEqual([await labelsAt(opened), await hoverAt(opened)], [[], undefined]);
});

test('hover works in a JSON manifest and in the values of a chart', async () => {
  const json = '{"apiVersion": "v1", "kind": "PersistentVolumeClaim", "spec": {"volume$0Mode": "Block"}}';
  const manifest = await openFile('hover.json', json);
  assert.match(await eventually(() => hoverAt(manifest)), /volumeMode/);
  const values = await openFile('grafana/values.yaml', 'persistence:\n  enabled: true\n  size: 1$0Gi\n');
  assert.match(await eventually(() => hoverAt(values)), /1,073,741,824 bytes/);
});
