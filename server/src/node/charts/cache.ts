// Where pulled charts and Helm's output are kept between runs.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { RemoteChart } from '../../service';

export function digestOf(parts: Iterable<string | Buffer>): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest('hex');
}

export const cacheFolder = (): string =>
  process.env.KUBESTOW_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kubestow');

/** The name comes from a repository's files, so only a digest of it becomes a path. */
export const archivePathOf = ({ repository, name, version }: RemoteChart): string =>
  join(cacheFolder(), 'charts', `${digestOf([repository.replace(/\/+$/, ''), name, version])}.tgz`);

export const renderPathOf = (stamp: string): string => join(cacheFolder(), 'renders', `${stamp}.json`);

const RENDER_LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

/** Nearly every edit of a value leaves one behind. */
export function removeOldRenders(): void {
  const folder = join(cacheFolder(), 'renders');
  for (const path of readdirSync(folder).map((name) => join(folder, name)))
    if (statSync(path).mtimeMs < Date.now() - RENDER_LIFETIME_MS) rmSync(path, { force: true });
}

export function readCached(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/** Only the user may read it, since Helm's output repeats the values. */
export function writeCached(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, content, { mode: 0o600, fsync: false });
}
