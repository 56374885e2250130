// Plain text: where its lines are, how wide it shows, and how to cut it short.
import type stringWidth from 'string-width';

export const lineStartAt = (text: string, offset: number): number =>
  offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;

/** Before the line break, whichever kind it is. */
export function lineEndAt(text: string, offset: number): number {
  const next = text.indexOf('\n', offset);
  return next < 0 ? text.length : next - Number(text[next - 1] === '\r');
}

// eslint-disable-next-line @typescript-eslint/no-require-imports -- its Unicode tables would slow every start
const loadWidth = (): typeof stringWidth => require('string-width').default;

/** Columns on a screen, as terminals and formatters count them. */
export const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : loadWidth()(text));

/** On one line, and cut to `length`. What `blanks` matches becomes one space. */
export function shortened(text: string, length: number, blanks = /[\p{Cc}\s]+/gu): string {
  const line = text.slice(0, 4 * length).replace(blanks, ' ');
  return line.length > length ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}
