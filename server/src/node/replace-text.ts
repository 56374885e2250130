import { constants, readFileSync } from 'node:fs';
import { access, readFile, stat, writeFile } from 'node:fs/promises';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import writeFileAtomic from 'write-file-atomic';
import { decode } from '../project/read-text';
import { causeOf } from './disk';

function encodeLike(original: Uint8Array, text: string): Buffer {
  const encoding = getBOMEncoding(original);
  if (!encoding) return Buffer.from(text);
  const bytes = Buffer.from(`\uFEFF${text}`, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}

const CHANGED = 'it changed after it was read, so it is left as it is';

/** Throws unless the file can be written, still holds `text`, and would keep its other bytes. */
async function replaceableBytes(path: string, text: string): Promise<Buffer> {
  // Renaming would get round a read-only file.
  await access(path, constants.W_OK);
  const bytes = await readFile(path);
  if (decode(bytes) !== text) throw new Error(CHANGED);
  if (!encodeLike(bytes, text).equals(bytes))
    throw new Error('it is not valid UTF-8, so writing it back would change other bytes');
  return bytes;
}

/** Why `replaceText` would refuse the file, if so. */
export const whyNotReplaceable = (path: string, text: string): Promise<string | undefined> =>
  replaceableBytes(path, text).then(() => undefined, causeOf);

/** Replaces a file's text whole or not at all, provided that it is still `before`. Its encoding, owner, mode and links stay. */
export async function replaceText(path: string, before: string, after: string): Promise<void> {
  const original = await replaceableBytes(path, before);
  const { nlink, uid } = await stat(path);
  const user = process.getuid?.() ?? 0;
  // A new file would lose its hard links, and only root can give it to another owner.
  if (nlink > 1 || (user !== 0 && user !== uid)) return writeFile(path, encodeLike(original, after), { flush: true });
  await writeFileAtomic(path, encodeLike(original, after), {
    tmpfileCreated: () => {
      if (!readFileSync(path).equals(original)) throw new Error(CHANGED);
    },
  });
}
