// Prepares a written project in each language. What a function returns starts the program under the stand-in host;
// where it returns nothing, Pulumi's own host does that.
import { symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { GO_BUILD, GO_ENVIRONMENT } from '../../../scripts/lib/pulumi-engine.mjs';
import { condaEnvironment } from '../../../scripts/lib/tools.mjs';
import { javaClassPath, maven, runJava } from '../../sdks/languages/java';
import { compileKotlin } from '../../sdks/languages/kotlin';
import { pythonEnvironment } from '../../sdks/languages/python';
import { nodeEnvironment, readOwn, run, writeFiles } from '../../sdks/support/programs';

/** The folder with Pulumi's Python host. */
export const pythonHost = () => condaEnvironment('pulumi-python', ['pulumi-sdk-python=3.125.0'], ['--no-deps']);

export const LANGUAGES = {
  yaml: () => undefined,

  async python(folder) {
    symlinkSync(await pythonEnvironment(4), join(folder, 'venv'));
  },

  async typescript(cwd) {
    symlinkSync(join(await nodeEnvironment(), 'node_modules'), join(cwd, 'node_modules'));
    const runner = 'node_modules/@pulumi/pulumi/cmd/run';
    return (env) => {
      const flags = ['monitor', 'engine', 'project', 'stack'].map(
        (name) => `--${name}=${env[`PULUMI_${name.toUpperCase()}`]}`,
      );
      const args = [runner, ...flags, `--pwd=${cwd}`, ...(env.PULUMI_DRY_RUN === 'true' ? ['--dry-run'] : []), '.'];
      // The types are checked in test/sdks.
      return run(process.execPath, args, {
        cwd,
        env: { ...env, PULUMI_NODEJS_TYPESCRIPT: 'true', PULUMI_NODEJS_TRANSPILE_ONLY: 'true' },
      });
    };
  },

  async go(cwd) {
    // In place of go mod tidy, which would resolve the same versions.
    const requirements = readOwn('go/programs/go.mod').matchAll(/^\t(\S+) (v\S+)/gm);
    await run(
      'go',
      ['mod', 'edit', ...Array.from(requirements, ([, name, version]) => `-require=${name}@${version}`)],
      { cwd },
    );
    writeFiles(cwd, [{ path: 'go.sum', text: readOwn('go/programs/go.sum') }]);
    await run('go', [...GO_BUILD, '-ldflags=-s -w', '-o', 'program', '.'], { cwd, env: GO_ENVIRONMENT });
    return (env) => run(join(cwd, 'program'), [], { env });
  },

  async java(cwd) {
    const classPath = await javaClassPath('3.30.2');
    await maven(['compile'], { cwd });
    return (env) => runJava(join(cwd, 'target/classes') + delimiter + classPath, 'myproject.App', env);
  },

  async kotlin(cwd) {
    const classPath = await compileKotlin(cwd, 4, 'program.jar', ['src/main/kotlin']);
    return (env) => runJava(join(cwd, 'program.jar') + delimiter + classPath, 'myproject.MainKt', env);
  },
};
