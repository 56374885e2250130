// Where kubectl's YAML reader is stricter or laxer than the standard that our parser follows, token by token.
import { lineEndAt, lineStartAt } from '../text/strings';
import { tabProblem } from './dialect';
import type { Problem, Span } from './nodes';

const SCALAR_FOLLOWS = '\x1f';
/** Matches any escape, such as `\/`, and half of a surrogate pair whole, such as `\ud83d`. */
const ESCAPE = /\\(?:u[dD][89a-fA-F][0-9a-fA-F]{2}|[^])/g;
const IS_BLANK = /^[ \t]+$/;

/** One level of brackets. */
interface Flow {
  /** Where the current entry starts, until its colon is seen. */
  keyStart: number | undefined;
  isInValue: boolean;
}

export class TokenWatcher {
  /** The first mistake that kubectl refuses and the parser accepts. */
  problem: Problem | undefined;
  /** How many tokens have been seen. */
  count = 0;
  readonly comments: Span[] = [];
  /** Offsets of the marks that are plain text to kubectl, as in `[-]` and `{a:}`. */
  readonly plainMarks: number[] = [];

  private readonly flows: Flow[] = [];
  private isScalarNext = false;
  private blockHeader: string | undefined;
  /** The last token that is neither blank nor a line break. */
  private last = '';
  private isAfterPlain = false;
  private lineContentStart: number | undefined;
  /** The column of the key or dash that the current value belongs to. */
  private indent = -1;
  /** The line last asked about is kept, since a long one may hold any number of dashes. */
  private line: Span = { start: 0, end: -1 };

  /** `written` has the line breaks that the parsed text may lack. */
  constructor(private readonly written: string) {}

  see(token: string, start: number): void {
    this.count++;
    if (token === SCALAR_FOLLOWS) this.isScalarNext = true;
    else if (this.isScalarNext) this.seeScalar(token, start);
    else if (IS_BLANK.test(token)) this.seeBlanks(token, start);
    else if (token.endsWith('\n') && token.length <= 2) this.lineContentStart = undefined;
    else if (token >= ' ') this.seeMark(token, start);
  }

  private refuse(start: number, length: number, message: string, fix?: Problem['fix']): void {
    this.problem ??= { kind: 'syntax', message, start, end: start + length, fix };
  }

  private refuseTab(start: number): void {
    this.problem ??= tabProblem({ start, end: start + 1 });
  }

  private columnOf(offset: number): number {
    if (offset < this.line.start || offset > this.line.end)
      this.line = { start: lineStartAt(this.written, offset), end: lineEndAt(this.written, offset) };
    return offset - this.line.start;
  }

  private seeContent(token: string, start: number): void {
    const flow = this.flows.at(-1);
    if (flow && !flow.isInValue) flow.keyStart ??= start;
    if (!flow) this.lineContentStart ??= start;
    this.last = token;
  }

  private seeScalar(token: string, start: number): void {
    const header = this.blockHeader;
    this.isScalarNext = false;
    this.blockHeader = undefined;
    this.isAfterPlain = header === undefined;
    if (header !== undefined) {
      const tab = /\d/.test(header) ? null : /^[ \r\n]*\t/.exec(token);
      if (tab) this.refuseTab(start + tab[0].length - 1);
      return;
    }
    this.seeContent(token, start);
    const written = this.written.slice(start, start + token.length);
    for (const { 0: blanks, index } of written.includes('\t') ? written.matchAll(/\n *\t/g) : [])
      if (blanks.length - 2 <= this.indent) this.refuseTab(start + index + blanks.length - 1);
    if (this.flows.length === 0) return;
    const fix = {
      title: 'Put the value in quotes',
      edits: [{ start, end: start + token.length, text: JSON.stringify(written) }],
    };
    const mark = /^:|(?<=.)\?/s.exec(token)?.[0];
    if (mark)
      this.refuse(
        start,
        token.length,
        `Inside brackets, kubectl takes "${mark}" for punctuation. Put this value in quotes.`,
        fix,
      );
    else if (written !== token && /\s#.*\n/.test(written))
      this.refuse(start, token.length, 'A comment ends this value, so a comma is missing before the next line.');
  }

  private seeBlanks(token: string, start: number): void {
    const tab = token.indexOf('\t');
    if (tab < 0) return;
    const before = this.written.slice(Math.max(0, start + tab - 200), start + tab);
    const column = /(?:^|\n)( *)$/.exec(before)?.[1]?.length;
    if (this.isTabRefused(column)) this.refuseTab(start + tab);
  }

  /**
   * kubectl skips a tab only inside brackets, after a value, or where a plain value could go on.
   * `column` is undefined for a tab that is not part of a line's indentation.
   */
  private isTabRefused(column: number | undefined): boolean {
    const isInBrackets = this.flows.length > 0;
    if (column === undefined) return !isInBrackets && (this.last === '-' || this.last === '?') && !this.isAfterPlain;
    return this.isAfterPlain ? column <= this.indent : !isInBrackets;
  }

  private seeMark(token: string, start: number): void {
    const first = token.charAt(0);
    const wasPlain = this.isAfterPlain;
    this.isAfterPlain = false;
    if (first === '#') {
      this.comments.push({ start, end: start + token.trimEnd().length });
      return;
    }
    const flow = this.flows.at(-1);
    const isBeforeEnd = /[,\]}]/.test(this.written.charAt(start + 1));
    if (
      flow &&
      isBeforeEnd &&
      (token === '-' || (token === ':' && wasPlain && /\S/.test(this.written.charAt(start - 1))))
    )
      this.plainMarks.push(start);
    if (token === ':') this.seeColon(start);
    else if (flow && token === ',') Object.assign(flow, { keyStart: undefined, isInValue: false });
    else if (flow && token === '?') flow.isInValue = true;
    else if (!flow && (token === '-' || token === '?')) this.indent = this.columnOf(start);
    else if (first === ']' || first === '}') this.flows.pop();
    else this.seeContent(token, start);
    this.last = token;
    if (first === '[' || first === '{') this.flows.push({ keyStart: undefined, isInValue: false });
    else if (first === '|' || first === '>') this.blockHeader = token;
    else if (first === '"' && token.includes('\\')) this.seeEscapes(token, start);
    else if ((first === '&' || first === '*') && !/^.[\w-]+(?:$|[:?].)/.test(token))
      this.refuse(start, token.length, 'kubectl allows only letters, digits, "-" and "_" in the name of an anchor.');
  }

  private seeColon(start: number): void {
    const flow = this.flows.at(-1);
    if (!flow) {
      this.indent = this.columnOf(this.lineContentStart ?? start);
      return;
    }
    const { keyStart = start, isInValue } = flow;
    if (!isInValue && this.written.slice(keyStart, start).includes('\n'))
      this.refuse(start, 1, 'kubectl needs a key and its colon on one line. Is a comma missing above?');
    flow.isInValue = true;
  }

  private seeEscapes(token: string, start: number): void {
    for (const { 0: escape, index } of token.matchAll(ESCAPE)) {
      if (escape === '\\/' || escape.length > 2)
        this.refuse(
          start + index,
          escape.length,
          `kubectl does not take the escape ${escape} in YAML. Write the character itself.`,
        );
    }
  }
}
