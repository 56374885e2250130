import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

const HEAP_MIB = 128;
const SCRIPT = `
  const { isHeapFull } = require('./server/src/node/heap.ts');
  const share = () => v8.getHeapStatistics().used_heap_size / (${HEAP_MIB} * 2 ** 20);
  function filledTo(wanted) {
    gc();
    const blocks = [];
    while (share() < wanted) blocks.push(new Array(2 ** 16).fill(0));
    return blocks;
  }
  function withGarbageOver(kept) {
    globalThis.kept = filledTo(kept);
    filledTo(0.81);
    return isHeapFull();
  }
  const answers = { half: withGarbageOver(0.5) };
  globalThis.kept = undefined;
  answers.threeQuarters = withGarbageOver(0.75);
  answers.afterTheCollection = isHeapFull();
  globalThis.kept = undefined;
  gc();
  answers.freed = isHeapFull();
  console.log(JSON.stringify(answers));
`;

test('the heap is full by what it keeps, not by its garbage, and stays so until that is freed', () => {
  const flags = ['--require', 'tsx/cjs', '--expose-gc', `--max-old-space-size=${HEAP_MIB}`];
  const { stdout, stderr } = spawnSync(process.execPath, [...flags, '-e', SCRIPT], { encoding: 'utf8' });
  assert.deepEqual(
    JSON.parse(stdout || 'null'),
    { half: false, threeQuarters: true, afterTheCollection: true, freed: false },
    stderr || undefined,
  );
});
