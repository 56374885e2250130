// Programs from conda-forge that the larger suites need, kept in a cache outside the checkout.
import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export const toolsDirectory = process.env.KUBESTOW_TOOLS ?? join(homedir(), '.cache', 'kubestow');

/** Installs `packages` as the environment `name` unless it is there, and returns its `bin` folder. */
export function condaEnvironment(name, packages, flags = []) {
  const prefix = join(toolsDirectory, name);
  if (!existsSync(join(prefix, 'conda-meta', 'history'))) {
    console.error(`Installing ${packages.join(', ')} into ${prefix}`);
    try {
      execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', ...flags, ...packages], {
        stdio: ['ignore', 2, 2],
      });
    } catch (error) {
      rmSync(prefix, { recursive: true, force: true });
      const cause = error.code === 'ENOENT' ? 'micromamba is not on PATH' : 'micromamba failed';
      throw new Error(`Cannot install ${packages.join(', ')}: ${cause}.`, { cause: error });
    }
  }
  return join(prefix, 'bin');
}
