// Folders of many files, and the time that a program takes on them.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { NODE, PROGRAM } from './options';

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

/** Runs a command of Kubestow in a folder. It throws unless the exit code is among `exits`. */
export function kubestow(cwd, args, { exits = [0, 1], program = PROGRAM, env = {} } = {}) {
  const start = performance.now();
  const { status, output } = spawnSync(NODE, ['--require', join(__dirname, 'peak-memory.cjs'), program, ...args], {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 2 ** 29,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const time = performance.now() - start;
  const [, stdout, stderr, peak] = output;
  if (!exits.includes(status)) throw new Error(`${args.join(' ')}: exit ${status}: ${stderr}${stdout.slice(0, 2000)}`);
  return { time, memory: Number(peak) / 1024, stdout };
}
