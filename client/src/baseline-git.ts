// Reads an earlier revision through VS Code's Git extension.
import { toBase64 } from '@exodus/bytes/base64.js';
import { extensions, type Disposable, type Event, type Uri } from 'vscode';
import type { RepositoryRevision } from '../../server/src/protocol';

// The part of that extension's API, version 1, that is used here.
interface Change {
  readonly uri: Uri;
  readonly originalUri: Uri;
  readonly status: number;
}

interface Repository {
  readonly rootUri: Uri;
  readonly state: {
    readonly HEAD?: { readonly commit?: string };
    readonly workingTreeChanges: readonly Change[];
    readonly untrackedChanges?: readonly Change[];
    readonly onDidChange: Event<void>;
  };
  getCommit(ref: string): Promise<{ readonly hash: string }>;
  getMergeBase(one: string, other: string): Promise<string | undefined>;
  getBranches(query: { readonly remote: boolean }): Promise<readonly { readonly name?: string }[]>;
  diffWith(ref: string): Promise<readonly Change[]>;
  show(ref: string, path: string): Promise<string>;
  /** Missing in older releases. */
  buffer?(ref: string, path: string): Promise<Uint8Array>;
}

interface Git {
  readonly repositories: readonly Repository[];
  readonly onDidOpenRepository: Event<Repository>;
  readonly onDidCloseRepository: Event<Repository>;
}

const STATUS = { added: 1, untracked: 7, intentToAdd: 9 };
const MANIFEST = /\.(?:ya?ml|json)$|\/Kustomization$/i;

/** Undefined where the extension is missing or switched off, as in a browser or an untrusted workspace. */
async function git(): Promise<Git | undefined> {
  const extension = await extensions
    .getExtension<{ enabled: boolean; getAPI(version: 1): Git }>('vscode.git')
    ?.activate();
  return extension?.enabled ? extension.getAPI(1) : undefined;
}

const untrackedIn = ({ state }: Repository): Change[] =>
  [...state.workingTreeChanges, ...(state.untrackedChanges ?? [])].filter(({ status }) => status === STATUS.untracked);

async function commitOf(repository: Repository, revision: string): Promise<string> {
  const resolve = async (name: string): Promise<string> => {
    const commit = name.startsWith('-') ? undefined : await repository.getCommit(name).catch(() => undefined);
    if (!commit) throw new Error(`git knows no revision ${JSON.stringify(name)} in this repository.`);
    return commit.hash;
  };
  const [first = '', second] = revision.split('...');
  if (second === undefined) return resolve(first);
  const base = await repository.getMergeBase(await resolve(first || 'HEAD'), await resolve(second || 'HEAD'));
  if (!base)
    throw new Error(`${first || 'HEAD'} and ${second || 'HEAD'} have no merge base. The clone may be shallow.`);
  return base;
}

async function filesAt(repository: Repository, commit: string): Promise<RepositoryRevision['files']> {
  const read = async ({ fsPath }: Uri): Promise<string> =>
    toBase64(
      await (repository.buffer?.(commit, fsPath) ?? new TextEncoder().encode(await repository.show(commit, fsPath))),
    );
  const changes = await repository.diffWith(commit);
  const files = new Map<string, string | null>(
    [...untrackedIn(repository), ...changes].map(({ uri }) => [uri.toString(), null]),
  );
  for (const { originalUri, status } of changes) {
    const isNew = status === STATUS.added || status === STATUS.intentToAdd;
    if (!isNew && MANIFEST.test(originalUri.path)) files.set(originalUri.toString(), await read(originalUri));
  }
  return [...files].flatMap(([uri, bytes]) => (MANIFEST.test(uri) ? { uri, bytes } : []));
}

export async function readRevision(revision: string): Promise<RepositoryRevision[]> {
  // Before its first commit, a repository has nothing to compare with.
  const repositories = (await git())?.repositories.filter(({ state }) => state.HEAD?.commit) ?? [];
  return Promise.all(
    repositories.map(async (repository) => {
      const root = repository.rootUri.toString();
      try {
        return { root, files: await filesAt(repository, await commitOf(repository, revision)) };
      } catch (error) {
        return { root, problem: error instanceof Error ? error.message : String(error) };
      }
    }),
  );
}

export async function branchNames(): Promise<string[]> {
  const repositories = (await git())?.repositories ?? [];
  const branches = await Promise.all(repositories.map((repository) => repository.getBranches({ remote: true })));
  return [...new Set(branches.flat().flatMap(({ name }) => name ?? []))];
}

/** Calls back after a commit, a checkout, a fetch, or whatever else git notices. */
export async function watchRepositories(onChange: () => void, subscriptions: Disposable[]): Promise<void> {
  const api = await git();
  const watch = ({ state }: Repository): void => {
    subscriptions.push(state.onDidChange(onChange));
    onChange();
  };
  if (!api) return;
  api.repositories.forEach(watch);
  subscriptions.push(api.onDidOpenRepository(watch), api.onDidCloseRepository(onChange));
}
