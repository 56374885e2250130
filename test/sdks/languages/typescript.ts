import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { underMocks } from '../support/monitor';
import { nodeEnvironment, run } from '../support/programs';

const START = `
  const { runtime } = require('@pulumi/pulumi');
  runtime.runInPulumiStack(async () => require('./bin/index.js')).then(runtime.disconnect);`;

export async function assertPrettier(paths) {
  await run(join(await nodeEnvironment(), 'node_modules/.bin/prettier'), ['--no-config', '--check', ...paths]);
}

export async function typescript(programs) {
  await assertPrettier(programs.map(({ path }) => path));
  return async ({ folder: cwd, sdk }) => {
    symlinkSync(join(await nodeEnvironment(sdk), 'node_modules'), join(cwd, 'node_modules'));
    await run(join(cwd, 'node_modules/.bin/tsc'), [], { cwd });
    return underMocks((env) => run(process.execPath, ['-e', START], { cwd, env }));
  };
}
