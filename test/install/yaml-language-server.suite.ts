// Beside the real server of Red Hat's extension. Its diagnostics are passed on as Kubestow's client passes them.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Editor } from '../bench/client';
import { peer } from '../bench/peer';
import { CLAIM } from '../support/claims';
import { URI } from '../support/fixtures';
import { connect } from '../support/lsp';

const ATTACHMENT = 'apiVersion: storage.k8s.io/v1\nkind: VolumeAttachment\nmetadata:\n  name: a\nspec:\n';
const SOURCE = '  source: {persistentVolumeName: v}\n';

async function startPeer(t, server, text) {
  const editor = new Editor(server, URI);
  t.after(() => editor.close());
  await editor.initialize();
  const published = new Promise((resolve) => (editor.onDiagnostics = resolve));
  await editor.open(text);
  return { editor, diagnostics: await published };
}

/** Kubestow's codes before and after it has heard of the other's diagnostics. */
async function codesBeside(t, text) {
  const { diagnostics } = await startPeer(t, peer(), text);
  assert.ok(diagnostics.length > 0, 'the other server reports nothing');
  const editor = await connect(t);
  const codes = async () => {
    await editor.open(text);
    return (await editor.diagnostics()).map(({ code }) => code);
  };
  const alone = await codes();
  await editor.notify('kubestow/redHat', { uri: URI, hasSchema: true, diagnostics });
  return { alone, beside: await codes(), theirs: diagnostics.map(({ message }) => message) };
}

for (const [code, spec] of Object.entries({
  'unknown-field': `  attacher: a\n  nodeName: b\n  zone: c\n${SOURCE}`,
  'missing-field': '  attacher: a\n  nodeName: b\n',
  'wrong-type': `  attacher: a\n  nodeName: 5\n${SOURCE}`,
  'duplicate-key': `  attacher: a\n  attacher: b\n  nodeName: b\n${SOURCE}`,
  'yaml-syntax': '  attacher: "a\n  nodeName: b\n',
  'tab-indentation': '  attacher: a\n\tnodeName: b\n',
})) {
  test(`${code} is shown once`, async (t) => {
    const { alone, beside } = await codesBeside(t, ATTACHMENT + spec);
    assert.deepEqual([alone.includes(code), beside.includes(code)], [true, false]);
  });
}

test('its unused anchor does not hide syntax that only kubectl refuses', async (t) => {
  const text = CLAIM.replace('name: data', 'name: &unused data\n  annotations: {docs: https://wiki/x?id=1}');
  const { beside, theirs } = await codesBeside(t, text);
  assert.deepEqual([theirs, beside], [['Unused anchor "&unused"'], ['yaml-syntax']]);
});

test('with a modeline in one of two documents, keys are completed once in each', async (t) => {
  const { args, settings } = peer();
  const [schema] = Object.keys(settings.yaml.schemas);
  const typed = `${CLAIM}  volumeM\n`;
  const text = `# yaml-language-server: $schema=${schema}\n${typed}---\n${typed}`;
  const other = await startPeer(t, { args, settings: { yaml: { ...settings.yaml, schemas: {} } } }, text);
  const editor = await connect(t);
  const { textDocument } = await editor.open(text);
  await editor.notify('kubestow/redHat', { uri: URI, hasSchema: false, diagnostics: [] });
  const offers = ({ items }) => items.some(({ label }) => label === 'volumeMode');
  const offered = [];
  for (const [line, written] of text.split('\n').entries()) {
    if (written !== '  volumeM') continue;
    const position = { line, character: written.length };
    const theirs = await other.editor.ask('textDocument/completion', position);
    offered.push([theirs, await editor.request('textDocument/completion', { textDocument, position })].map(offers));
  }
  assert.deepEqual(offered, [
    [true, false],
    [false, true],
  ]);
});
