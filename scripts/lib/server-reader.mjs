import { StreamMessageReader } from 'vscode-languageserver/node';

/** Reads the messages of a language server that may be stopped in the middle of one. */
export function serverReader(output) {
  const reader = new StreamMessageReader(output);
  // The timer for an unfinished message starts itself again for ever, and would keep this process alive.
  reader.partialMessageTimeout = 0;
  return reader;
}
