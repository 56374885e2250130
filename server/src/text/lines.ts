import type { Position, Range } from 'vscode-languageserver-types';
import { lastAtOrBefore, type Difference } from './difference';

/** Editors and kubectl also end a line at a lone carriage return. Offsets stay as they are. */
export const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r(?!\n)/g, '\n') : text);

function startsIn(text: string, from: number, to: number): number[] {
  const starts: number[] = [];
  for (let at = text.indexOf('\n', from); at >= 0 && at < to; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

/** Converts between offsets and zero-based positions. A byte order mark takes no column. */
export class Lines {
  private readonly starts: Int32Array;
  private readonly text: string;

  /** With `starts`, `written` has no lone carriage return. */
  constructor(written: string, starts?: Int32Array) {
    this.text = starts ? written : withLineFeeds(written);
    this.starts =
      starts ?? Int32Array.from([written.startsWith('\uFEFF') ? 1 : 0].concat(startsIn(this.text, 0, written.length)));
  }

  /** The lines of `text`, which differs from this one's past its first character, and has no lone carriage return. */
  after(text: string, { start, oldEnd, newEnd }: Difference): Lines {
    const [kept, moved] = [lastAtOrBefore(this.starts, start) + 1, lastAtOrBefore(this.starts, oldEnd) + 1];
    const added = startsIn(text, start, newEnd);
    const starts = new Int32Array(kept + added.length + this.starts.length - moved);
    starts.set(this.starts.subarray(0, kept));
    starts.set(added, kept);
    starts.set(this.starts.subarray(moved), kept + added.length);
    for (let line = kept + added.length; line < starts.length; line++)
      starts[line] = (starts[line] as number) + newEnd - oldEnd;
    return new Lines(text, starts);
  }

  positionAt(offset: number): Position {
    const line = Math.max(0, lastAtOrBefore(this.starts, offset));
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
    return this.text.slice(this.startOf(line), this.endOf(line));
  }

  startOf(line: number): number {
    return this.starts[line] ?? this.text.length;
  }

  private endOf(line: number): number {
    const next = this.starts[line + 1];
    return next === undefined ? this.text.length : next - (this.text[next - 2] === '\r' ? 2 : 1);
  }
}
