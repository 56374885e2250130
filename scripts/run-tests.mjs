// Runs the *.test.ts files, which need only Node: all of them, or those in the named files and folders.
// With --suites it runs a folder's *.suite.ts files, which need other programs, one at a time.
// With --twice a file that fails is run once more, and named. That is for tests that drive an editor, which has races of its own.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { globSync } from 'tinyglobby';

const { values: options, positionals: paths } = parseArgs({
  allowPositionals: true,
  options: {
    suites: { type: 'boolean' },
    twice: { type: 'boolean' },
    unit: { type: 'boolean' },
    watch: { type: 'boolean' },
  },
});

// These tests run the bundles in dist/, so --unit leaves them out unless their path is named.
const NEED_A_BUILD = ['test/cli/**', 'test/released/**', 'test/lsp/stdio.test.ts'];

function filesIn(path) {
  if (statSync(path).isFile()) return [path];
  const ignore = options.unit && paths.length === 0 ? NEED_A_BUILD : [];
  return globSync(options.suites ? `${path}/*.suite.ts` : `${path}/**/*.test.ts`, { ignore });
}

const files = (paths.length > 0 ? paths : ['test']).flatMap(filesIn).sort();
if (files.length === 0) throw new Error(`There is no test in ${paths.join(', ')}.`);

// Node's default leaves one core idle, which is half of a small machine.
const atOnce = options.suites ? 1 : availableParallelism();
const flags = ['--import', 'tsx', '--test', '--test-reporter=spec', `--test-concurrency=${atOnce}`];
if (options.watch) flags.push('--watch');
// A file that never ends is failed by name, and the rest still run. More effort may take any time.
if (!process.env.KUBESTOW_EFFORT) flags.push(`--test-timeout=${(options.suites ? 50 : 10) * 60_000}`);
// Results must not depend on whether this machine has Helm. The tests that want it name it.
process.env.KUBESTOW_HELM = 'off';

const passes = (some) => spawnSync(process.execPath, [...flags, ...some], { stdio: 'inherit' }).status === 0;

let failed = (options.twice ? files.map((file) => [file]) : [files]).filter((some) => !passes(some));
if (options.twice && failed.length > 0) {
  console.error(`These failed, and are run once more: ${failed.join(', ')}`);
  failed = failed.filter((some) => !passes(some));
}
process.exitCode = failed.length > 0 ? 1 : 0;
