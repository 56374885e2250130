import { join } from 'node:path';
import { underMocks } from '../support/monitor';
import { environment, run } from '../support/programs';

const PACKAGES = {
  4: ['pulumi-kubernetes==4.34.2', 'black==26.12.0', 'ruff==0.17.8'],
  3: ['pulumi-kubernetes==3.30.2', 'setuptools<81'],
};

const START = `
import asyncio, os, runpy
from pulumi import runtime

async def main():
    address = os.environ["PULUMI_MONITOR"]
    runtime.configure(runtime.Settings(monitor=address, engine=address, project="suite", stack="test", parallel=16, dry_run=False))
    await runtime.run_in_stack(lambda: runpy.run_path("__main__.py") and None)

asyncio.run(main())`;

export function pythonEnvironment(sdk) {
  const packages = ['pulumi==3.272.0', ...PACKAGES[sdk]];
  return environment(`python-${sdk}`, packages, async (folder) => {
    await run('python3', ['-m', 'venv', folder]);
    await run(join(folder, 'bin/pip'), ['install', '--no-compile', ...packages]);
  });
}

export async function python(programs) {
  const tools = join(await pythonEnvironment(4), 'bin');
  const paths = programs.map(({ path }) => path);
  // Black takes minutes over the long programs, which Ruff holds to the same style.
  const short = programs.filter(({ sources }) => sources.length < 50).map(({ path }) => path);
  await run(join(tools, 'black'), ['--check', '--diff', '--quiet', ...short]);
  await run(join(tools, 'ruff'), ['format', '--isolated', '--no-cache', '--diff', ...paths]);
  await run(join(tools, 'ruff'), ['check', '--isolated', '--no-cache', '--select', 'F,I', ...paths]);
  return async ({ folder: cwd, sdk, config }) => {
    const interpreter = join(await pythonEnvironment(sdk), 'bin/python');
    return underMocks((env) => run(interpreter, ['-c', START], { cwd, env }), config);
  };
}
