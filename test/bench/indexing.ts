// How long a request waits while the language server reads a workspace, and follows changes in it.
import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { FileChangeType } from 'vscode-languageserver';
import { Editor, KUBESTOW, memoryOf, timed } from './client';
import { objectAt } from './objects';

const WARM_UP = 50;
// Open documents are checked again a moment after indexing, and that counts.
const AFTERMATH_MS = 400;

/** Hovers all through the indexing of `root`, and then while each of `paths` is reported as changed, and the first as removed. */
export async function index(root, paths = []) {
  const editor = new Editor(KUBESTOW);
  await editor.initialize();
  await editor.open(objectAt(0));
  const hover = () => editor.ask('textDocument/hover', { line: 11, character: 1 });
  for (let count = 0; count < WARM_UP; count++) await hover();

  let longestWait = 0;
  async function hoverDuring(method, params) {
    let end = Infinity;
    const start = performance.now();
    await editor.connection.sendNotification(method, params);
    // A rename is answered only when the index is complete.
    const indexed = editor
      .ask('textDocument/rename', { line: 0, character: 0 }, { newName: 'x' })
      .catch(() => undefined);
    void indexed.then(() => (end = performance.now()));
    while (performance.now() < end + AFTERMATH_MS) {
      longestWait = Math.max(longestWait, await timed(hover));
      await sleep(1);
    }
    return end - start;
  }

  const time = await hoverDuring('workspace/didChangeWorkspaceFolders', {
    event: { added: [{ uri: pathToFileURL(root).href, name: 'bench' }], removed: [] },
  });
  const memory = memoryOf(editor.child.pid);
  if (paths.length > 0) {
    const first = join(root, paths[0]);
    const follow = (some, type) =>
      hoverDuring('workspace/didChangeWatchedFiles', {
        changes: some.map((path) => ({ uri: pathToFileURL(join(root, path)).href, type })),
      });
    await follow(paths, FileChangeType.Changed);
    renameSync(first, `${first}.away`);
    await follow(paths.slice(0, 1), FileChangeType.Deleted);
    renameSync(`${first}.away`, first);
  }
  await editor.close();
  return { time, longestWait, memory };
}
