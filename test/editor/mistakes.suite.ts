// Everyday slips, typed key by key through the editor's own `type` command.
import assert from 'node:assert/strict';
import * as vscode from 'vscode';
import { CLAIM } from '../support/claims';
import { documents, pv, pvc, sc, STATIC, va } from '../support/storage';
import { answer, codeOf, diagnostics, eventually, execute, openFile, test, writeFile } from './harness/host';

const { Error: ERROR, Warning: WARNING, Information: INFORMATION } = vscode.DiagnosticSeverity;

/** Opens `marked`, types at its `$0`, and resolves to the first finding whose message matches. */
async function afterTyping(path, marked, typed, message) {
  const opened = await openFile(path, marked);
  for (const text of typed) await execute('type', { text });
  await execute('hideSuggestWidget');
  const matches = (found) => message.test(found.message);
  const all = await diagnostics(opened.uri, (found) => found.some(matches));
  return { ...opened, all, found: all.find(matches) };
}

async function takeFirstFix({ uri, found }) {
  const [fix] = await execute('vscode.executeCodeActionProvider', uri, found.range, 'quickfix');
  await vscode.workspace.applyEdit(fix.edit);
}

const ATTACHMENT = va('attach', 'disk');

for (const [name, marked, typed, advice, after] of [
  [
    'a class under requests',
    `${CLAIM}      $0`,
    'storageClassName: fast',
    /belongs under spec\./,
    /\n {2}storageClassName: fast/,
  ],
  [
    'a key below a scalar',
    `${CLAIM}  volumeName: a\n    $0`,
    'volumeMode: Block',
    /volumeMode.*indented/,
    /\n {2}volumeMode: Block/,
  ],
  [
    'attached under spec',
    `${ATTACHMENT}  $0`,
    'attached: true',
    /belongs under status/,
    /\nstatus:\n {2}attached: true/,
  ],
  [
    "a driver's message without quotes",
    `${ATTACHMENT}status:\n  attached: false\n  attachError:\n    $0`,
    'message: rpc error: code = Internal',
    /quotes/,
    /message: ["']rpc error: code = Internal["']/,
  ],
]) {
  test(`${name} gets advice in plain words, and a fix`, async () => {
    const typing = await afterTyping(`${name.replace(/\W/g, '-')}.yaml`, marked, typed, advice);
    await eventually(async () => {
      [typing.found] = (await diagnostics(typing.uri)).filter(({ message }) => advice.test(message));
      await takeFirstFix(typing);
      return true;
    });
    assert.match(typing.document.getText(), after);
    await diagnostics(typing.uri, (found) => found.every(({ severity }) => severity !== ERROR));
  });
}

test('a misspelt phase in a bare status is found', async () => {
  const { found } = await afterTyping('phase.yaml', 'status:\n  $0', 'phase: Bonud', /"Bonud".*Bound/);
  assert.ok(found.severity <= WARNING);
});

test('an attach error that is written by hand is information', async () => {
  const marked = `${ATTACHMENT}status:\n  attached: false\n  attachError:\n    $0`;
  const { all } = await afterTyping('by-hand.yaml', marked, 'message: full', /full/);
  assert.deepEqual(
    all.filter((found) => codeOf(found) === 'attach-error').map(({ severity }) => severity),
    [INFORMATION],
  );
});

test('a half-typed configuration is a diagnostic, not a notification', async () => {
  const errors = answer('showErrorMessage', () => undefined);
  const { document, uri } = await afterTyping(
    'half/.kubestow.yaml',
    '$0',
    'kubernetesVersion: 1.',
    /kubernetesVersion/,
  );
  await document.save();
  await diagnostics((await openFile('half/claim.yaml', CLAIM.replace('10Gi', '1GB'))).uri);
  assert.deepEqual([errors.callCount(), (await diagnostics(uri)).length], [0, 1]);
});

test('JSON gets findings, and its syntax errors only from VS Code', async () => {
  const marked =
    '{\n  "apiVersion": "v1",\n  "kind": "PersistentVolumeClaim",\n  "spec": { "volumeMode": "Bl$0" }\n}\n';
  const { uri, editor } = await afterTyping('typed.json', marked, 'ok', /"Blok".*Block/);
  await editor.edit((edit) => edit.delete(new vscode.Range(1, 20, 1, 21)));
  await eventually(() => vscode.languages.getDiagnostics(uri).some(({ source }) => source === 'json'));
  await diagnostics(uri, (found) =>
    found.every((one) => codeOf(one) !== 'yaml-syntax' && codeOf(one) !== 'invalid-value'),
  );
});

test('the steps of a resize are on status, and not on each field below it', async () => {
  const status =
    'status:\n  phase: Bound\n  capacity: {storage: 5Gi}\n  allocatedResourceStatuses: {storage: NodeResizePending}\n';
  const { uri, document } = await openFile('story.yaml', CLAIM + status);
  const hoverOn = async (word) => {
    const [hover] = await execute(
      'vscode.executeHoverProvider',
      uri,
      document.positionAt(document.getText().indexOf(word) + 1),
    );
    return hover?.contents[0].value;
  };
  assert.match(await eventually(() => hoverOn('status:')), /kubelet enlarges/);
  assert.doesNotMatch(await hoverOn('phase:'), /kubelet enlarges/);
});

test('a static claim that cannot bind to the only volume of its class is in Problems, unopened', async () => {
  const local = { storageClassName: 'local' };
  const uri = await writeFile(
    'static.yaml',
    documents(sc('local', { provisioner: STATIC }), pv('only', local), pvc('too-large', { ...local, size: '9Gi' })),
  );
  const [found] = await diagnostics(uri);
  assert.deepEqual([codeOf(found), found.severity], ['claim-cannot-bind', WARNING]);
});
