import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { LIMITS } from '../service';
import { messageOf, OutsideError, type FileSystem } from './file-system';

/** Why there is no text. `message` reads on after the file's name and a colon. */
export interface Unread {
  readonly problem: 'too-large' | 'binary' | 'unreadable' | 'missing' | 'outside';
  readonly message: string;
}

/** A folder may hold JSON of any kind, which is no fault of its manifests. */
export const mayBeData = (uri: string): boolean => /\.json$/i.test(uri);

export const TOO_LARGE: Unread = {
  problem: 'too-large',
  message: `it is larger than ${LIMITS.fileSize / 2 ** 20} MiB, which is Kubestow's limit`,
};

/** UTF-8, or what a byte order mark says. */
export function decode(bytes: Uint8Array): string | Unread {
  const text = legacyHookDecode(bytes, 'utf-8');
  return text.includes('\0')
    ? { problem: 'binary', message: 'it holds binary data, or UTF-16 without a byte order mark' }
    : text;
}

/** A file past the size limit is refused before it is read. Never throws. */
export async function readText(fs: FileSystem, uri: string): Promise<string | Unread> {
  try {
    const stat = await fs.stat(uri);
    if (!stat) return { problem: 'missing', message: 'no such file or directory' };
    if (stat.type !== 'file') return { problem: 'missing', message: 'it is not a regular file' };
    return stat.size > LIMITS.fileSize ? TOO_LARGE : decode(await fs.read(uri, stat.size));
  } catch (error) {
    return { problem: error instanceof OutsideError ? 'outside' : 'unreadable', message: messageOf(error) };
  }
}
