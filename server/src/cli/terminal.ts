// Output that a file's content cannot turn into terminal commands.
import picocolors from 'picocolors';
import supportsHyperlinks from 'supports-hyperlinks';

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

const SPELLINGS: Readonly<Record<string, string>> = { '\n': '\\n', '\t': ' ' };

/** One line, with control and direction characters spelt out. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => SPELLINGS[character] ?? escaped(character));
}

export function toJson(value: unknown): string {
  return withoutCommands(JSON.stringify(value, undefined, 2)).replace(UNPRINTABLE, (character) =>
    character === '\n' ? character : escaped(character),
  );
}

// A CI runner obeys "::error::…" at the start of a line, and "##[error]…" or "##vso[task…]" anywhere in one.
const COMMAND_MARK = /:(?=:)(?<=^[^\S\n]*:)|\[(?<=##(?:vso)?\[)/gim;

/** In a JSON string, the escape means the same as the character. */
const withoutCommands = (text: string): string =>
  text.includes('::') || text.includes('##') ? text.replace(COMMAND_MARK, escaped) : text;

/** Writes `text` and a line end, so that no CI runner takes it for a command. Pass users' text through `printable` first. */
export function print(text: string): void {
  process.stdout.write(`${withoutCommands(text)}\n`);
}

/** Writes one line to standard error, made printable. */
export function note(text: string): void {
  process.stderr.write(`${withoutCommands(printable(text))}\n`);
}

export type TerminalStyle = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'blue' | 'cyan';

// Left to itself, picocolors also colours what is piped on Windows and in CI.
const colours = picocolors.createColors(
  picocolors.isColorSupported && (process.stdout.isTTY || Boolean(process.env.FORCE_COLOR)),
);

/** Styles text for standard output. NO_COLOR and FORCE_COLOR are honoured. */
export const paint = (style: TerminalStyle, text: string): string => colours[style](text);

export function link(text: string, target: string): string {
  return supportsHyperlinks.stdout ? `\x1b]8;;${target}\x1b\\${text}\x1b]8;;\x1b\\` : text;
}

/** Waits for a slow reader, so that output does not pile up in memory. */
export async function drained(): Promise<void> {
  if (process.stdout.writableNeedDrain) await new Promise((resolve) => process.stdout.write('', resolve));
}
