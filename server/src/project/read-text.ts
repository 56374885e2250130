import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { LIMITS } from '../service';
import { messageOf, type FileSystem } from './file-system';

/** Why there is no text. `message` reads on after the file's name and a colon. */
export interface Unread {
  readonly problem: 'too-large' | 'binary' | 'unreadable' | 'missing';
  readonly message: string;
}

export const TOO_LARGE: Unread = {
  problem: 'too-large',
  message: `it is larger than ${LIMITS.fileSize / 2 ** 20} MiB, which is Kubestow's limit`,
};

export const OUT_OF_MEMORY: Unread = {
  problem: 'too-large',
  message:
    "the files, their builds and their findings take more room than Kubestow's limit with this little memory. NODE_OPTIONS=--max-old-space-size=8192 gives it more",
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
    return { problem: 'unreadable', message: messageOf(error) };
  }
}
