import assert from 'node:assert/strict';
import { test } from 'node:test';
import { CLAIM, REFUSED_CLAIM } from '../support/claims';
import { applyTextEdits, URI } from '../support/fixtures';
import { connect } from '../support/lsp';
import { eventually } from '../support/waiting';

const ON_MODES = CLAIM.replace('accessModes', () => 'access$0Modes');

test('Markdown goes only to a client that declares it', async (t) => {
  const contentsFor = async (bare) => {
    const editor = await connect(t, { bare });
    return (await editor.request('textDocument/hover', await editor.open(ON_MODES))).contents;
  };
  const rich = await contentsFor(false);
  const plain = await contentsFor(true);
  assert.deepEqual([rich.kind, plain.kind], ['markdown', 'plaintext']);
  assert.match(rich.value, /\*\*|\]\(/);
  assert.doesNotMatch(plain.value, /\*\*|\]\(|`/);
  assert.match(plain.value, /accessModes[^]*\(https:/);
});

test('a client that declares nothing gets plain items and the first symbol kinds', async (t) => {
  const editor = await connect(t, { bare: true });
  const at = await editor.open(`${CLAIM}  vol$0`);
  const { items } = await editor.request('textDocument/completion', at);
  assert.ok(items.length > 0);
  for (const item of items)
    assert.deepEqual(
      [item.labelDetails, item.tags, item.documentation?.kind ?? 'plaintext'],
      [undefined, undefined, 'plaintext'],
    );
  await editor.open(CLAIM);
  assert.deepEqual(
    (await editor.request('textDocument/documentSymbol', at)).map(({ kind }) => kind),
    [13],
  );
});

test('a client without code action literals gets commands that apply the fix', async (t) => {
  const editor = await connect(t, { bare: true, answers: { 'workspace/applyEdit': () => ({ applied: true }) } });
  const { textDocument } = await editor.open(REFUSED_CLAIM);
  const [{ range }] = await editor.diagnostics();
  const [first] = await editor.request('textDocument/codeAction', {
    textDocument,
    range,
    context: { diagnostics: [] },
  });
  assert.ok(editor.capabilities.executeCommandProvider.commands.includes(first.command));
  await editor.request('workspace/executeCommand', first);
  const { edit } = await eventually(() => editor.sent('workspace/applyEdit')[0]);
  assert.equal(applyTextEdits(REFUSED_CLAIM, edit.changes[URI]), CLAIM);
});

test('a JSON syntax error is left to VS Code, and shown to any other client', async (t) => {
  const broken = '{"apiVersion": "v1", "kind": "PersistentVolumeClaim" "metadata": {}}';
  const codesFor = async (hasCommands) => {
    const editor = await connect(t, { hasCommands });
    await editor.open(broken, 'file:///project/claim.json');
    return (await editor.diagnostics('file:///project/claim.json')).map(({ code }) => code);
  };
  assert.deepEqual([await codesFor(true), await codesFor(false)], [[], ['yaml-syntax']]);
});
