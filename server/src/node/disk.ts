// The real disk. Only a long file is left to the thread pool, since waiting for that costs more than reading a short one.
import { readdirSync, readFileSync, realpathSync, statSync, type Dirent, type Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { URI } from 'vscode-uri';
import type { FileStat, FileSystem } from '../project/file-system';
import { readGitIndex } from './git-index';

const LONG_FILE = 2 ** 20;

/** A system error's cause, without the code, call and path that Node adds. */
export function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** `path` must be absolute. */
export const uriOfPath = (path: string): string => URI.file(path).toString().replace(/\/$/, '');

export const pathOfUri = (uri: string): string => URI.parse(uri).fsPath;

function typeOf(entry: Stats | Dirent): FileStat['type'] {
  if (entry.isFile()) return 'file';
  return entry.isDirectory() ? 'folder' : 'other';
}

/** Undefined if nothing is there, as below a file. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Undefined if nothing is there, or a link on the way is broken. */
export function realPathOf(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

async function atPath<T>(uri: string, call: (path: string) => T | Promise<T>): Promise<T> {
  try {
    return await call(pathOfUri(uri));
  } catch (error) {
    throw new Error(causeOf(error), { cause: error });
  }
}

export const disk: FileSystem = {
  stat: (uri) =>
    atPath(uri, (path) => {
      const stats = statOf(path);
      return stats && { type: typeOf(stats), size: stats.size };
    }),
  read: (uri, size = 0) => atPath(uri, (path) => (size > LONG_FILE ? readFile(path) : readFileSync(path))),
  list: (uri) =>
    atPath(uri, (path) =>
      readdirSync(path, { withFileTypes: true }).map((entry) => ({
        name: entry.name,
        type: entry.isSymbolicLink() ? 'link' : typeOf(entry),
      })),
    ),
  realUri: (uri) =>
    atPath(uri, (path) => {
      const real = realPathOf(path);
      return real === path ? uri : real && uriOfPath(real);
    }),
  gitIndex: (top) => readGitIndex(pathOfUri(top)),
};
