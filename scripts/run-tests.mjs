// With no argument, runs every *.test.ts. With a folder, runs its *.suite.ts, which need other programs, one at a time.
import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { globSync } from 'tinyglobby';

const [folder] = process.argv.slice(2);
const pattern = folder ? `${folder}/*.suite.ts` : 'test/**/*.test.ts';
const files = globSync(pattern).sort();
if (files.length === 0) throw new Error(`No file matches ${pattern}.`);

// Node's default leaves one core idle, which is half of a small machine.
const atOnce = folder ? 1 : availableParallelism();
const flags = ['--import', 'tsx', '--test', '--test-reporter=spec', `--test-concurrency=${atOnce}`];
// A file that never ends is failed by name, and the rest still run. More effort may take any time.
if (!process.env.KUBESTOW_EFFORT) flags.push(`--test-timeout=${(folder ? 50 : 10) * 60_000}`);
process.exitCode = spawnSync(process.execPath, [...flags, ...files], { stdio: 'inherit' }).status ?? 1;
