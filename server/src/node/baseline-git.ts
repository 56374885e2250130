// Reads an earlier revision of a repository, through the git command.
import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { decode, TOO_LARGE } from '../project/read-text';
import { BaselineError, type Revision } from '../project/baseline';
import { isManifestName } from '../project/walk';
import { LIMITS } from '../service';
import { causeOf, pathOfUri, uriOfPath } from './disk';

// A partial clone would otherwise download what it lacks, and a mere read would rewrite the index.
const ENVIRONMENT = { GIT_NO_LAZY_FETCH: '1', GIT_OPTIONAL_LOCKS: '0' };
const REGULAR_FILE = /^:100/;

function git(cwd: string, args: readonly string[], input?: string): { output: Buffer | undefined; error: string } {
  const env = { ...process.env, ...ENVIRONMENT };
  const { status, stdout, stderr, error } = spawnSync('git', args, { cwd, input, env, maxBuffer: Infinity });
  if ((error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT')
    throw new BaselineError('Comparing with a revision needs git, which is not on PATH.');
  if (status === null && error) throw new BaselineError(`Cannot run git: ${causeOf(error)}.`);
  return {
    output: status === 0 ? stdout : undefined,
    error:
      String(stderr)
        .split('\n')[0]
        ?.replace(/^fatal: |\.$/g, '') ?? '',
  };
}

const answer = (cwd: string, ...args: string[]): string | undefined => git(cwd, args).output?.toString().trim();

function demand(cwd: string, args: readonly string[], input?: string): Buffer {
  const { output, error } = git(cwd, args, input);
  if (!output) throw new BaselineError(`git ${args[0]} failed in ${cwd}: ${error}.`);
  return output;
}

function commitOf(top: string, revision: string): string {
  const fail = (problem: string): never => {
    const isShallow = answer(top, 'rev-parse', '--is-shallow-repository') === 'true';
    const advice =
      ' This clone is shallow: fetch the history with git fetch --unshallow, or in GitHub Actions check out with fetch-depth: 0.';
    throw new BaselineError(problem + (isShallow ? advice : ''));
  };
  const resolved = (name: string): string =>
    (name.startsWith('-') ? undefined : answer(top, 'rev-parse', '--verify', '--quiet', `${name}^{commit}`)) ??
    fail(`git knows no revision ${JSON.stringify(name)} in ${top}.`);
  const [first = '', second] = revision.split('...');
  if (second === undefined) return resolved(first);
  const one = first || 'HEAD';
  const other = second || 'HEAD';
  return answer(top, 'merge-base', resolved(one), resolved(other)) ?? fail(`${one} and ${other} have no merge base.`);
}

/** By path, the blob of each manifest that differs from the working tree; none for one that the commit lacks. */
function differingBlobs(top: string, commit: string): Map<string, string | undefined> {
  const fields = (...args: string[]): string[] => demand(top, args).toString().split('\0');
  const blobs = new Map<string, string | undefined>(
    fields('ls-files', '--others', '--exclude-standard', '-z').map((path) => [path, undefined]),
  );
  const diff = fields(
    'diff',
    '--raw',
    '--no-abbrev',
    '--no-renames',
    '--no-ext-diff',
    '--ignore-submodules',
    '-z',
    commit,
    '--',
  );
  for (let index = 0; index + 1 < diff.length; index += 2) {
    const [header = '', path = ''] = diff.slice(index, index + 2);
    if (REGULAR_FILE.test(header) || header.endsWith('A'))
      blobs.set(path, header.endsWith('A') ? undefined : header.split(' ')[2]);
  }
  return new Map([...blobs].filter(([path]) => isManifestName(path)));
}

function readBlobs(top: string, ids: readonly string[]): Map<string, Buffer> {
  const blobs = new Map<string, Buffer>();
  const output = ids.length > 0 ? demand(top, ['cat-file', '--batch'], `${ids.join('\n')}\n`) : Buffer.alloc(0);
  let offset = 0;
  for (const id of ids) {
    const start = output.indexOf('\n', offset) + 1;
    const size = Number(output.toString('utf8', offset, start).split(' ')[2]);
    if (Number.isNaN(size))
      throw new BaselineError('This partial clone lacks the files of that revision. Clone without --filter.');
    blobs.set(id, output.subarray(start, start + size));
    offset = start + size + 1;
  }
  return blobs;
}

/** `revision` is any that git takes; `A...` is the merge base of A and HEAD. Throws a `BaselineError`. */
export function readRevision(folder: string, revision: string): Revision {
  const cwd = pathOfUri(folder);
  const { output, error } = git(cwd, ['rev-parse', '--show-cdup']);
  if (!output) throw new BaselineError(`Cannot compare ${cwd} with a revision: ${error}.`);
  const top = resolve(cwd, output.toString().trim());
  const differing = differingBlobs(top, commitOf(top, revision));
  const blobs = readBlobs(
    top,
    [...new Set(differing.values())].flatMap((id) => id ?? []),
  );
  const files = [...differing].map(([path, id]) => {
    const bytes = blobs.get(id ?? '');
    return {
      uri: uriOfPath(resolve(top, path)),
      text: bytes && (bytes.length > LIMITS.fileSize ? TOO_LARGE : decode(bytes)),
    };
  });
  return { root: uriOfPath(top), files };
}
