// Turns the paths on a command line into the files that they mean.
import { existsSync, realpathSync, statSync, type Stats } from 'node:fs';
import { isAbsolute, join, resolve, sep } from 'node:path';
import { causeOf, disk, uriOfPath } from '../node/disk';
import { stepsTo } from '../project/ignore-files';
import { isManifestName, walk } from '../project/walk';
import { Failure } from './terminal';

export const STANDARD_INPUT = '-';

export interface Located {
  /** As the user wrote it, or would have. */
  readonly name: string;
  readonly uri: string;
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

async function inFolder(folder: string, onUnreadable: OnUnreadable): Promise<Located[]> {
  const root = uriOfPath(resolve(folder));
  const nameOf = (uri: string): string => join(folder, ...stepsTo(root, uri));
  const uris = await walk(disk, root, { onUnreadable: (inner, cause) => onUnreadable(nameOf(inner), cause) });
  return uris.map((uri) => ({ name: nameOf(uri), uri, how: 'found' }));
}

async function matching(given: string, onUnreadable: OnUnreadable): Promise<Located[]> {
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
    const real = existsSync(name) && realpathSync(name);
    if (!real || seen.has(real)) continue;
    seen.add(real);
    if (isFolder(name)) located.push(await inFolder(name, onUnreadable));
    else if (isManifestName(name) || !pattern.endsWith('*'))
      located.push([{ name, uri: uriOfPath(resolve(name)), how: 'found' }]);
  }
  return located.flat();
}

function meantBy(given: string, onUnreadable: OnUnreadable): Located[] | Promise<Located[]> {
  if (given === STANDARD_INPUT) return [{ name: given, uri: 'stdin:', how: 'pipe' }];
  const stats = statOf(given);
  if (!stats) return matching(given, onUnreadable);
  return stats.isDirectory()
    ? inFolder(given, onUnreadable)
    : [
        stats.isFile()
          ? { name: given, uri: uriOfPath(resolve(given)), how: 'named' }
          : { name: given, uri: `pipe:${given}`, how: 'pipe' },
      ];
}

/** Each file once, in the order given. Throws a `Failure` for a path that matches nothing. */
export async function locate(paths: readonly string[], onUnreadable: OnUnreadable): Promise<Located[]> {
  const byUri = new Map<string, Located>();
  for (const given of paths) {
    let matched = false;
    const report: OnUnreadable = (name, cause) => {
      matched = true;
      onUnreadable(name, cause);
    };
    for (const located of await meantBy(given, report)) {
      matched = true;
      if (!byUri.has(located.uri)) byUri.set(located.uri, located);
    }
    if (!matched) throw new Failure(`${given} matches no YAML or JSON file.`);
  }
  return [...byUri.values()];
}
