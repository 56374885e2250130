import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Position, Range } from 'vscode-languageserver-types';

/** Editors and kubectl also end a line at a lone carriage return. Offsets stay as they are. */
export const withLineFeeds = (text: string): string => (text.includes('\r') ? text.replace(/\r(?!\n)/g, '\n') : text);

/** A text that converts between offsets and zero-based positions. A byte order mark takes no column. */
export class Lines {
  private readonly markLength: number;
  private readonly document: TextDocument;

  constructor(readonly text: string) {
    this.markLength = text.startsWith('\uFEFF') ? 1 : 0;
    this.document = TextDocument.create('', '', 0, text.slice(this.markLength));
  }

  positionAt(offset: number): Position {
    return this.document.positionAt(offset - this.markLength);
  }

  offsetAt(position: Position): number {
    return this.document.offsetAt(position) + this.markLength;
  }

  rangeAt(start: number, end: number): Range {
    return { start: this.positionAt(start), end: this.positionAt(end) };
  }

  startOf(line: number): number {
    return this.offsetAt({ line, character: 0 });
  }

  /** The line comes without its line break. */
  textOf(line: number): string {
    return this.text.slice(this.startOf(line), this.offsetAt({ line, character: Infinity }));
  }
}
