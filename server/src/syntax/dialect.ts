// Which language a text is in, and what kubectl refuses or tolerates in it regardless of the standard.
import type { YAMLError } from 'yaml';
import type { Problem, Span } from './nodes';

// eslint-disable-next-line no-control-regex -- these are the characters that kubectl refuses
const UNPRINTABLE = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]/;
const DIRECTIVE = /^%(?:YAML|TAG) .*(?=\r?\n---)/m;
const TEXT_AFTER_SEPARATOR = /^---(?![ \t]*(?:$|\{\{)|[ \t]+#).+/m;

export type Dialect = 'json' | 'yaml';

/** What a text is written in. YAML may start with a brace too, but seldom quotes its first key. */
export const dialectOf = (text: string, uri = ''): Dialect =>
  uri.endsWith('.json') || /^\s*\{\s*"/.test(text) ? 'json' : 'yaml';

const spanOf = (match: RegExpExecArray): Span => ({
  start: match.index,
  end: match.index + match[0].length,
});

export function tabProblem(span: Span): Problem {
  return { kind: 'tab', message: 'This line is indented with a tab. YAML allows only spaces in indentation.', ...span };
}

/** What stops kubectl before it parses anything. */
export function refusedOutright(text: string): Problem | undefined {
  const unprintable = UNPRINTABLE.exec(text);
  if (unprintable) {
    const code = unprintable[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    return {
      kind: 'syntax',
      message: `YAML does not allow the control character U+${code}. Remove it, or write it as an escape in double quotes.`,
      ...spanOf(unprintable),
    };
  }
  const separator = TEXT_AFTER_SEPARATOR.exec(text);
  if (separator) {
    const message =
      'kubectl takes a line that starts with --- for a separator. Only a space and a comment may follow the three dashes.';
    return { kind: 'syntax', message, ...spanOf(separator) };
  }
  const directive = text.includes('%') ? DIRECTIVE.exec(text) : null;
  const message =
    'kubectl cuts a file at each --- before it reads it, so it cannot take a % directive. Remove this line.';
  return directive ? { kind: 'syntax', message, ...spanOf(directive) } : undefined;
}

/** kubectl takes `\'` in double quotes, and a comment right after a closing quote or bracket. */
export function isTolerated({ message }: YAMLError): boolean {
  return message.startsWith('Comments must be separated') || message === "Invalid escape sequence \\'";
}

/** A double-quoted scalar's text with only standard escapes. */
export function withStandardEscapes(written: string): string {
  return written.replace(/\\[^]/g, (escape) => (escape === "\\'" ? "'" : escape));
}
