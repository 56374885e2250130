// Turns the paths on a command line into the files that they mean.
import { existsSync, realpathSync, statSync, type Stats } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { glob, isDynamicPattern } from 'tinyglobby';
import { causeOf } from '../io/files';
import { isManifestName, walk } from '../io/walk';
import { CONFIGURATION_NAMES, KUSTOMIZATION_NAMES } from '../service';
import { Failure } from './terminal';

export const STANDARD_INPUT = '-';

export interface Located {
  /** As the user wrote it, or would have. */
  readonly name: string;
  /** `found`: by a folder or a glob. `pipe`: standard input, or a path such as the shell gives for `<(…)`. */
  readonly how: 'named' | 'found' | 'pipe';
}

function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw new Failure(`Cannot read ${path}: ${causeOf(error)}.`);
  }
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() === true;
}

type OnUnreadable = (name: string, cause: string) => void;

async function* inFolder(folder: string, onUnreadable: OnUnreadable): AsyncGenerator<Located> {
  const root = resolve(folder);
  const nameOf = (path: string): string => join(folder, relative(root, path));
  for await (const path of walk(root, (inner, cause) => onUnreadable(nameOf(inner), cause)))
    yield { name: nameOf(path), how: 'found' };
}

async function* matching(given: string, onUnreadable: OnUnreadable): AsyncGenerator<Located> {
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
  for (const name of matches) {
    const real = existsSync(name) && realpathSync(name);
    if (!real || seen.has(real)) continue;
    seen.add(real);
    if (isFolder(name)) yield* inFolder(name, onUnreadable);
    else if (isManifestName(name) || !pattern.endsWith('*')) yield { name, how: 'found' };
  }
}

function meantBy(given: string, onUnreadable: OnUnreadable): Located[] | AsyncGenerator<Located> {
  if (given === STANDARD_INPUT) return [{ name: given, how: 'pipe' }];
  const stats = statOf(given);
  if (!stats) return matching(given, onUnreadable);
  return stats.isDirectory()
    ? inFolder(given, onUnreadable)
    : [{ name: given, how: stats.isFile() ? 'named' : 'pipe' }];
}

/** Each file once, in the order given. Throws a `Failure` for a path that matches nothing. */
export async function locate(paths: readonly string[], onUnreadable: OnUnreadable): Promise<Located[]> {
  const byPath = new Map<string, Located>();
  for (const given of paths) {
    let matched = false;
    const report: OnUnreadable = (name, cause) => {
      matched = true;
      onUnreadable(name, cause);
    };
    for await (const located of meantBy(given, report)) {
      matched = true;
      const path = resolve(located.name);
      if (!byPath.has(path)) byPath.set(path, located);
    }
    if (!matched) throw new Failure(`${given} matches no YAML or JSON file.`);
  }
  return [...byPath.values()];
}

/** The kustomizations beside and above some files, up to the top of the repository. They tell which files are patches. */
export function filesAround(paths: readonly string[]): string[] {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) {
      folders.add(folder);
      if (existsSync(join(folder, '.git'))) break;
    }
  }
  return [...folders]
    .flatMap((folder) => [...KUSTOMIZATION_NAMES, ...CONFIGURATION_NAMES].map((name) => join(folder, name)))
    .filter((path) => existsSync(path));
}
