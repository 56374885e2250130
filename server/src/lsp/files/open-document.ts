import type { Position, TextDocumentContentChangeEvent } from 'vscode-languageserver';
import { Lines } from '../../service';

/** The protocol library's own document would copy all of its text at each keystroke. */
export class OpenDocument {
  lines: Lines;

  constructor(
    /** As the client spells it. */
    readonly uri: string,
    readonly languageId: string,
    public version: number,
    text: string,
  ) {
    this.lines = Lines.of(text);
  }

  /** A client that sends a byte order mark counts it as a column. */
  private offsetAt({ line, character }: Position): number {
    if (line < 0) return 0;
    const mark = line === 0 ? this.lines.startOf(0) : 0;
    return this.lines.offsetAt({ line, character: Math.max(0, character) - mark });
  }

  update(changes: readonly TextDocumentContentChangeEvent[], version: number): this {
    for (const change of changes) {
      const ends = 'range' in change && change.range ? [change.range.start, change.range.end] : undefined;
      const offsets = ends?.map((position) => this.offsetAt(position));
      this.lines = offsets
        ? this.lines.edited(Math.min(...offsets), Math.max(...offsets), change.text)
        : Lines.of(change.text);
    }
    this.version = version;
    return this;
  }
}
