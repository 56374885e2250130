// Many files: the command line beside plain parsing.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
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

const REPORT_MEMORY = `data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS / 1024))`;
const PLAIN_PARSE = `
  const { readdirSync, readFileSync } = require('node:fs');
  const { parseAllDocuments } = require('yaml');
  for (const name of readdirSync(process.argv[1], { recursive: true })) {
    if (name.endsWith('.yaml')) parseAllDocuments(readFileSync(process.argv[1] + '/' + name, 'utf8')).map((document) => document.toJS());
  }`;

function run(args) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_MEMORY, ...args], {
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  if (status !== 0) throw new Error(`exit ${status}: ${stderr}`);
  return { time: performance.now() - start, memory: Number(stderr.trim().split('\n').at(-1)) };
}

export const check = (root) => run(['dist/kubestow.js', 'check', root]);
export const plainParse = (root) => run(['-e', PLAIN_PARSE, root]);
