// How long a request waits while the language server reads a workspace.
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Editor, KUBESTOW, timed } from './client';
import { objectAt } from './objects';

const WARM_UP = 50;
// Open documents are checked again a moment after indexing, and that counts.
const AFTERMATH_MS = 400;

/** Hovers all through the indexing of `root`. */
export async function hoverWhileIndexing(root) {
  const editor = new Editor(KUBESTOW);
  await editor.initialize();
  await editor.open(objectAt(0));
  const hover = () => editor.ask('textDocument/hover', { line: 11, character: 1 });
  for (let count = 0; count < WARM_UP; count++) await hover();

  let longestWait = 0;
  let end = Infinity;
  await editor.connection.sendNotification('workspace/didChangeWorkspaceFolders', {
    event: { added: [{ uri: pathToFileURL(root).href, name: 'bench' }], removed: [] },
  });
  void editor.indexed().then(() => (end = performance.now()));
  while (performance.now() < end + AFTERMATH_MS) {
    longestWait = Math.max(longestWait, await timed(hover));
    await sleep(1);
  }
  await editor.close();
  return { longestWait };
}
