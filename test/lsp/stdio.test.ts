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
import { DENSE_JSON, SMALL_BUT_COSTLY } from '../support/costly';
import { storageClass } from '../support/manifests';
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

function start(t, nodeOptions = []) {
  const server = spawn(process.execPath, [...nodeOptions, KUBESTOW, 'lsp', '--stdio'], {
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

for (const [name, files] of Object.entries(SMALL_BUT_COSTLY))
  test(`the server outlives ${name}, and names its limit`, async (t) => {
    const rootUri = pathToFileURL(folderWith(t, files())).href;
    const { received, send, request } = start(t, ['--max-old-space-size=96']);
    await request('initialize', { processId: null, rootUri, capabilities: {} });
    await send('initialized', {});
    await eventually(() => received.some(({ params }) => /little memory/.test(params?.diagnostics?.[0]?.message)));
    const textDocument = { uri: 'untitled:a', languageId: 'yaml', version: 1, text: storageClass() };
    await send('textDocument/didOpen', { textDocument });
    assert.equal((await request('textDocument/documentSymbol', { textDocument })).result.length, 1);
  });

test('a file that would exhaust the memory is named, and the rest is indexed', async (t) => {
  const dense = storageClass(`mountOptions: [${'a,'.repeat(300_000)}0]\n`);
  const rootUri = pathToFileURL(
    folderWith(t, { 'a.yaml': dense, 'b.yaml': storageClass('# A long file.\n'.repeat(500)) }),
  ).href;
  const { received, send, request } = start(t, ['--max-old-space-size=48']);
  await request('initialize', { processId: null, rootUri, capabilities: {} });
  await send('initialized', {});
  const { params } = await eventually(() =>
    received.find(({ method }) => method === 'textDocument/publishDiagnostics'),
  );
  assert.equal(params.uri, `${rootUri}/a.yaml`);
  assert.match(params.diagnostics[0].message, /not checked: .*little memory/);
  // A rename is answered when indexing is over.
  await request('textDocument/rename', {
    textDocument: { uri: `${rootUri}/b.yaml` },
    position: { line: 0, character: 0 },
    newName: 'x',
  });
  const { result } = await request('workspace/symbol', { query: '' });
  assert.deepEqual(
    result.map(({ location }) => location.uri),
    [`${rootUri}/b.yaml`],
  );
});

test('closed JSON past a limit is an error if it holds storage, and information if it may be data', async (t) => {
  const root = folderWith(t, { 'class.json': DENSE_JSON.manifest(), 'data.json': DENSE_JSON.data(), 'huge.json': '' });
  truncateSync(join(root, 'huge.json'), 70e6);
  const { received, send, request } = start(t, ['--max-old-space-size=48']);
  await request('initialize', { processId: null, rootUri: pathToFileURL(root).href, capabilities: {} });
  await send('initialized', {});
  const shown = () =>
    received.flatMap(
      ({ params }) => params?.diagnostics?.map(({ code, severity }) => [basename(params.uri), code, severity]) ?? [],
    );
  await eventually(() => shown().length === 3);
  assert.deepEqual(shown().sort(), [
    ['class.json', 'limit-exceeded', 1],
    ['data.json', 'limit-exceeded', 3],
    ['huge.json', 'limit-exceeded', 3],
  ]);
});

test('a rename names the JSON manifest that it could not read, and no data', async (t) => {
  const files = { 'a.yaml': storageClass(), 'class.json': DENSE_JSON.manifest(), 'data.json': DENSE_JSON.data() };
  const rootUri = pathToFileURL(folderWith(t, files)).href;
  const { received, send, request } = start(t, ['--max-old-space-size=48']);
  await request('initialize', { processId: null, rootUri, capabilities: {} });
  await send('initialized', {});
  const lines = files['a.yaml'].split('\n');
  const line = lines.findIndex((text) => text.includes('fast'));
  const textDocument = { uri: `${rootUri}/a.yaml`, languageId: 'yaml', version: 1, text: files['a.yaml'] };
  await send('textDocument/didOpen', { textDocument });
  const position = { line, character: lines[line].indexOf('fast') };
  await request('textDocument/rename', { textDocument, position, newName: 'slow' });
  const { params } = received.find(({ method }) => method === 'window/showMessage');
  assert.match(params.message, /left in 1 place\. class\.json:1: It may be here too/);
});
