// Each bundle is run once as it is usually used, so that its saved code holds the functions that are usually called.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { createMessageConnection, StreamMessageWriter } from 'vscode-languageserver/node';
import { serverReader } from './server-reader.mjs';

// A bundle that hangs only loses its saved code.
const TIMEOUT_MS = 30_000;

async function editExamples({ stdin, stdout }) {
  const connection = createMessageConnection(serverReader(stdout), new StreamMessageWriter(stdin));
  const names = readdirSync('examples').filter((name) => name.endsWith('.yaml'));
  const text = names.map((name) => readFileSync(`examples/${name}`, 'utf8')).join('---\n');
  const textDocument = { uri: 'untitled:examples', languageId: 'yaml', version: 1, text };
  const position = { line: text.split('\n').indexOf('spec:') + 1, character: 2 };
  const checkedAfter = (method, params) =>
    new Promise((resolve) => {
      connection.onNotification('textDocument/publishDiagnostics', resolve);
      void connection.sendNotification(method, { textDocument, ...params });
    });
  connection.listen();
  await connection.sendRequest('initialize', { processId: null, rootUri: null, capabilities: {} });
  await connection.sendNotification('initialized', {});
  await checkedAfter('textDocument/didOpen');
  await checkedAfter('textDocument/didChange', {
    contentChanges: [{ range: { start: position, end: position }, text: 'x' }],
  });
  for (const method of ['completion', 'hover', 'codeLens', 'documentSymbol'])
    await connection.sendRequest(`textDocument/${method}`, { textDocument, position });
  stdin.end();
}

const RUNS = {
  check: { args: ['check', 'examples'] },
  cli: { args: ['rules'] },
  server: { args: ['lsp', '--stdio'], use: editExamples },
};
const cacheOf = (name) => `dist/${name}.js.cache`;

export function removeCompiledCode() {
  for (const name of Object.keys(RUNS)) rmSync(cacheOf(name), { force: true });
}

export async function saveCompiledCode() {
  for (const [name, { args, use }] of Object.entries(RUNS)) {
    const child = spawn(process.execPath, ['scripts/lib/save-compiled.cjs', ...args], {
      env: { ...process.env, CACHE: cacheOf(name) },
      stdio: use ? ['pipe', 'pipe', 'ignore'] : 'ignore',
      timeout: TIMEOUT_MS,
    });
    use?.(child).catch(() => child.kill());
    await once(child, 'exit');
  }
}
