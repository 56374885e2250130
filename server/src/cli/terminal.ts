// Output that a file's content cannot turn into terminal commands.

export const EXIT = { ok: 0, findings: 1, usage: 2 } as const;

/** Ends the command with a message on standard error and no stack trace. */
export class Failure extends Error {
  constructor(
    message: string,
    readonly exitCode: number = EXIT.usage,
  ) {
    super(message);
  }
}

const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** One line, with control and direction characters spelt out. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === '\n' ? '\\n' : character === '\t' ? ' ' : escaped(character),
  );
}

export function toJson(value: unknown): string {
  return JSON.stringify(value, undefined, 2).replace(UNPRINTABLE, (character) =>
    character === '\n' ? character : escaped(character),
  );
}

/** Writes `text` as it is, and a line end. Pass users' text through `printable` first. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** Writes one line to standard error, made printable. */
export function note(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, cyan: 36 } as const;
export type Style = keyof typeof STYLES;

const { NO_COLOR, TERM } = process.env;
const isStyled = process.stdout.isTTY && !NO_COLOR && TERM !== 'dumb';

/** Styles text for standard output, if that is a terminal and NO_COLOR is not set. */
export function paint(style: Style, text: string): string {
  return isStyled ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
}

export function link(text: string, target: string): string {
  return isStyled ? `\x1b]8;;${target}\x1b\\${text}\x1b]8;;\x1b\\` : text;
}

/** Waits for a slow reader, so that output does not pile up in memory. */
export async function drained(): Promise<void> {
  if (process.stdout.writableNeedDrain) await new Promise((resolve) => process.stdout.write('', resolve));
}
