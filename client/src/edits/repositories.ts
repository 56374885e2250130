// Asks VS Code's Git extension for the repositories. The server reads their revisions.
import { extensions, type Disposable, type Event, type Uri } from 'vscode';
import type { Repositories } from '../../../server/src/protocol';

// The part of that extension's API, version 1, that is used here.
interface Repository {
  readonly rootUri: Uri;
  readonly state: {
    readonly HEAD?: { readonly commit?: string };
    readonly onDidChange: Event<void>;
  };
  getBranches(query: { readonly remote: boolean }): Promise<readonly { readonly name?: string }[]>;
}

interface Git {
  readonly git: { readonly path: string };
  readonly repositories: readonly Repository[];
  readonly onDidOpenRepository: Event<Repository>;
  readonly onDidCloseRepository: Event<Repository>;
}

/** Undefined where the extension is missing or switched off, as in a browser or an untrusted workspace. */
async function git(): Promise<Git | undefined> {
  const extension = await extensions
    .getExtension<{ enabled: boolean; getAPI(version: 1): Git }>('vscode.git')
    ?.activate();
  return extension?.enabled ? extension.getAPI(1) : undefined;
}

export async function repositories(): Promise<Repositories> {
  const api = await git();
  // Before its first commit, a repository has nothing to compare with.
  const committed = api?.repositories.filter(({ state }) => state.HEAD?.commit) ?? [];
  return { roots: committed.map(({ rootUri }) => rootUri.toString()), gitPath: api?.git.path };
}

export async function branchNames(): Promise<string[]> {
  const open = (await git())?.repositories ?? [];
  const branches = await Promise.all(open.map((repository) => repository.getBranches({ remote: true })));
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
