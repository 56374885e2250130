import type { Position, Range } from 'vscode-languageserver-types';

/** Editors and kubectl also end a line at a lone carriage return. Offsets stay as they are. */
export const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r(?!\n)/g, '\n') : text);

/** Converts between offsets and zero-based positions. A byte order mark takes no column. */
export class Lines {
  private readonly starts: number[];
  private readonly text: string;

  constructor(written: string) {
    const text = (this.text = withLineFeeds(written));
    this.starts = [text.startsWith('\uFEFF') ? 1 : 0];
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) this.starts.push(at + 1);
  }

  positionAt(offset: number): Position {
    let [line, last] = [0, this.starts.length - 1];
    while (line < last) {
      const middle = (line + last + 1) >> 1;
      if (this.startOf(middle) <= offset) line = middle;
      else last = middle - 1;
    }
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
