// The real disk. Only a long file is left to the thread pool, since waiting for that costs more than reading a short one.
import { readdirSync, readFileSync, realpathSync, statSync, type Dirent, type Stats } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { getSystemErrorMap } from 'node:util';
import { URI } from 'vscode-uri';
import type { FileStat, FileSystem } from '../project/file-system';

const LONG_FILE = 2 ** 20;

/** A system error's cause, without the code, call and path that Node adds. */
export function causeOf(error: unknown): string {
  const { errno = 0, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno)?.[1] ?? message;
}

/** `path` must be absolute. */
export const uriOfPath = (path: string): string => URI.file(path).toString().replace(/\/$/, '');

export const pathOfUri = (uri: string): string => URI.parse(uri).fsPath;

const typeOf = (entry: Stats | Dirent): FileStat['type'] =>
  entry.isFile() ? 'file' : entry.isDirectory() ? 'folder' : 'other';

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
      const stats = statSync(path, { throwIfNoEntry: false });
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
  realUri: (uri) => atPath(uri, (path) => uriOfPath(realpathSync(path))).catch(() => undefined),
};
