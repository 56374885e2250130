// Where pulled charts and Helm's output are kept between runs.
import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { RenderOutcome, RemoteChart } from '../../service';

export function digestOf(parts: Iterable<string | Buffer>): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest('hex');
}

const cacheFolder = (): string =>
  process.env.KUBESTOW_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kubestow');

/** The name comes from a repository's files, so only a digest of it becomes a path. */
export const archivePathOf = ({ repository, name, version }: RemoteChart): string =>
  join(cacheFolder(), 'charts', `${digestOf([repository.replace(/\/+$/, ''), name, version])}.tgz`);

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

/** Only the user may read it, since a chart may come from a private repository. */
export function writeCached(path: string, content: string | Buffer): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, content, { mode: 0o600, fsync: false });
}

// Helm's output repeats the values, passwords among them. So it is encrypted, and its key is the stamp, which is
// stored nowhere: only someone who still has the chart and all its values can read it.
const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const renderPathOf = (stamp: string): string => join(cacheFolder(), 'renders', digestOf([stamp]));

export function writeRender(stamp: string, outcome: RenderOutcome): void {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, Buffer.from(stamp, 'hex'), nonce);
  const body = [cipher.update(JSON.stringify(outcome)), cipher.final()];
  writeCached(renderPathOf(stamp), Buffer.concat([nonce, ...body, cipher.getAuthTag()]));
}

/** Undefined if there is none, or it is damaged. */
export function readRender(stamp: string): RenderOutcome | undefined {
  try {
    const stored = readFileSync(renderPathOf(stamp));
    const decipher = createDecipheriv(CIPHER, Buffer.from(stamp, 'hex'), stored.subarray(0, NONCE_BYTES));
    decipher.setAuthTag(stored.subarray(-TAG_BYTES));
    const body = [decipher.update(stored.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()];
    return JSON.parse(Buffer.concat(body).toString()) as RenderOutcome;
  } catch {
    return undefined;
  }
}
