// A minimal editor that drives a language server over stdio and times it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createMessageConnection, StreamMessageWriter } from 'vscode-languageserver/node';
import { serverReader } from '../../scripts/lib/server-reader.mjs';
import { NODE, PROGRAM } from './options';

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Linux only. */
export const memoryOf = (pid, field = 'VmHWM') =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

export async function timed(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export const URI = 'file:///bench/dump.yaml';
const PATIENCE_MS = 30_000;
const CAPABILITIES = {
  workspace: { configuration: true, workspaceFolders: true },
  window: { workDoneProgress: true },
  textDocument: {
    publishDiagnostics: {},
    completion: { completionItem: { snippetSupport: true } },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix'] } } },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
  },
};

export class Editor {
  version = 1;

  /** `server` has the arguments for Node, the settings by section, and the options for `initialize`. */
  constructor({ args, settings = {}, options = undefined }, uri = URI) {
    this.uri = uri;
    this.options = options;
    this.child = spawn(NODE, args, { stdio: ['pipe', 'pipe', 'inherit'] });
    this.connection = createMessageConnection(
      serverReader(this.child.stdout),
      new StreamMessageWriter(this.child.stdin),
    );
    this.connection.onRequest((method, params) =>
      method === 'workspace/configuration' ? params.items.map(({ section }) => settings[section] ?? {}) : null,
    );
    this.connection.onNotification(
      'textDocument/publishDiagnostics',
      (published) => published.uri === uri && this.onDiagnostics?.(published.diagnostics),
    );
    this.connection.listen();
  }

  async initialize(root?) {
    await this.connection.sendRequest('initialize', {
      processId: null,
      rootUri: null,
      workspaceFolders: root ? [{ uri: root, name: 'bench' }] : [],
      capabilities: CAPABILITIES,
      initializationOptions: this.options,
    });
    await this.connection.sendNotification('initialized', {});
  }

  /** Resolves when the diagnostics flag `line`, or no longer do. That proves that they are fresh, and that the server validates. */
  flags(line, expected) {
    return new Promise((resolve, reject) => {
      const message = `The finding on line ${line + 1} of ${this.uri} did not ${expected ? 'come' : 'go'}.`;
      const timer = setTimeout(() => reject(new Error(message)), PATIENCE_MS);
      this.onDiagnostics = (diagnostics) => {
        if (diagnostics.some(({ range }) => range.start.line === line) !== expected) return;
        clearTimeout(timer);
        resolve(diagnostics);
      };
    });
  }

  open(text) {
    return this.connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri: this.uri, languageId: 'yaml', version: 1, text },
    });
  }

  edit(start, removed, text) {
    const range = { start, end: { line: start.line, character: start.character + removed } };
    return this.connection.sendNotification('textDocument/didChange', {
      textDocument: { uri: this.uri, version: ++this.version },
      contentChanges: [{ range, text }],
    });
  }

  ask(method, position, rest = {}) {
    return this.connection.sendRequest(method, { textDocument: { uri: this.uri }, position, ...rest });
  }

  /** A rename is answered only when the index is complete. */
  indexed() {
    return this.ask('textDocument/rename', { line: 0, character: 0 }, { newName: 'x' }).catch(() => undefined);
  }

  async close() {
    this.connection.dispose();
    this.child.kill();
    await once(this.child, 'exit');
  }
}

/** Spoils a volumeMode in the middle of `text`, and returns the text with the position of the stray letter. */
export function withTypo(text) {
  const middle = text.indexOf('Filesystem', text.length / 2);
  const offset = (middle < 0 ? text.indexOf('Filesystem') : middle) + 'Filesystem'.length;
  const lines = text.slice(0, offset).split('\n');
  return {
    text: `${text.slice(0, offset)}x${text.slice(offset)}`,
    typo: { line: lines.length - 1, character: lines.at(-1).length },
  };
}

/** One session: open the text, type and delete a letter, complete after an edit. */
export async function session(server, source, keystrokes) {
  const { text, typo } = withTypo(source);
  const spawned = performance.now();
  const editor = new Editor(server);
  await editor.initialize();
  await Promise.all([editor.flags(typo.line, true), editor.open(text)]);
  const start = performance.now() - spawned;

  const keystroke = [];
  const completion = [];
  const toggle = (count) => (count % 2 === 0 ? editor.edit(typo, 1, '') : editor.edit(typo, 0, 'x'));
  for (let count = 0; count < keystrokes; count++)
    keystroke.push(await timed(() => Promise.all([editor.flags(typo.line, count % 2 === 1), toggle(count)])));
  for (let count = 0; count < keystrokes; count++) {
    const settled = editor.flags(typo.line, count % 2 === 1);
    completion.push(
      await timed(async () => {
        await toggle(count);
        const answer = await editor.ask('textDocument/completion', {
          line: typo.line,
          character: typo.character - 'Filesystem'.length,
        });
        if (!(answer?.items ?? answer ?? []).some(({ label }) => label === 'Block'))
          throw new Error('the server did not offer the volume modes');
      }),
    );
    await settled;
  }
  const memory = memoryOf(editor.child.pid);
  await editor.close();
  return { start, keystroke: median(keystroke), completion: median(completion), memory };
}

export const KUBESTOW = { args: [PROGRAM, 'lsp', '--stdio'] };
