// Inputs that are meant to break a reader, each through the command line with a small heap.
import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { longLines, PAST_A_LIMIT } from '../support/hostile';
import { NODE, PROGRAM } from './options';
import { asDocuments } from './objects';

export const SMALL_HEAP = '--max-old-space-size=512';

function timeCheck(write, finding) {
  const folder = mkdtempSync(join(tmpdir(), 'kubestow-bench-'));
  const path = join(folder, 'input.yaml');
  try {
    write(path);
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(NODE, [SMALL_HEAP, PROGRAM, 'check', '--format=json', path], {
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    const time = performance.now() - start;
    const isAsExpected =
      (status === 0 || status === 1) && !stdout.includes('"internal-error"') && (!finding || finding.test(stdout));
    if (!isAsExpected) throw new Error(`exit ${status}: ${stderr.slice(0, 500)}${stdout.slice(0, 500)}`);
    return time;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function writeHugeFile(path) {
  const block = `${asDocuments(2000)}---\n`;
  for (let size = 0; size < 300e6; size += block.length) appendFileSync(path, block);
}

/** Yields each input's name and milliseconds. */
export function* timesPastLimits() {
  yield ['a file of 300 MB', timeCheck(writeHugeFile, /64 MiB/)];
  for (const [name, [write, finding]] of Object.entries(PAST_A_LIMIT))
    yield [name, timeCheck((path) => writeFileSync(path, write()), finding)];
}

export function* timesOfLongLines() {
  for (const [name, text] of longLines()) yield [name, timeCheck((path) => writeFileSync(path, text))];
}
