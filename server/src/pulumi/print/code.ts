// Nested code -> indented lines. The printers say what nests in what; this lays it out.
import { widthOf } from '../../text/strings';
import type { Comments, ProgramResource } from '../model';

export type Code = string | Block;

export interface Block {
  readonly open: string;
  readonly items: readonly CodeItem[];
  readonly close: string;
  /** Where commas go. Default: after every item. */
  readonly commas?: 'between' | 'none';
  /** May stand on one line if that fits, with this just inside its brackets. */
  readonly flat?: '' | ' ';
  /** `close` follows the last item on its line. */
  readonly hug?: boolean;
  /** The opening brace, on a line of its own below `open`. */
  readonly brace?: string;
}

export interface CodeItem {
  readonly label?: string;
  readonly code: Code;
  readonly tail?: string;
  readonly comments?: Comments;
  /** The code moves to a line of its own if the label's is too long. */
  readonly mayWrap?: boolean;
}

export interface Line {
  readonly depth: number;
  text: string;
  comment?: string;
}

export interface CodeStyle {
  readonly indent: string;
  readonly width: number;
  readonly commentMark: string;
  /** Between code and a comment beside it. Default: one space. */
  readonly commentGap?: string;
  /** Defuses what the language would act on inside a comment. */
  readonly defuse?: (comment: string) => string;
  /** Adjusts the items of one block, given the line of each that takes only one. */
  readonly align?: (items: readonly CodeItem[], lines: readonly (Line | undefined)[]) => void;
}

function flatten(code: Code): string | undefined {
  if (typeof code === 'string') return code;
  const brace = code.brace === undefined ? '' : `${code.open && ' '}${code.brace}`;
  if (code.items.length === 0) return code.open + brace + code.close;
  if (code.flat === undefined) return undefined;
  const parts: string[] = [];
  for (const { label = '', code: inner, tail = '', comments } of code.items) {
    const text = comments ? undefined : flatten(inner);
    if (text === undefined) return undefined;
    parts.push(label + text + tail);
  }
  return code.open + brace + code.flat + parts.join(', ') + code.flat + code.close;
}

export class Writer {
  private readonly lines: Line[] = [];
  private depth = 0;

  constructor(private readonly style: CodeStyle) {}

  line(...texts: readonly string[]): void {
    for (const text of texts) this.lines.push({ depth: this.depth, text });
  }

  /** One empty line, unless nothing has been written at this depth yet. */
  gap(): void {
    const last = this.lines.at(-1);
    if (last && last.text !== '' && last.depth >= this.depth) this.line('');
  }

  indented(write: () => void): void {
    this.depth++;
    write();
    this.depth--;
  }

  /** Indented, with `lead` in place of the first line's indentation. */
  hanging(lead: string, write: () => void): void {
    const index = this.lines.length;
    this.indented(write);
    const first = this.lines[index];
    if (first) this.lines[index] = { ...first, depth: this.depth, text: lead + first.text };
  }

  comments(texts: readonly string[]): void {
    for (const text of texts) this.line(this.comment(text));
  }

  /** A paragraph of comments. */
  remark(texts: readonly string[]): void {
    if (texts.length === 0) return;
    this.gap();
    this.comments(texts);
  }

  /** The paragraph that declares a resource, amid its comments. */
  declaration({ commentsAbove, commentsBelow }: ProgramResource, write: () => void): void {
    this.gap();
    this.comments(commentsAbove);
    write();
    this.comments(commentsBelow);
  }

  /** `slack` is taken off the width of the line that is tried. */
  fits(text: string, slack = 0): boolean {
    return (
      text.length <= this.style.width * 4 &&
      this.depth * this.style.indent.length + widthOf(text) + slack <= this.style.width
    );
  }

  /** Returns the item's line if it takes only one. */
  item(item: CodeItem, end = ''): Line | undefined {
    const { label = '', code, comments } = item;
    const tail = (item.tail ?? '') + end;
    const flat = flatten(code);
    const isOneLine =
      flat !== undefined && (typeof code === 'string' || code.items.length === 0 || this.fits(label + flat + tail));
    const head = isOneLine ? label + flat + tail : label + (code as Block).open;
    const beside = comments?.beside === undefined ? undefined : this.comment(comments.beside);
    // Beside an opening bracket or past the margin, a formatter would move the comment or break the line.
    const staysBeside = isOneLine && beside !== undefined && this.fits(head + beside, 2);
    this.comments(comments?.above ?? []);
    if (beside !== undefined && !staysBeside) this.line(beside);

    if (item.mayWrap && !this.fits(head)) {
      this.line(label.trimEnd());
      this.indented(() => this.item({ code, tail }));
      return undefined;
    }
    if (!isOneLine) return this.block(head, code as Block, tail);
    const line = { depth: this.depth, text: head, comment: staysBeside ? beside : undefined };
    this.lines.push(line);
    return line;
  }

  private block(head: string, { items, close, commas, hug, brace }: Block, tail: string): undefined {
    if (head !== '') this.line(head.trimEnd());
    if (brace !== undefined) this.line(brace);
    this.indented(() => {
      const commaAfter = (index: number): boolean =>
        commas !== 'none' && (commas !== 'between' || index < items.length - 1);
      const lines = items.map((item, index) => this.item(item, commaAfter(index) ? ',' : ''));
      this.style.align?.(items, lines);
    });
    const last = this.lines.at(-1);
    if (hug && last) last.text += close + tail;
    else this.line(close + tail);
    return undefined;
  }

  private comment(text: string): string {
    // Some languages end a line at U+0085 or U+2028, and others refuse a byte order mark.
    const visible = text.replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\uFEFF]/gu, ' ');
    return `${this.style.commentMark} ${this.style.defuse?.(visible) ?? visible}`.trimEnd();
  }

  toString(): string {
    const { indent, commentGap = ' ' } = this.style;
    return this.lines
      .map(
        ({ depth, text, comment }) => `${text && indent.repeat(depth)}${text}${comment ? commentGap + comment : ''}\n`,
      )
      .join('');
  }
}

/** Paragraphs of a file, leaving out the empty ones. */
export const paragraphs = (...texts: readonly string[]): string =>
  texts
    .filter((text) => text !== '')
    .map((text) => (text.endsWith('\n') ? text : `${text}\n`))
    .join('\n');

export const plain = (code: Code): CodeItem => ({ code });
