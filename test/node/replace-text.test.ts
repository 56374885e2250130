import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, linkSync, readdirSync, readFileSync, statSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { replaceText } from '../../server/src/node/replace-text';
import { CLAIM, REFUSED_CLAIM } from '../support/claims';
import { folderWith, KUBESTOW } from '../support/cli';

test('a hard link sees the new text', async (t) => {
  const folder = folderWith(t, { a: 'old' });
  linkSync(join(folder, 'a'), join(folder, 'b'));
  await replaceText(join(folder, 'a'), 'old', 'new');
  assert.equal(readFileSync(join(folder, 'b'), 'utf8'), 'new');
});

test('the owner stays', { skip: process.getuid?.() !== 0 && 'only root can give a file away' }, async (t) => {
  const path = join(folderWith(t, { a: 'old' }), 'a');
  chownSync(path, 1234, 5678);
  await replaceText(path, 'old', 'new');
  assert.deepEqual([statSync(path).uid, statSync(path).gid, readFileSync(path, 'utf8')], [1234, 5678, 'new']);
});

/** Runs `check --fix` on many files, and calls `meddle` as soon as the first is being written. */
async function fixing(t, meddle) {
  const names = Array.from({ length: 400 }, (_, index) => `${String(index).padStart(3, '0')}.yaml`);
  const cwd = folderWith(t, Object.fromEntries(names.map((name) => [name, REFUSED_CLAIM])));
  const watcher = watch(cwd);
  const run = spawn(process.execPath, [KUBESTOW, 'check', '--fix'], { cwd, stdio: ['ignore', 'ignore', 'pipe'] });
  await once(watcher, 'change');
  watcher.close();
  meddle(run, join(cwd, names.at(-1)));
  const [stderr, [status]] = await Promise.all([text(run.stderr), once(run, 'exit')]);
  assert.deepEqual(readdirSync(cwd), names);
  return { stderr, status, texts: names.map((name) => readFileSync(join(cwd, name), 'utf8')) };
}

test('a file that is saved during the run is left alone, and named', async (t) => {
  const saved = `${REFUSED_CLAIM}# saved meanwhile\n`;
  const { stderr, status, texts } = await fixing(t, (_, last) => writeFileSync(last, saved));
  assert.deepEqual([status, texts.at(-1), texts[0]], [2, saved, CLAIM]);
  assert.match(stderr, /Cannot fix 399\.yaml: it changed after it was read/);
});

test('Ctrl-C leaves every file whole, and nothing beside them', async (t) => {
  const { texts } = await fixing(t, (run) => run.kill('SIGINT'));
  assert.ok(texts.every((left) => left === CLAIM || left === REFUSED_CLAIM));
  assert.equal(texts.at(-1), REFUSED_CLAIM);
});
