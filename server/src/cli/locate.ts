// Turns the paths on a command line into the files that they mean.
import type { Stats } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { causeOf, disk, realPathOf, statOf, uriOfPath } from '../node/disk';
import type { ConfinedFiles } from '../project/confined-files';
import type { FileSystem } from '../project/file-system';
import { repositoryOf, stepsTo } from '../project/ignore-files';
import { isManifestName, walk } from '../project/walk';
import { isInside } from '../service';
import { Failure } from './terminal';

export const STANDARD_INPUT = '-';

export interface Located {
  /** As the user wrote it, or would have. */
  readonly name: string;
  readonly uri: string;
  /** `found`: by a folder or a glob. `pipe`: standard input, or a path such as the shell gives for `<(…)`. */
  readonly how: 'named' | 'found' | 'pipe';
}

function statOrFail(path: string): Stats | undefined {
  try {
    return statOf(path);
  } catch (error) {
    throw new Failure(`Cannot read ${path}: ${causeOf(error)}.`);
  }
}

/** The URI of a path on the command line, without its links. */
export function uriOfArgument(path: string): string {
  // The pipe that a shell makes for `<(command)` has no real path.
  const real = statOf(path)?.isFIFO() ? undefined : realPathOf(path);
  return uriOfPath(real ?? resolve(path));
}

/** A shell's glob or a hook may name a link that a repository holds, and the user has not chosen where that leads. */
async function leavesItsRepository(path: string): Promise<boolean> {
  const written = uriOfPath(resolve(path));
  const real = uriOfArgument(path);
  if (real === written) return false;
  const current = await repositoryOf(disk, uriOfArgument('.'));
  const top = current && isInside(current, written) ? current : await repositoryOf(disk, uriOfArgument(dirname(path)));
  return top !== undefined && !isInside(top, real);
}

export function isFolder(path: string): boolean {
  return statOrFail(path)?.isDirectory() === true;
}

type OnUnreadable = (name: string, cause: string) => void;

async function inFolder(folder: string, fs: ConfinedFiles, onUnreadable: OnUnreadable): Promise<Located[]> {
  const root = uriOfArgument(folder);
  const nameOf = (uri: string): string => join(folder, ...stepsTo(root, uri));
  await fs.allow(root);
  const uris = await walk(fs, root, { onUnreadable: (inner, cause) => onUnreadable(nameOf(inner), cause) });
  return uris.map((uri) => ({ name: nameOf(uri), uri, how: 'found' }));
}

/** Where there is no repository, the working directory is the workspace, unless it holds the home folder. */
async function allowWorkingDirectory(path: string, fs: ConfinedFiles): Promise<void> {
  const here = uriOfArgument('.');
  const uri = uriOfArgument(path);
  if (!isInside(here, uri) || isInside(here, uriOfArgument(homedir()))) return;
  if ((await repositoryOf(disk, uri)) === undefined) await fs.allow(here);
}

/** A file or folder that is there. */
async function atPath(
  name: string,
  how: Located['how'],
  fs: ConfinedFiles,
  onUnreadable: OnUnreadable,
): Promise<Located[]> {
  if (await leavesItsRepository(name)) {
    if (how === 'named') throw new Failure(`Cannot read ${name}: it leads outside the repository.`);
    onUnreadable(name, 'it leads outside the repository');
    return [];
  }
  await allowWorkingDirectory(name, fs);
  if (isFolder(name)) return inFolder(name, fs, onUnreadable);
  if (!statOrFail(name)?.isFile()) return [{ name, uri: `pipe:${name}`, how: 'pipe' }];
  const uri = uriOfArgument(name);
  await fs.allowAround(uri);
  return [{ name, uri, how }];
}

async function matching(given: string, fs: ConfinedFiles, onUnreadable: OnUnreadable): Promise<Located[]> {
  const { glob, isDynamicPattern } = await import('tinyglobby');
  const pattern = given.replaceAll(sep, '/');
  if (!isDynamicPattern(pattern)) throw new Failure(`Cannot read ${given}: no such file or directory.`);
  const options = {
    onlyFiles: false,
    expandDirectories: false,
    absolute: isAbsolute(given),
    ignore: ['**/node_modules/**'],
  };
  const seen = new Set<string>();
  // The shortest path to a file is the one that goes round no loop of links.
  const matches = (await glob(pattern, options)).sort(
    (a, b) => a.split('/').length - b.split('/').length || (a < b ? -1 : 1),
  );
  const located: Located[][] = [];
  for (const name of matches) {
    const real = realPathOf(name);
    if (!real || seen.has(real)) continue;
    seen.add(real);
    if (isFolder(name) || isManifestName(name) || !pattern.endsWith('*'))
      located.push(await atPath(name, 'found', fs, onUnreadable));
  }
  return located.flat();
}

async function meantBy(given: string, fs: ConfinedFiles, onUnreadable: OnUnreadable): Promise<Located[]> {
  if (given === STANDARD_INPUT) return [{ name: given, uri: 'stdin:', how: 'pipe' }];
  return statOrFail(given) ? atPath(given, 'named', fs, onUnreadable) : matching(given, fs, onUnreadable);
}

/** Whether a path is neither there nor a glob. */
export async function isDeleted(given: string): Promise<boolean> {
  if (given === STANDARD_INPUT || statOrFail(given)) return false;
  const { isDynamicPattern } = await import('tinyglobby');
  return !isDynamicPattern(given.replaceAll(sep, '/'));
}

/** The URI of the nearest folder above a path that is there and that no link leads to. */
function nearestFolderOf(path: string): string {
  const folder = dirname(resolve(path));
  return realPathOf(folder) === folder || dirname(folder) === folder ? uriOfPath(folder) : nearestFolderOf(folder);
}

/** The repository that has a named folder as a submodule. Its commit says which of the submodule's was deployed. */
async function superprojectOf(path: string, fs: FileSystem): Promise<string | undefined> {
  const folder = uriOfArgument(path);
  const top = await repositoryOf(disk, uriOfArgument('.'));
  if (top === undefined || top === folder || !isInside(top, folder) || !statOrFail(join(path, '.git')))
    return undefined;
  return (await fs.gitIndex(top))?.tracked.includes(stepsTo(top, folder).join('/')) ? top : undefined;
}

/** The folders whose repositories hold the named paths that are no files: those that are deleted, and submodules. */
export async function foldersHolding(paths: readonly string[], fs: FileSystem): Promise<string[]> {
  const folders = new Set<string>();
  for (const path of paths) {
    const folder = (await isDeleted(path)) ? nearestFolderOf(path) : await superprojectOf(path, fs);
    if (folder !== undefined) folders.add(folder);
  }
  return [...folders];
}

/** Each file once, in the order given. `fs` is opened for them. Throws a `Failure` for a path that matches nothing.
 * With `mayBeDeleted`, a path may be missing or empty, since an edit is compared that may have deleted it. */
export async function locate(
  paths: readonly string[],
  fs: ConfinedFiles,
  onUnreadable: OnUnreadable,
  mayBeDeleted = false,
): Promise<Located[]> {
  const byUri = new Map<string, Located>();
  for (const given of paths) {
    if (mayBeDeleted && (await isDeleted(given))) continue;
    let matched = mayBeDeleted && isFolder(given);
    const report: OnUnreadable = (name, cause) => {
      matched = true;
      onUnreadable(name, cause);
    };
    for (const located of await meantBy(given, fs, report)) {
      matched = true;
      if (!byUri.has(located.uri)) byUri.set(located.uri, located);
    }
    if (!matched) throw new Failure(`${given} matches no YAML or JSON file.`);
  }
  return [...byUri.values()];
}
