import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The built command. `npm test` builds it first. */
export const KUBESTOW = fileURLToPath(new URL('../../dist/kubestow.js', import.meta.url));

/** Returns `status`, `stdout` and `stderr`. Options are those of `spawnSync`, such as `cwd` and `input`. */
export const kubestow = (args, options = {}) =>
  spawnSync(process.execPath, [KUBESTOW, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28, ...options });

/** A folder that holds `files` by relative path, for the length of the test `t`. */
export function folderWith(t, files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'kubestow-')));
  t.after(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}
