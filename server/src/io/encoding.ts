import { isUtf8 } from 'node:buffer';

export interface Encoding {
  readonly name: 'utf8' | 'utf16le' | 'utf16be';
  readonly byteOrderMark: boolean;
}

export interface Decoded {
  /** Without its byte order mark. */
  readonly text: string;
  /** Undefined where some bytes are not text in it, so that writing the text back would change them. */
  readonly encoding: Encoding | undefined;
}

const MARK = '\uFEFF';

// As in YAML itself: by the byte order mark, or else by the zero half of a first ASCII character.
function detect([first, second]: Buffer): Encoding['name'] {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second) ? 'utf16be' : 'utf8';
}

/** Undefined for binary data. */
export function decode(bytes: Buffer): Decoded | undefined {
  const name = detect(bytes);
  if (name !== 'utf8' && bytes.length % 2 === 1) return undefined;
  const text = name === 'utf16be' ? Buffer.from(bytes).swap16().toString('utf16le') : bytes.toString(name);
  if (text.includes('\0')) return undefined;
  const byteOrderMark = text.startsWith(MARK);
  return {
    text: byteOrderMark ? text.slice(1) : text,
    encoding: name !== 'utf8' || isUtf8(bytes) ? { name, byteOrderMark } : undefined,
  };
}

export function encode(text: string, { name, byteOrderMark }: Encoding): Buffer {
  const bytes = Buffer.from(byteOrderMark ? MARK + text : text, name === 'utf8' ? 'utf8' : 'utf16le');
  return name === 'utf16be' ? bytes.swap16() : bytes;
}
