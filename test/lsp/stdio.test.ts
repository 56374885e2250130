import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { truncateSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { StreamMessageWriter } from 'vscode-languageserver/node';
import { serverReader } from '../../scripts/lib/server-reader.mjs';
import { REFUSED_CLAIM } from '../support/claims';
import { folderWith, KUBESTOW } from '../support/cli';
import { eventually } from '../support/waiting';

const EVERYTHING = {
  window: { workDoneProgress: true },
  workspace: {
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true },
    codeLens: { refreshSupport: true },
  },
};

function start(t) {
  const server = spawn(process.execPath, [KUBESTOW, 'lsp', '--stdio'], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  t.after(() => server.kill());
  const received = [];
  serverReader(server.stdout).listen((message) => received.push(message));
  const writer = new StreamMessageWriter(server.stdin);
  const send = (method, params, id?) => writer.write({ jsonrpc: '2.0', id, method, params });
  const request = (method, params) =>
    send(method, params, method).then(() => eventually(() => received.find(({ id }) => id === method)));
  return { server, received, send, request };
}

for (const [name, capabilities] of Object.entries({
  'declares nothing': {},
  'declares much and answers nothing': EVERYTHING,
})) {
  test(`kubestow lsp --stdio serves a client that ${name}`, async (t) => {
    const { server, received, send, request } = start(t);
    const rootUri = pathToFileURL(folderWith(t)).href;
    const textDocument = { uri: `${rootUri}/a.yaml`, languageId: 'yaml', version: 1, text: `${REFUSED_CLAIM}  vol` };
    await request('initialize', { processId: null, rootUri, capabilities });
    await send('initialized', {});
    await send('textDocument/didOpen', { textDocument });
    const { params } = await eventually(() =>
      received.find(({ method }) => method === 'textDocument/publishDiagnostics'),
    );
    assert.ok(params.diagnostics.length > 0);

    const { result } = await request('textDocument/completion', { textDocument, position: { line: 9, character: 5 } });
    assert.ok(result.items.some(({ label }) => label === 'volumeMode'));
    assert.ok(result.items.every(({ insertTextFormat, command }) => insertTextFormat !== 2 && !command));

    await request('shutdown', undefined);
    await send('exit', undefined);
    assert.deepEqual(await once(server, 'exit'), [0, null]);
  });
}

test('a closed file past the size limit is an error if it is YAML, and information if it may be data', async (t) => {
  const root = folderWith(t, { 'huge.yaml': '', 'huge.json': '' });
  for (const name of ['huge.yaml', 'huge.json']) truncateSync(join(root, name), 70e6);
  const { received, send, request } = start(t);
  await request('initialize', { processId: null, rootUri: pathToFileURL(root).href, capabilities: {} });
  await send('initialized', {});
  const shown = () =>
    received.flatMap(
      ({ params }) => params?.diagnostics?.map(({ code, severity }) => [basename(params.uri), code, severity]) ?? [],
    );
  await eventually(() => shown().length === 2);
  assert.deepEqual(shown().sort(), [
    ['huge.json', 'limit-exceeded', 3],
    ['huge.yaml', 'limit-exceeded', 1],
  ]);
});
