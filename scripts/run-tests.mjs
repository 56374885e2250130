// With no argument, runs every *.test.ts. With a folder, runs its *.suite.ts, which need other programs, one at a time.
import { spawnSync } from 'node:child_process';
import { globSync } from 'tinyglobby';

const [folder] = process.argv.slice(2);
const pattern = folder ? `${folder}/*.suite.ts` : 'test/**/*.test.ts';
const files = globSync(pattern).sort();
if (files.length === 0) throw new Error(`No file matches ${pattern}.`);

const flags = ['--import', 'tsx', '--test', '--test-reporter=spec', ...(folder ? ['--test-concurrency=1'] : [])];
process.exitCode = spawnSync(process.execPath, [...flags, ...files], { stdio: 'inherit' }).status ?? 1;
