import { PassThrough } from 'node:stream';
import { pathToFileURL } from 'node:url';
import {
  CancellationTokenSource,
  createProtocolConnection,
  ProposedFeatures,
  StreamMessageReader,
  StreamMessageWriter,
} from 'vscode-languageserver/node';
import { createConnection } from 'vscode-languageserver';
import { serve } from '../../server/src/lsp/server';
import { nodePlatform } from '../../server/src/node/platform';
import { URI } from './fixtures';
import { eventually } from './waiting';

// Node's own connection would end the test process when its stream closes.
const NO_WATCHDOG = { initialize() {}, shutdownReceived: false, exit() {} };

/** What most editors declare, unless a test asks for a `bare` client. */
const USUAL = {
  publishDiagnostics: { relatedInformation: true, codeDescriptionSupport: true },
  hover: { contentFormat: ['markdown'] },
  completion: { completionItem: { documentationFormat: ['markdown'] } },
  codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: [] } } },
};

/** A real server and a client, joined by in-memory streams, for the length of the test `t`. */
export async function connect(
  t,
  {
    folders = [],
    settings = {},
    capabilities = {},
    bare = false,
    readsFiles = false,
    hasCommands = true,
    isTrusted = true,
    answers = {},
  } = {},
) {
  const up = new PassThrough();
  const down = new PassThrough();
  const join = (input, output, logger?) =>
    createProtocolConnection(new StreamMessageReader(input), new StreamMessageWriter(output), logger);
  serve(
    createConnection((logger) => join(up, down, logger), NO_WATCHDOG, ProposedFeatures.all),
    nodePlatform,
  );

  const client = join(down, up);
  const received = [];
  client.onNotification((method, params) => received.push({ method, params }));
  client.onRequest((method, params) => {
    received.push({ method, params });
    return answers[method] ? answers[method](params) : null;
  });
  client.listen();
  t.after(() => client.sendRequest('shutdown').then(() => client.dispose()));

  const workspaceFolders = folders.map((path) => ({
    uri: path.includes('://') ? path : pathToFileURL(path).href,
    name: path,
  }));
  const initializationOptions = { hasCommands, isTrusted, readsFiles, kubestow: settings };
  const result = await client.sendRequest('initialize', {
    processId: null,
    rootUri: null,
    capabilities: bare ? capabilities : { ...capabilities, textDocument: { ...USUAL, ...capabilities.textDocument } },
    workspaceFolders,
    initializationOptions,
  });
  await client.sendNotification('initialized', {});

  const versions = new Map();
  const sent = (...methods) => received.filter(({ method }) => methods.includes(method)).map(({ params }) => params);
  return {
    capabilities: result.capabilities,
    /** The parameters of every request or notification of these methods that the server has sent. */
    sent,
    request: (method, params = {}) => client.sendRequest(method, params),
    cancelled(method, params, afterMs = 20) {
      const source = new CancellationTokenSource();
      const answer = client.sendRequest(method, params, source.token);
      setTimeout(() => source.cancel(), afterMs);
      return answer;
    },
    notify: (method, params) => client.sendNotification(method, params),

    /** Opens a document, or replaces its text. Returns request parameters for the place of `$0`. */
    async open(marked, uri = URI) {
      const text = marked.replace('$0', '');
      const version = (versions.get(uri) ?? 0) + 1;
      versions.set(uri, version);
      if (version === 1)
        await client.sendNotification('textDocument/didOpen', {
          textDocument: { uri, languageId: uri.endsWith('.json') ? 'json' : 'yaml', version, text },
        });
      else
        await client.sendNotification('textDocument/didChange', {
          textDocument: { uri, version },
          contentChanges: [{ text }],
        });
      const before = marked.slice(0, Math.max(0, marked.indexOf('$0'))).split('\n');
      return { textDocument: { uri }, position: { line: before.length - 1, character: before.at(-1).length } };
    },

    close(uri = URI) {
      versions.delete(uri);
      return client.sendNotification('textDocument/didClose', { textDocument: { uri } });
    },

    /** Waits until the diagnostics pushed for the document's current text satisfy `accept`. */
    diagnostics(uri = URI, accept = (_found) => true) {
      return eventually(() => {
        const last = sent('textDocument/publishDiagnostics').findLast((params) => params.uri === uri);
        return last && last.version === versions.get(uri) && accept(last.diagnostics) && last.diagnostics;
      });
    },
  };
}
