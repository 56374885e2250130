// Keystrokes in one file of a repository, with a baseline in force and the Storage view open.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Editor, KUBESTOW, median, timed } from './client';

const KEYSTROKES = 10;
const BETWEEN_KEYS_MS = 150;
// By then the files that are not open have been checked too.
const SETTLING_MS = 4000;

/** Types the character `wrong` over `right` and back, each time until the finding has come or gone. */
export async function typeInRepository(root, { path, text, at, right, wrong }) {
  const kubestow = { changes: { since: 'HEAD' } };
  const editor = new Editor({ ...KUBESTOW, settings: { kubestow } }, pathToFileURL(join(root, path)).href);
  await editor.initialize(pathToFileURL(root).href);
  await editor.open(text);
  await editor.indexed();
  await Promise.all([editor.flags(at.line, true), editor.edit(at, 1, wrong)]);
  await sleep(SETTLING_MS);
  const waits = [];
  const askForRows = () => editor.connection.sendRequest('kubestow/storageRows', { grouping: 'namespace', path: [] });
  let rows;
  for (let count = 0; count < KEYSTROKES; count++) {
    const isWrong = count % 2 === 1;
    waits.push(
      await timed(() => Promise.all([editor.flags(at.line, isWrong), editor.edit(at, 1, isWrong ? wrong : right)])),
    );
    // The Storage view asks for its rows after an edit, and the next key does not wait for them.
    rows = askForRows();
    await sleep(BETWEEN_KEYS_MS);
  }
  // The answer is null if an edit, or an answer of Helm, came in between.
  while ((await rows) === null) rows = askForRows();
  if ((await rows).length === 0) throw new Error('The Storage view has no rows.');
  await editor.close();
  return { keystroke: median(waits) };
}
