// Many files: the command line beside plain parsing, and the language server's background index.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { listOf } from '../support/manifests';
import { Editor, KUBESTOW, memoryOf, timed } from './client';
import { objectAt, objects } from './objects';

function scratchFolder() {
  const root = mkdtempSync(join(tmpdir(), 'kubestow-bench-'));
  process.on('exit', () => rmSync(root, { recursive: true }));
  return root;
}

export function writeDump(count) {
  const root = scratchFolder();
  writeFileSync(join(root, 'dump.yaml'), listOf(objects(count)));
  return root;
}

/** One object a file, twenty files a folder. */
export function writeWorkspace(count) {
  const root = scratchFolder();
  for (let index = 0; index < count; index++) {
    const folder = join(root, `app-${Math.floor(index / 20)}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${index}.yaml`), objectAt(index));
  }
  return root;
}

const REPORT_MEMORY = `data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS / 1024))`;
const PLAIN_PARSE = `
  const { readdirSync, readFileSync } = require('node:fs');
  const { parseAllDocuments } = require('yaml');
  for (const name of readdirSync(process.argv[1], { recursive: true })) {
    if (name.endsWith('.yaml')) parseAllDocuments(readFileSync(process.argv[1] + '/' + name, 'utf8')).map((document) => document.toJS());
  }`;

function run(args) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_MEMORY, ...args], { encoding: 'utf8', stdio: ['ignore', 'ignore', 'pipe'] });
  if (status !== 0) throw new Error(`exit ${status}: ${stderr}`);
  return { time: performance.now() - start, memory: Number(stderr.trim().split('\n').at(-1)) };
}

export const check = (root) => run(['dist/kubestow.js', 'check', root]);
export const plainParse = (root) => run(['-e', PLAIN_PARSE, root]);

/** Keeps asking for a hover until the server reports the end of indexing. */
export async function index(root) {
  const editor = new Editor(KUBESTOW);
  let isDone = false;
  editor.connection.onUnhandledProgress(({ value }) => (isDone ||= value.kind === 'end'));
  const start = performance.now();
  await editor.initialize(pathToFileURL(root).href);
  await editor.open(objectAt(0));
  const hover = () => editor.ask('textDocument/hover', { line: 11, character: 1 });
  await hover();
  const waits = [];
  while (!isDone) {
    waits.push(await timed(hover));
    await sleep(5);
  }
  const result = { time: performance.now() - start, longestWait: Math.max(0, ...waits), memory: memoryOf(editor.child.pid) };
  await editor.close();
  return result;
}
