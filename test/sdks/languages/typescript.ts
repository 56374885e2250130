import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { underMocks } from '../support/monitor';
import { nodeEnvironment, run, writeFiles } from '../support/programs';

const START = `
  const { runtime } = require('@pulumi/pulumi');
  runtime.runInPulumiStack(async () => require('./index.js')).then(runtime.disconnect);`;

export async function assertPrettier(paths) {
  await run(join(await nodeEnvironment(), 'node_modules/.bin/prettier'), ['--no-config', '--check', ...paths]);
}

export async function typescript(programs, root) {
  await assertPrettier(programs.map(({ path }) => path));
  // Reading an SDK's declarations is most of the work, so one run of the compiler takes all of its programs.
  for (const sdk of [3, 4]) {
    const own = programs.filter((program) => program.sdk === sdk);
    const modules = join(await nodeEnvironment(sdk), 'node_modules');
    for (const { folder } of own) symlinkSync(modules, join(folder, 'node_modules'));
    const settings = {
      extends: './tsconfig.json',
      compilerOptions: { outDir: null },
      files: own.map(({ path }) => path),
    };
    const [project] = writeFiles(own[0].folder, [{ path: 'tsconfig.all.json', text: JSON.stringify(settings) }]);
    await run(join(modules, '.bin/tsc'), ['-p', project], { cwd: root });
  }
  return ({ folder: cwd, config }) => underMocks((env) => run(process.execPath, ['-e', START], { cwd, env }), config);
}
