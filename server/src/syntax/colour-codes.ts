import ansiRegex from 'ansi-regex';
import { lastAtOrBefore } from '../text/difference';

/** A text without the colour codes of a terminal, and the way between its offsets and the written ones. */
export class Uncoloured {
  readonly text: string;
  /** Where the text goes on after each code. */
  private readonly plainOffsets: number[] = [];
  private readonly writtenOffsets: number[] = [];

  constructor(written: string, hasCodes = written.includes('\x1b')) {
    let removed = 0;
    const remove = (code: string, at: number): string => {
      this.plainOffsets.push(at - removed);
      this.writtenOffsets.push(at + code.length);
      removed += code.length;
      return '';
    };
    this.text = hasCodes ? written.replace(ansiRegex(), remove) : written;
  }

  get firstCode(): number | undefined {
    return this.plainOffsets[0];
  }

  toWritten(offset: number): number {
    const last = lastAtOrBefore(this.plainOffsets, offset);
    return last < 0 ? offset : offset + (this.writtenOffsets[last] ?? 0) - (this.plainOffsets[last] ?? 0);
  }

  fromWritten(offset: number): number {
    const next = lastAtOrBefore(this.writtenOffsets, offset) + 1;
    const removed = next === 0 ? 0 : (this.writtenOffsets[next - 1] ?? 0) - (this.plainOffsets[next - 1] ?? 0);
    return Math.min(offset - removed, this.plainOffsets[next] ?? Infinity);
  }
}
