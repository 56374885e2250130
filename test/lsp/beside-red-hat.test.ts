import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CLAIM } from '../support/claims';
import { URI } from '../support/fixtures';
import { connect } from '../support/lsp';

const HEAD = 'apiVersion: storage.k8s.io/v1\nkind: VolumeAttachment\nmetadata:\n  name: a\nspec:\n';
const SOURCE = '  source: {persistentVolumeName: v}\n';
const SCHEMA = 'yaml-schema: file:///schema.json';

// What yaml-language-server 1.25 reports for each text.
const RECORDED = [
  ['unknown-field', `  attacher: a\n  nodeNam: b\n${SOURCE}`, [6, 2, 6, 9], SCHEMA, 'Property nodeNam is not allowed.'],
  ['missing-field', '  attacher: a\n  nodeName: b\n', [4, 0, 4, 4], SCHEMA, 'Missing property "source".'],
  [
    'wrong-type',
    `  attacher: a\n  nodeName: 5\n${SOURCE}`,
    [6, 12, 6, 13],
    SCHEMA,
    'Incorrect type. Expected "string".',
  ],
  [
    'duplicate-key',
    `  attacher: a\n  attacher: b\n  nodeName: b\n${SOURCE}`,
    [6, 2, 6, 14],
    'YAML',
    'Map keys must be unique',
  ],
  ['yaml-syntax', '  attacher: "a\n  nodeName: b\n', [7, 0, 7, 0], 'YAML', 'Missing closing "quote'],
  ['tab-indentation', '  attacher: a\n\tnodeName: b\n', [6, 0, 6, 13], 'YAML', 'Tabs are not allowed as indentation'],
];

function report(editor, [line, character, endLine, endCharacter], source, message) {
  const range = { start: { line, character }, end: { line: endLine, character: endCharacter } };
  return editor.notify('kubestow/redHat', { uri: URI, hasSchema: true, diagnostics: [{ range, source, message }] });
}

for (const [code, spec, ...theirs] of RECORDED) {
  test(`${code} is not shown twice, and stays on offer to fix`, async (t) => {
    const editor = await connect(t);
    const { textDocument } = await editor.open(HEAD + spec);
    const { range } = (await editor.diagnostics()).find((found) => found.code === code);
    await report(editor, ...theirs);
    await editor.diagnostics(URI, (all) => all.every((found) => found.code !== code));
    const actions = await editor.request('textDocument/codeAction', {
      textDocument,
      range,
      context: { diagnostics: [] },
    });
    assert.ok(actions.some(({ diagnostics }) => diagnostics?.[0].code === code));
  });
}

test('a fault that only Kubestow sees stays', async (t) => {
  const editor = await connect(t);
  await editor.open(`${HEAD}  attacher: a\n`);
  const missing = (all) => all.filter(({ code }) => code === 'missing-field');
  assert.equal(missing(await editor.diagnostics()).length, 2);
  await report(editor, [4, 0, 4, 4], SCHEMA, 'Missing property "source".');
  assert.match(missing(await editor.diagnostics(URI, (all) => missing(all).length === 1))[0].message, /nodeName/);
});

for (const [editorHelp, hasSchema, comment, completesKeys] of [
  ['auto', undefined, '# yaml-language-server: $schema=pvc.json', true],
  ['auto', false, '', true],
  ['auto', true, '', false],
  ['auto', false, '# yaml-language-server: $schema=pvc.json', false],
  ['auto', true, '# yaml-language-server: $schema=none', true],
  ['auto', true, '# vscode-kubernetes-tools: exclude', true],
  ['full', true, '', true],
  ['storage-only', undefined, '', false],
]) {
  test(`editorHelp ${editorHelp}, the other's schema ${hasSchema ?? 'absent'} ${comment}`, async (t) => {
    const editor = await connect(t, { settings: { editorHelp } });
    const at = await editor.open(`${comment}\n${CLAIM}  vol$0\n`);
    if (hasSchema !== undefined) await editor.notify('kubestow/redHat', { uri: URI, hasSchema, diagnostics: [] });
    const { items } = await editor.request('textDocument/completion', at);
    assert.equal(
      items.some(({ label }) => label === 'volumeMode'),
      completesKeys,
    );
  });
}
