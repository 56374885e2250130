// The columns that gofmt makes of the values and comments in a composite literal.
import type { CodeItem, Line } from './code';

interface Row {
  readonly label: string;
  readonly line: Line;
}

// gofmt always aligns keys up to this many bytes; longer ones, only with keys of about their size.
const SMALL = 40;
const RATIO = 2.5;

const bytes = (text: string): number => new TextEncoder().encode(text).length;
const runes = (text: string): number => [...text].length;
const widest = (texts: readonly string[]): number => texts.reduce((most, text) => Math.max(most, runes(text)), 0);

/** Runs of one-line items that nothing parts. */
function sections(items: readonly CodeItem[], lines: readonly (Line | undefined)[]): Row[][] {
  const found: Row[][] = [];
  let previous = 0;
  let logSum = 0;
  let count = 0;
  for (const [index, { label = '', comments }] of items.entries()) {
    const line = lines[index];
    const size = line ? bytes(label === '' ? line.text.slice(0, -','.length) : label.slice(0, -': '.length)) : 0;
    const ratio = size / Math.exp(logSum / count);
    const isAlike = previous > 0 && ((previous <= SMALL && size <= SMALL) || (ratio * RATIO > 1 && ratio < RATIO));
    const followsComment = comments !== undefined && (comments.above.length > 0 || line?.comment === undefined);
    previous = size;
    if (!line) continue;
    if (!isAlike || followsComment) {
      found.push([]);
      logSum = 0;
      count = 0;
    }
    found.at(-1)?.push({ label, line });
    logSum += Math.log(size);
    count++;
  }
  return found;
}

export function alignAsGofmt(items: readonly CodeItem[], lines: readonly (Line | undefined)[]): void {
  for (const rows of sections(items, lines)) {
    const column = widest(rows.map(({ label }) => label));
    const commented: Line[][] = [[]];
    for (const { label, line } of rows) {
      line.text = label + ' '.repeat(column - runes(label)) + line.text.slice(label.length);
      if (line.comment === undefined) commented.push([]);
      else commented.at(-1)?.push(line);
    }
    for (const run of commented) {
      const width = widest(run.map(({ text }) => text));
      for (const line of run) line.text += ' '.repeat(width - runes(line.text));
    }
  }
}
