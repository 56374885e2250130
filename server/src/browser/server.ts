// The language server in a web worker. Kubestow's extension reads the workspace's files for it.
import { BrowserMessageReader, BrowserMessageWriter, createConnection } from 'vscode-languageserver/browser';
import { serve } from '../lsp/server';

declare const KUBESTOW_VERSION: string;
declare const self: ConstructorParameters<typeof BrowserMessageReader>[0];

serve(createConnection(new BrowserMessageReader(self), new BrowserMessageWriter(self)), {
  version: KUBESTOW_VERSION,
});
