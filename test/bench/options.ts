// What the benchmark is asked to measure.
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    repositories: { type: 'string' },
    node: { type: 'string', default: process.execPath },
    program: { type: 'string', default: 'dist/kubestow.js' },
    beside: { type: 'string' },
    runs: { type: 'string', default: '5' },
  },
});

export const PART_NAMES = positionals;
/** A folder that holds one Git repository in each of its folders. */
export const REPOSITORIES = values.repositories && resolve(values.repositories);
export const NODE = values.node;
export const PROGRAM = resolve(values.program);
/** Another build of Kubestow, whose `check` is measured too. */
export const OTHER_PROGRAM = values.beside && resolve(values.beside);
export const RUNS = Number(values.runs);
