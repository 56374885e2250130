// Reads an earlier revision of a repository, through the git command.
import { existsSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BaselineError } from '../project/baseline';
import type { Revision } from '../project/earlier-tree';
import { decode, TOO_LARGE, type Unread } from '../project/read-text';
import { LIMITS } from '../service';
import { pathOfUri, uriOfPath } from './disk';
import { Git } from './git';

const LINK_MODE = '120000';
const SUBMODULE_MODE = '160000';

async function commitOf(git: Git, revision: string): Promise<string> {
  const fail = async (problem: string): Promise<never> => {
    const isShallow = (await git.answer('rev-parse', '--is-shallow-repository')) === 'true';
    const advice =
      ' This clone is shallow: fetch the history with git fetch --unshallow, or in GitHub Actions check out with fetch-depth: 0.';
    throw new BaselineError(problem + (isShallow ? advice : ''));
  };
  const resolved = async (name: string): Promise<string> =>
    (name.startsWith('-') ? undefined : await git.answer('rev-parse', '--verify', '--quiet', `${name}^{commit}`)) ??
    fail(`git knows no revision ${JSON.stringify(name)} in ${git.folder}.`);
  // Before the first commit, all is new: the baseline is the empty tree.
  if (revision === 'HEAD' && !(await git.answer('rev-parse', '--verify', '--quiet', 'HEAD')))
    return (await git.output(['hash-object', '-t', 'tree', '--stdin'], '')).toString().trim();
  const [first = '', second] = revision.split('...');
  if (second === undefined) return resolved(first);
  const one = first || 'HEAD';
  const other = second || 'HEAD';
  const base = await git.answer('merge-base', await resolved(one), await resolved(other));
  return base ?? fail(`${one} and ${other} have no merge base.`);
}

/** In the order of `ids`. */
async function readBlobs(git: Git, ids: readonly string[]): Promise<Buffer[]> {
  if (ids.length === 0) return [];
  const output = await git.output(['cat-file', '--batch'], `${ids.join('\n')}\n`);
  let offset = 0;
  return ids.map(() => {
    // Each blob follows a line such as "e69de29 blob 120".
    const start = output.indexOf('\n', offset) + 1;
    const size = Number(output.toString('utf8', offset, start).split(' ')[2]);
    if (Number.isNaN(size))
      throw new BaselineError('This partial clone lacks the files of that revision. Clone without --filter.');
    offset = start + size + 1;
    return output.subarray(start, start + size);
  });
}

/** For each path, the filter that git stores it through, such as git-crypt. */
async function filtersOf(git: Git, paths: readonly string[]): Promise<(string | undefined)[]> {
  // Each answer is three records: the path, the attribute and its value.
  const records = await git.records(['check-attr', '--stdin', '-z', 'filter'], `${paths.join('\0')}\0`);
  return paths
    .map((_, index) => records[3 * index + 2])
    .map((name) => (name?.match(/^(?:unspecified|unset|set)$/) ? undefined : name));
}

const untrackedPaths = (git: Git): Promise<string[]> =>
  git.records(['ls-files', '--others', '--exclude-standard', '-z']);

/** The URIs of the files below a folder that git neither tracks nor ignores. */
export async function untrackedFiles(folder: string): Promise<string[]> {
  const git = new Git(pathOfUri(folder));
  return (await untrackedPaths(git)).map((path) => uriOfPath(join(git.folder, path)));
}

interface Blob {
  /** The repository or submodule that holds it, and its path there. */
  readonly git: Git;
  readonly path: string;
  readonly id: string;
}

class GitRevision implements Revision {
  readonly files = new Map<string, Blob>();
  readonly links = new Map<string, string>();
  readonly changed = new Set<string>();
  readonly submodules = new Map<string, string | undefined>();

  constructor(
    readonly root: string,
    readonly rootPath: string,
  ) {}

  /** Adds a commit of the repository or of a submodule. `prefix` is empty, or the submodule's path and a slash. */
  async add(git: Git, commit: string, prefix: string): Promise<void> {
    const diffOptions = ['--name-only', '--no-renames', '--no-ext-diff', '--ignore-submodules=dirty', '-z'];
    const [tree, differing, untracked, indexed] = await Promise.all([
      git.records(['ls-tree', '-r', '-z', commit]),
      git.records(['diff', ...diffOptions, commit, '--']),
      untrackedPaths(git),
      git.records(['ls-files', '-v', '-z']),
    ]);
    // git diff does not look at a file that is marked with --assume-unchanged.
    const assumed = indexed.filter((record) => record.startsWith('h ')).map((record) => record.slice(2));
    for (const path of [...differing, ...untracked, ...assumed]) this.changed.add(prefix + path.replace(/\/$/, ''));

    const links: Blob[] = [];
    for (const record of tree) {
      // 100644 blob e69de29<tab>apps/claim.yaml
      const tab = record.indexOf('\t');
      const [mode, , id = ''] = record.slice(0, tab).split(' ');
      const blob = { git, id, path: record.slice(tab + 1) };
      if (mode === SUBMODULE_MODE) await this.addSubmodule(blob, prefix + blob.path);
      else if (mode === LINK_MODE) links.push(blob);
      else this.files.set(prefix + blob.path, blob);
    }
    const targets = await readBlobs(
      git,
      links.map(({ id }) => id),
    );
    for (const [index, { path }] of links.entries()) this.links.set(prefix + path, String(targets[index]));
  }

  private async addSubmodule({ git, path, id }: Blob, fullPath: string): Promise<void> {
    const inner = git.in(join(git.folder, path));
    // A link that has taken the submodule's place may lead to any repository.
    const isThere =
      existsSync(join(inner.folder, '.git')) && realpathSync(inner.folder) === join(realpathSync(git.folder), path);
    const isReadable = isThere && (await inner.answer('cat-file', '-e', `${id}^{commit}`)) !== undefined;
    const hasMoved = this.changed.delete(fullPath);
    const cause = isThere ? `this submodule lacks the commit ${id.slice(0, 7)}` : 'this submodule is not checked out';
    this.submodules.set(fullPath, hasMoved && !isReadable ? cause : undefined);
    if (isReadable) await this.add(inner, id, `${fullPath}/`);
  }

  async readBytes(paths: readonly string[]): Promise<Map<string, Uint8Array>> {
    const contents = new Map<string, Uint8Array>();
    for (const git of new Set(paths.flatMap((path) => this.files.get(path)?.git ?? []))) {
      const own = paths.filter((path) => this.files.get(path)?.git === git);
      const blobs = await readBlobs(
        git,
        own.map((path) => this.files.get(path)?.id ?? ''),
      );
      for (const [index, path] of own.entries()) contents.set(path, blobs[index] as Buffer);
    }
    return contents;
  }

  async read(paths: readonly string[]): Promise<Map<string, string | Unread>> {
    const texts = new Map<string, string | Unread>();
    const wanted = paths.flatMap((fullPath) => {
      const blob = this.files.get(fullPath);
      return blob ? { ...blob, fullPath } : [];
    });
    for (const git of new Set(wanted.map((blob) => blob.git))) {
      const own = wanted.filter((blob) => blob.git === git);
      const [blobs, filters] = await Promise.all([
        readBlobs(
          git,
          own.map(({ id }) => id),
        ),
        filtersOf(
          git,
          own.map(({ path }) => path),
        ),
      ]);
      for (const [index, { fullPath }] of own.entries())
        texts.set(fullPath, textOf(blobs[index] as Buffer, filters[index]));
    }
    return texts;
  }
}

function textOf(bytes: Buffer, filter: string | undefined): string | Unread {
  // Undoing a filter would run its program, which may use the network.
  if (filter !== undefined) return { problem: 'unreadable', message: `git stores it through the filter ${filter}` };
  return bytes.length > LIMITS.fileSize ? TOO_LARGE : decode(bytes);
}

/** `revision` is any that git takes; `A...` is the merge base of A and HEAD. Throws a `BaselineError`. */
export async function readRevision(folder: string, revision: string, program?: string): Promise<Revision> {
  const here = new Git(pathOfUri(folder), program);
  const { output, error } = await here.run(['rev-parse', '--show-cdup', '--show-prefix']);
  if (!output) throw new BaselineError(`Cannot compare ${here.folder} with a revision: ${error}.`);
  const [up = '', prefix = ''] = output.toString().split('\n');
  const git = here.in(resolve(realpathSync(here.folder), up));
  // Above a folder that is opened through a link lies something other than its repository.
  const top = resolve(here.folder, up);
  const found =
    realpathSync(top) === git.folder ? new GitRevision(uriOfPath(top), '') : new GitRevision(folder, prefix);
  await found.add(git, await commitOf(git, revision), '');
  return found;
}
