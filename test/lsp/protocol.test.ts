// What the Language Server Protocol asks of a server, whatever its features.
import assert from 'node:assert/strict';
import { PassThrough } from 'node:stream';
import { test } from 'node:test';
import { createConnection } from 'vscode-languageserver';
import {
  createProtocolConnection,
  ProposedFeatures,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { serve } from '../../server/src/lsp/server';
import { nodePlatform } from '../../server/src/node/platform';
import { URI } from '../support/fixtures';
import { connect } from '../support/lsp';
import { documents, pv, pvc } from '../support/storage';

const HOVER = { textDocument: { uri: URI }, position: { line: 0, character: 0 } };

test('a request before initialize, an unknown one and one after shutdown each get their own error', async (t) => {
  const up = new PassThrough();
  const down = new PassThrough();
  const join = (input, output) =>
    createProtocolConnection(new StreamMessageReader(input), new StreamMessageWriter(output));
  const noWatchdog = { initialize() {}, shutdownReceived: false, exit() {} };
  serve(
    createConnection(() => join(up, down), noWatchdog, ProposedFeatures.all),
    nodePlatform,
  );
  const client = join(down, up);
  client.listen();
  t.after(() => client.dispose());
  await assert.rejects(client.sendRequest('textDocument/hover', HOVER), { code: -32002 });
  await client.sendRequest('initialize', { processId: null, rootUri: null, capabilities: {} });
  await assert.rejects(client.sendRequest('textDocument/unheardOf', HOVER), { code: -32601 });
  await client.sendRequest('shutdown');
  await assert.rejects(client.sendRequest('textDocument/hover', HOVER), { code: -32600 });
});

test('related places and links to rules go only to a client that declares them', async (t) => {
  for (const bare of [false, true]) {
    const editor = await connect(t, { bare, hasCommands: false });
    await editor.open(documents(pv('disk'), pvc('data', { size: '2Gi', volumeName: 'disk' })));
    const [found] = await editor.diagnostics(URI, ({ length }) => length > 0);
    assert.deepEqual(['relatedInformation' in found, 'codeDescription' in found], [!bare, !bare]);
  }
});

test('a rename with a warning waits for consent, where the client can ask for it', async (t) => {
  const workspaceEdit = { documentChanges: true, changeAnnotationSupport: {} };
  const editor = await connect(t, { capabilities: { workspace: { workspaceEdit } } });
  const place = await editor.open(pvc('data').replace(': data', ': da$0ta'));
  const { changeAnnotations, documentChanges } = await editor.request('textDocument/rename', {
    ...place,
    newName: 'other',
  });
  assert.equal(changeAnnotations[documentChanges[0].edits[0].annotationId].needsConfirmation, true);
  assert.match(editor.sent('kubestow/renameNotice')[0].warnings[0], /new, empty claim/);
});
