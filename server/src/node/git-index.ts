// What git knows of a working tree that its ignore files do not say.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { GitIndex } from '../project/file-system';
import { Git } from './git';

/** Undefined where git is missing, or does not take the folder for a repository. */
export async function readGitIndex(top: string): Promise<GitIndex | undefined> {
  const git = new Git(top);
  try {
    const [tracked, ignoresCase, excludePath = ''] = await Promise.all([
      git.records(['ls-files', '--cached', '-z']),
      git.answer('config', '--bool', 'core.ignorecase'),
      git.answer('rev-parse', '--git-path', 'info/exclude'),
    ]);
    const exclude = await readFile(resolve(top, excludePath), 'utf8').catch(() => '');
    return { tracked, ignoresCase: ignoresCase === 'true', exclude };
  } catch {
    return undefined;
  }
}
