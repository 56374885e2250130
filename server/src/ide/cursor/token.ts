// The word being typed and the punctuation around it, read without a parse.
import { CST, Lexer } from 'yaml';
import type { Span } from '../../syntax/nodes';
import { FILLER, maskPlaceholders } from '../../syntax/templates';
import { lineEndAt, lineStartAt } from '../../text/strings';
import { blankInvalidLines } from './repair';

/** Its span takes in its quotes and the part behind the cursor. */
export interface Token extends Span {
  /** The part before the cursor, without a quote. */
  readonly typed: string;
  readonly quote: '' | '"' | "'";
  /** `start`: nothing comes before it on its line or, within brackets, in its entry. */
  readonly follows: 'colon' | 'dash' | 'start';
  /** It touches its colon or dash, so it needs a space first. */
  readonly cramped: boolean;
  readonly hasColon: boolean;
  /** The brackets that are open here, outermost first. */
  readonly brackets: readonly Bracket[];
  /** Where the entry before it ends, if that lacks its comma. */
  readonly missingComma?: number;
  /** Another entry follows with no comma between. */
  readonly needsComma: boolean;
}

interface Bracket {
  readonly at: number;
  readonly closer: '}' | ']';
}

interface Lexeme extends Span {
  readonly type: string;
}

interface Scan {
  readonly last?: Lexeme;
  readonly previous?: Lexeme;
  readonly brackets: Bracket[];
}

/** The last two lexemes that mean something, and the brackets left open. */
function scan(text: string): Scan {
  const brackets: Bracket[] = [];
  let last: Lexeme | undefined;
  let previous: Lexeme | undefined;
  let end = 0;
  let scalarFollows = false;
  for (const source of new Lexer().lex(text)) {
    const plain = last?.type === 'block-scalar-header' ? 'block-text' : 'plain';
    const type: string = scalarFollows ? plain : (CST.tokenType(source) ?? 'unknown');
    scalarFollows = type === 'scalar';
    if (type === 'flow-error-end') brackets.length = 0;
    if (type === 'scalar' || type === 'doc-mode' || type === 'flow-error-end') continue;
    const start = end;
    end += source.length;
    if (type === 'flow-map-start' || type === 'flow-seq-start')
      brackets.push({ at: start, closer: source === '{' ? '}' : ']' });
    if (type === 'flow-map-end' || type === 'flow-seq-end') brackets.pop();
    const isFiller = ['space', 'newline', 'comment', 'anchor', 'tag'].includes(type) && end < text.length;
    if (isFiller) continue;
    previous = last;
    last = { type, start, end };
  }
  return { last, previous, brackets };
}

/** A quote that was left open further up would swallow the line. */
function scanLine(above: string, line: string): Scan {
  const found = scan(above + line);
  return found.last?.type.endsWith('quoted-scalar') && found.last.start < above.length
    ? scan(blankInvalidLines(above) + line)
    : found;
}

function isInAction(text: string, offset: number): boolean {
  const opening = text.lastIndexOf('{{', offset - 1);
  if (opening < 0 || opening >= offset) return false;
  const closing = text.indexOf('}}', opening);
  const reopening = text.indexOf('{{', opening + 2);
  const isClosed = closing >= 0 && (reopening < 0 || closing < reopening);
  return isClosed ? offset < closing + 2 : opening >= lineStartAt(text, offset);
}

/** How much of `rest`, the line behind the cursor, belongs to the token. */
function tailLength(rest: string, quote: string, inFlow: boolean): number {
  const closing = quote ? rest.indexOf(quote) : -1;
  if (closing >= 0 && /^\s*(?:$|[:,\]}#])/.test(rest.slice(closing + 1))) return closing + 1;
  const end = rest.search(inFlow ? /^#|[\s,\]}]|:(?!\w)/ : /^#|\s|:(?!\S)/);
  return end < 0 ? rest.length : end;
}

const QUOTES = new Map<string, Token['quote']>([
  ['plain', ''],
  ['single-quoted-scalar', "'"],
  ['double-quoted-scalar', '"'],
]);

const FOLLOWS = new Map<string, Token['follows']>([
  ['map-value-ind', 'colon'],
  ['seq-item-ind', 'dash'],
  ['flow-map-start', 'start'],
  ['flow-seq-start', 'start'],
  ['comma', 'start'],
]);

/** Undefined where no key or value can go: in a comment, block text, an alias or a template action. */
export function tokenAt(original: string, offset: number): Token | undefined {
  if (isInAction(original, offset)) return undefined;
  const text = /\{\{|\$/.test(original) ? maskPlaceholders(original).text : original;
  const lineStart = lineStartAt(text, offset);
  const before = text.slice(lineStart, offset);
  const touches = before.endsWith(':') || (before.trimStart() === '-' && !/\S/.test(text.charAt(offset)));
  // A letter at the cursor makes the lexer say what a word there would be.
  const { last, previous, brackets } = scanLine(text.slice(0, lineStart), before + (touches ? ' x' : 'x'));
  const quote = QUOTES.get(last?.type ?? '');
  if (!last || quote === undefined) return undefined;
  const runsOn = last.start < lineStart;
  if (runsOn && quote) return undefined;
  const firstOnLine = offset - before.trimStart().length;
  const start = runsOn ? firstOnLine : Math.min(last.start, offset);
  const inFlow = brackets.length > 0;
  const startsLine = start === firstOnLine;
  const follows = runsOn ? undefined : FOLLOWS.get(previous?.type ?? '');
  if (!follows && !startsLine) return undefined;

  const rest = text.slice(offset, lineEndAt(text, offset));
  const end = offset + tailLength(rest, quote, inFlow);
  const behind = rest.slice(end - offset).trimStart();
  const hasColon = behind.startsWith(':');
  if (text.slice(start, end).includes(FILLER) || (!inFlow && !hasColon && behind !== '' && !behind.startsWith('#')))
    return undefined;
  const previousEnd = runsOn ? text.slice(0, lineStart).trimEnd().length : previous?.end;
  return {
    start,
    end,
    typed: text.slice(start + quote.length, offset),
    quote,
    follows: startsLine && !inFlow ? 'start' : (follows ?? 'start'),
    cramped: last.start > offset,
    hasColon,
    brackets,
    missingComma: inFlow && !follows ? previousEnd : undefined,
    needsComma: inFlow && !hasColon && continuesWithEntry(text, end, brackets[0]?.at ?? 0),
  };
}

function continuesWithEntry(text: string, from: number, opening: number): boolean {
  const next = /^(?![ \t]*#)[ \t]*(\S)/gm;
  next.lastIndex = lineEndAt(text, from);
  const sameLine = text.slice(from, next.lastIndex).trimStart();
  if (sameLine !== '' && !sameLine.startsWith('#')) return !/^[,\]}]/.test(sameLine);
  const [indented, first] = next.exec(text) ?? [];
  if (!indented || !first || ',]}'.includes(first)) return false;
  // A line no deeper than the one with the bracket is outside it: the bracket is just not closed yet.
  const outer = text.slice(lineStartAt(text, opening), opening);
  return outer.trim() === '' || indented.length - 1 > outer.search(/[^\s-]/);
}
