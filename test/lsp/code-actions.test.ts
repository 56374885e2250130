import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { folderWith } from '../support/cli';
import { CLAIM, REFUSED_CLAIM } from '../support/claims';
import { applyTextEdits, URI } from '../support/fixtures';
import { connect } from '../support/lsp';

const LITERALS = {
  textDocument: { codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix', 'source'] } } } },
};

async function actionsAt(t, marked, context = {}) {
  const editor = await connect(t, { capabilities: LITERALS });
  const { textDocument, position } = await editor.open(marked);
  const range = { start: position, end: position };
  const actions = await editor.request('textDocument/codeAction', {
    textDocument,
    range,
    context: { diagnostics: [], ...context },
  });
  return { editor, actions, apply: ({ edit }) => applyTextEdits(marked.replace('$0', ''), edit.changes[URI]) };
}

test('the fix comes first, then the ways to silence, and each clears the finding', async (t) => {
  const { editor, actions, apply } = await actionsAt(t, REFUSED_CLAIM.replace('read', 'read$0'), {
    only: ['quickfix'],
  });
  assert.equal(apply(actions[0]), CLAIM);
  assert.ok(actions[0].isPreferred);
  assert.deepEqual(
    actions.slice(-2).map(({ title }) => title),
    ['Silence invalid-value on this line', 'Silence invalid-value in this file'],
  );
  for (const action of actions) {
    assert.deepEqual([action.kind, action.diagnostics[0].code], ['quickfix', 'invalid-value']);
    await editor.open(apply(action));
    assert.deepEqual(await editor.diagnostics(), []);
  }
});

test('moving the cursor through sound text offers nothing', async (t) => {
  assert.deepEqual((await actionsAt(t, REFUSED_CLAIM, { triggerKind: 2 })).actions, []);
});

for (const [name, restyle] of Object.entries({
  LF: (text) => text,
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  'no last line end': (text) => text.trimEnd(),
})) {
  test(`source.fixAll fixes every document: ${name}`, async (t) => {
    const file = (claim) => restyle(`# 📦\n${claim}---\n${claim.replace('name: data', 'name: logs')}`);
    const { actions, apply } = await actionsAt(t, file(REFUSED_CLAIM), { only: ['source.fixAll'] });
    assert.deepEqual(
      actions.map(({ kind }) => kind),
      ['source.fixAll.kubestow'],
    );
    assert.equal(apply(actions[0]), file(CLAIM));
  });
}

test('source.fixAll has nothing to offer on a sound file', async (t) => {
  assert.deepEqual((await actionsAt(t, CLAIM, { only: ['source'] })).actions, []);
});

test('past a limit, fixing the whole file is offered only to whoever asks for it', async (t) => {
  const kinds = async (text, context) => (await actionsAt(t, text, context)).actions.map(({ kind }) => kind);
  const pastLimit = `${REFUSED_CLAIM}---\n${CLAIM}  selector: ${'['.repeat(300)}\n`;
  assert.deepEqual(
    [await kinds(REFUSED_CLAIM, {}), await kinds(pastLimit, {}), await kinds(pastLimit, { only: ['source'] })],
    [['source.fixAll.kubestow'], [], ['source.fixAll.kubestow']],
  );
});

test('a fix that a deployed object would refuse says so, and is not preferred', async (t) => {
  const { actions } = await actionsAt(t, `${CLAIM}  data$0Source: {kind: VolumeSnapshot, name: a}\n`, {
    only: ['quickfix'],
  });
  assert.match(actions[0].title, /^Set apiGroup .* \(refused if this claim is deployed: /);
  assert.equal(actions[0].isPreferred, false);
});

test('on a class, the menu offers to create the list of classes, where the client can create a file', async (t) => {
  const folder = folderWith(t);
  const base = pathToFileURL(folder).href;
  const editsFor = async (resourceOperations) => {
    const capabilities = { ...LITERALS, workspace: { workspaceEdit: { documentChanges: true, resourceOperations } } };
    const editor = await connect(t, { folders: [folder], capabilities });
    const { textDocument, position } = await editor.open(`${CLAIM}  storageClassName: fa$0st\n`, `${base}/claim.yaml`);
    const range = { start: position, end: position };
    const actions = await editor.request('textDocument/codeAction', {
      textDocument,
      range,
      context: { diagnostics: [] },
    });
    return actions.flatMap(({ edit }) => edit.documentChanges);
  };
  const [create, fill] = await editsFor(['create']);
  assert.deepEqual([create.kind, create.uri], ['create', `${base}/.kubestow.yaml`]);
  assert.equal(fill.edits[0].newText, 'storageClasses:\n  - fast\n');
  assert.deepEqual(await editsFor([]), []);
});
