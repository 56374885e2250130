import type { Position, Range } from 'vscode-languageserver-types';
import { differenceOf, lastAtOrBefore, type Difference } from './difference';
import { someWindow } from './windows';
import { finish, type Work } from './work';

const LONE_RETURN = /\r[^\n]/;

/** Editors and kubectl also end a line at a lone carriage return. Offsets stay as they are. */
export function* withLineFeeds(text: string): Work<string> {
  const hasLoneReturn =
    text.includes('\r') && (text.endsWith('\r') || (yield* someWindow(text, (window) => LONE_RETURN.test(window))));
  return hasLoneReturn ? text.replace(/\r(?!\n)/g, '\n') : text;
}

function startsIn(text: string, offset: number): Int32Array {
  const starts: number[] = [];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(offset + at + 1);
  return new Int32Array(starts);
}

function joined(parts: readonly Int32Array[]): Int32Array {
  const all = new Int32Array(parts.reduce((sum, { length }) => sum + length, 0));
  parts.reduce((at, part) => (all.set(part, at), at + part.length), 0);
  return all;
}

/** A text in one piece, with no lone carriage return. */
interface Base {
  readonly text: string;
  readonly starts: Int32Array;
  /** False only if no line ends in CRLF, which saves a look at the text for each position. */
  readonly hasReturn: boolean;
}

/** The stretch of a base that edits have replaced. */
interface Replaced extends Difference {
  readonly text: string;
  readonly hasReturn: boolean;
  /** The lines that start in `text`, between the first `kept` of the base and those from `moved` on. */
  readonly starts: Int32Array;
  readonly kept: number;
  readonly moved: number;
}

/** Edits that lie further apart than this make a new base. */
const MAX_REPLACED_LENGTH = 32 * 1024;

/**
 * A text that converts between offsets and zero-based positions. A byte order mark takes no column.
 * An edit shares the rest of the text with the version before, so typing does not copy a long file.
 */
export class Lines {
  private constructor(
    /** As written. After an edit, the first search in it makes a copy; `slice` does not. */
    readonly text: string,
    private readonly base: Base,
    readonly hasLoneReturn = false,
    private readonly replaced?: Replaced,
  ) {}

  static of(text: string): Lines {
    return finish(Lines.finding(text));
  }

  static *finding(written: string): Work<Lines> {
    const text = yield* withLineFeeds(written);
    const parts: Int32Array[] = [Int32Array.of(text.startsWith('\uFEFF') ? 1 : 0)];
    yield* someWindow(text, (window, offset) => void parts.push(startsIn(window, offset)));
    return new Lines(written, { text, starts: joined(parts), hasReturn: text.includes('\r') }, text !== written);
  }

  private get growth(): number {
    return this.text.length - this.base.text.length;
  }

  private get hasReturn(): boolean {
    return this.base.hasReturn || this.replaced?.hasReturn === true;
  }

  /** With `text` in place of what stands between two offsets. */
  edited(start: number, end: number, text: string): Lines {
    const around = this.slice(Math.max(0, start - 1), start) + text + (this.slice(end, end + 1) || ' ');
    if (start === 0 || this.hasLoneReturn || LONE_RETURN.test(around))
      return Lines.of(this.text.slice(0, start) + text + this.text.slice(end));
    const { base, replaced } = this;
    const from = Math.min(start, replaced?.start ?? start);
    const to = Math.max(end, replaced?.newEnd ?? end);
    if (replaced && to - from > MAX_REPLACED_LENGTH) return this.inOnePiece(replaced).edited(start, end, text);
    const written = this.slice(from, start) + text + this.slice(end, to);
    const oldEnd = to - this.growth;
    return new Lines(base.text.slice(0, from) + written + base.text.slice(oldEnd), base, false, {
      start: from,
      oldEnd,
      newEnd: from + written.length,
      text: written,
      hasReturn: written.includes('\r'),
      starts: startsIn(written, from),
      kept: lastAtOrBefore(base.starts, from) + 1,
      moved: lastAtOrBefore(base.starts, oldEnd) + 1,
    });
  }

  private inOnePiece({ starts, kept, moved }: Replaced): Lines {
    const { text, base, growth, hasReturn } = this;
    const later = base.starts.subarray(moved).map((start) => start + growth);
    return new Lines(text, { text, starts: joined([base.starts.subarray(0, kept), starts, later]), hasReturn });
  }

  /** Where this text differs from `earlier`, which is quick if it was made from that one by edits. */
  differenceFrom(earlier: Lines): Difference {
    const { replaced } = this;
    if (!replaced || earlier.base !== this.base) return differenceOf(earlier.text, this.text);
    const from = Math.min(replaced.start, earlier.replaced?.start ?? Infinity);
    const to = Math.max(replaced.oldEnd, earlier.replaced?.oldEnd ?? 0);
    const { start, oldEnd, newEnd } = differenceOf(
      earlier.slice(from, to + earlier.growth),
      this.slice(from, to + this.growth),
    );
    return { start: from + start, oldEnd: from + oldEnd, newEnd: from + newEnd };
  }

  /** A lone carriage return comes out as a line feed. */
  slice(from: number, to: number): string {
    const { base, replaced, growth } = this;
    if (!replaced || to <= replaced.start) return base.text.slice(from, to);
    const { start, newEnd, text } = replaced;
    return (
      base.text.slice(from, start) +
      text.slice(Math.max(0, from - start), to - start) +
      (to > newEnd ? base.text.slice(Math.max(from, newEnd) - growth, to - growth) : '')
    );
  }

  private lineAt(offset: number): number {
    const { base, replaced } = this;
    if (!replaced || offset <= replaced.start) return Math.max(0, lastAtOrBefore(base.starts, offset));
    const { newEnd, starts, kept, moved } = replaced;
    if (offset <= newEnd) return kept + lastAtOrBefore(starts, offset);
    return lastAtOrBefore(base.starts, offset - this.growth) - moved + kept + starts.length;
  }

  /** Undefined past the last line. */
  private startIfAny(line: number): number | undefined {
    const { base, replaced } = this;
    if (!replaced || line < replaced.kept) return base.starts[line];
    const { starts, kept, moved } = replaced;
    if (line < kept + starts.length) return starts[line - kept];
    const start = base.starts[line - kept - starts.length + moved];
    return start === undefined ? undefined : start + this.growth;
  }

  startOf(line: number): number {
    return this.startIfAny(line) ?? this.text.length;
  }

  private endOf(line: number): number {
    const next = this.startIfAny(line + 1);
    if (next === undefined) return this.text.length;
    return next - (this.hasReturn && next > 1 && this.slice(next - 2, next - 1) === '\r' ? 2 : 1);
  }

  positionAt(offset: number): Position {
    const line = this.lineAt(offset);
    return { line, character: Math.max(0, Math.min(offset, this.endOf(line)) - this.startOf(line)) };
  }

  offsetAt({ line, character }: Position): number {
    return Math.min(this.startOf(line) + character, this.endOf(line));
  }

  rangeAt(start: number, end: number): Range {
    return { start: this.positionAt(start), end: this.positionAt(end) };
  }

  /** Without its line break. */
  textOf(line: number): string {
    return this.slice(this.startOf(line), this.endOf(line));
  }
}
