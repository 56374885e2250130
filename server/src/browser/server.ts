// The language server in a web worker. Kubestow's extension reads the workspace's files for it.
import { BrowserMessageReader, BrowserMessageWriter, createConnection } from 'vscode-languageserver/browser';
import { serve } from '../lsp/server';

declare const KUBESTOW_VERSION: string;
declare const self: ConstructorParameters<typeof BrowserMessageReader>[0];

// Browsers do not tell. This is half of what Chromium gives a worker.
const HEAP_LIMIT = 2 * 2 ** 30;

// A timer would be held back for 4 ms.
const { port1, port2 } = new MessageChannel();
const waiting: (() => void)[] = [];
port1.addEventListener('message', () => waiting.shift()?.());
port1.start();

function nextTurn(run: () => void): void {
  waiting.push(run);
  port2.postMessage(undefined);
}

serve(createConnection(new BrowserMessageReader(self), new BrowserMessageWriter(self)), {
  version: KUBESTOW_VERSION,
  heapLimit: HEAP_LIMIT,
  nextTurn,
});
