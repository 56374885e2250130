// A server that does no work: it sends back the answer that it was last given.
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-languageserver/node';

const connection = createMessageConnection(
  new StreamMessageReader(process.stdin),
  new StreamMessageWriter(process.stdout),
);
let kept;
connection.onRequest('keep', ({ answer }) => void (kept = answer));
connection.onRequest('replay', () => kept);
connection.listen();
