// Takes off what terminals, browsers and Markdown add to kubectl's lines.
import { Uncoloured } from '../../syntax/colour-codes';
import { LIMITS } from '../../text/limits';
import type { PastedLine } from './printed-object';

/** Matches the `> > ` of a quoted reply. */
const QUOTE_MARKS = /^ {0,3}(?:> ?){1,10}/;
/** Matches the backticks that open or close a piece of code on its own line, but not a fence such as "```yaml". */
const CODE_MARKS = /^`{1,2}(?!`)|^```(?=.*\S\s+\S)|(?<=[^`\s] ?)`{1,3}$/g;
/** Matches `**Status:  Pending**`. */
const BOLD = /^( *)\*\*([^*]+)\*\*$/;
/** Matches the top or the bottom of the frame that k9s draws. */
const FRAME_EDGE = /^[┌└╭╰]─/;

export const indentOf = (text: string): number => Math.max(0, text.search(/\S/));

/** The least indentation of the lines that are not blank. */
export const marginOf = (lines: readonly PastedLine[]): number =>
  lines.reduce((least, { text }) => (text ? Math.min(least, indentOf(text)) : least), Infinity);

/** k9s draws `│ text │` and breaks a long line at the frame, in the middle of a word. */
function withoutFrames(lines: readonly PastedLine[]): PastedLine[] {
  const unframed: PastedLine[] = [];
  let isBroken = false;
  for (const line of lines.filter(({ text }) => !FRAME_EDGE.test(text))) {
    const isFramed = line.text.startsWith('│');
    const text = isFramed ? line.text.replace(/^│ ?| ?│$/g, '') : line.text;
    const above: PastedLine | undefined = isFramed && isBroken ? unframed.pop() : undefined;
    const whole: PastedLine = above ? { ...above, text: above.text + text } : { ...line, text };
    unframed.push(whole);
    isBroken = isFramed && /\S {1,2}│$/.test(line.text) && whole.text.length < LIMITS.printedLineLength;
  }
  return unframed;
}

export function cleanLines(uri: string, text: string): PastedLine[] {
  const lines = new Uncoloured(text).text
    .replace(/^\ufeff/, '')
    .replaceAll('\u00a0', ' ')
    .split(/\r\n?|\n/)
    .map((written, index) => ({ uri, line: index + 1, text: written.replace(QUOTE_MARKS, '').trimEnd() }));
  return withoutFrames(lines).map((line) => ({
    ...line,
    text: line.text.replace(BOLD, '$1$2').replace(CODE_MARKS, '').trimEnd(),
  }));
}

/** Whether Markdown, a reply or k9s has wrapped the text, so that it is no file that kubectl could read. */
export const isWrapped = (text: string): boolean => /^(?: {0,3}(?:```|~~~|> )|[`│])/m.test(text);
