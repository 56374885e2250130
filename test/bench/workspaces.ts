// Folders of many files, and the time that a program takes on them.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PROGRAM } from './client';
import { objectAt } from './objects';

const roots = [];
process.on('exit', () => roots.forEach((root) => rmSync(root, { recursive: true })));

export function writeFiles(files) {
  const root = mkdtempSync(join(tmpdir(), 'kubestow-bench-'));
  roots.push(root);
  for (const [path, text] of files) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return root;
}

/** One object a file, twenty files a folder. */
export const writeWorkspace = (count) =>
  writeFiles(
    Array.from({ length: count }, (_, index) => [`app-${Math.floor(index / 20)}/${index}.yaml`, objectAt(index)]),
  );

/** Throws unless the program ends with `expected`. */
export function run([program, ...args], expected = 0) {
  const start = performance.now();
  const { status, stderr, stdout } = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 28 });
  const time = performance.now() - start;
  if (status !== expected) throw new Error(`exit ${status}: ${stderr}${stdout.slice(0, 2000)}`);
  return { time };
}

export const check = (...args) => [process.execPath, PROGRAM, 'check', ...args];
