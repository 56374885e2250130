// Every request of the language server, on inputs that are meant to break it, with a small heap.
import { PULUMI_LANGUAGES } from '../../server/src/service';
import { Editor, KUBESTOW, timed, URI } from './client';
import { SMALL_HEAP } from './limits';

/** About the longest line: its start, middle and end. */
function requestsFor(text) {
  const lengths = text.split('\n').map(({ length }) => length);
  const line = lengths.reduce((longest, length, at) => (length > lengths[longest] ? at : longest), 0);
  const positions = [5, lengths[line] >> 1, lengths[line]].map((character) => ({ line, character }));
  const textDocument = { uri: URI };
  const range = { start: { line, character: 0 }, end: { line: line + 1, character: 0 } };
  return [
    ...['hover', 'completion', 'definition'].flatMap((name) =>
      positions.map((position) => [name, `textDocument/${name}`, { textDocument, position }]),
    ),
    ...['documentSymbol', 'codeLens', 'inlayHint', 'codeAction'].map((name) => [
      name,
      `textDocument/${name}`,
      { textDocument, range, context: { diagnostics: [] } },
    ]),
    ['status', 'kubestow/explainStatus', { uri: URI }],
    ['map', 'kubestow/map', { uri: URI, scope: 'file', show: 'auto' }],
    ...PULUMI_LANGUAGES.map((language) => [
      `conversion to ${language}`,
      'kubestow/convertToPulumi',
      { inputs: [{ uri: URI, name: 'a.yaml' }], options: { language } },
    ]),
  ];
}

/** Each input's slowest request, with its milliseconds. Throws if one fails. */
export async function timesOfRequests(inputs) {
  const slowest = [];
  for (const [name, text] of inputs) {
    const editor = new Editor({ args: [SMALL_HEAP, ...KUBESTOW.args] });
    await editor.initialize();
    const diagnosed = new Promise((resolve) => (editor.onDiagnostics = resolve));
    const times = [['diagnostics', await timed(() => editor.open(text).then(() => diagnosed))]];
    if ((await diagnosed).some(({ code }) => code === 'internal-error')) throw new Error(`A rule crashed on ${name}.`);
    for (const [request, method, params] of requestsFor(text))
      times.push([request, await timed(() => editor.connection.sendRequest(method, params))]);
    await editor.close();
    const [request, time] = times.sort((a, b) => b[1] - a[1])[0];
    slowest.push([`${name}, ${request}`, time]);
  }
  return slowest;
}
