// Running other programs, and keeping what they install.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { toolsDirectory } from '../../../scripts/lib/tools.mjs';

export const SDKS_DIRECTORY = join(toolsDirectory, 'sdks');

const ends = (text) => (text.length > 8000 ? `${text.slice(0, 4000)}\n…\n${text.slice(-4000)}` : text);

/** Resolves to the standard output. A failure carries both outputs. */
export function run(command, args, { env, ...options } = {}) {
  return new Promise((resolve, reject) => {
    execFile(
      command,
      args,
      { maxBuffer: 2 ** 28, timeout: 40 * 60_000, env: { ...process.env, ...env }, ...options },
      (error, stdout, stderr) => {
        const cause = error?.code === 'ENOENT' ? 'it is not installed' : ends(stdout) + ends(stderr);
        if (error)
          reject(new Error(`${command} ${args.slice(0, 4).join(' ')} failed in ${options.cwd ?? '.'}: ${cause}`));
        else resolve(stdout);
      },
    );
  });
}

/** `files` is a list of `{ path, text }`. Returns their full paths. */
export function writeFiles(folder, files) {
  return files.map(({ path, text }) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
    return join(folder, path);
  });
}

export const readOwn = (path) => readFileSync(new URL(`../${path}`, import.meta.url), 'utf8');

const underWay = new Map();

/** A folder in the tools cache that `install` fills, once for each `recipe`. */
export function environment(name, recipe, install) {
  const folder = join(SDKS_DIRECTORY, name);
  const stamp = join(
    folder,
    `.installed-${createHash('sha256').update(JSON.stringify(recipe)).digest('hex').slice(0, 16)}`,
  );
  const prepare = async () => {
    if (existsSync(stamp)) return folder;
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder, { recursive: true });
    await install(folder);
    writeFileSync(stamp, '');
    return folder;
  };
  if (!underWay.has(stamp)) underWay.set(stamp, prepare());
  return underWay.get(stamp);
}

/** Pulumi's Node SDK, which also lends its mocks to the other languages. */
export function nodeEnvironment(sdk = 4) {
  const packages = [
    '@pulumi/pulumi@3.248.0',
    `@pulumi/kubernetes@${sdk === 4 ? '4.34.2' : '3.30.2'}`,
    'prettier@3.10.3',
    'typescript@5',
    '@types/node@20',
  ];
  return environment(`node-${sdk}`, packages, (cwd) => {
    writeFiles(cwd, [{ path: 'package.json', text: '{}' }]);
    // The install script would fetch the provider, which nothing here runs.
    return run('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund', ...packages], { cwd });
  });
}
