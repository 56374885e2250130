// How a file is laid out, so that what is inserted looks like the rest of it.
import { lineEndOf } from '../../model/edits';
import { dialectOf } from '../../syntax/dialect';
import type { FileView } from '../../workspace/view';
import type { CursorChunk } from '../cursor/chunk';

export interface TextLayout {
  readonly lineEnd: string;
  /** Columns from a key to the keys below it. */
  readonly step: number;
  /** Columns from a key to the dashes below it. Zero in kubectl's output. */
  readonly dashStep: number;
  readonly json: boolean;
}

const SAMPLE_LENGTH = 16 * 1024;
/** Matches `spec:` together with the start of the line below it, such as `  a` or `  -`. */
const OPENS_BLOCK = /^([ -]{0,200})[\w./"'-]{1,200}:[ \t]*\r?\n( *)(-|[\w"'])/gm;

export function layoutOf(file: FileView, piece: CursorChunk): TextLayout {
  const fileStart = file.sourceFile.text.slice(0, SAMPLE_LENGTH);
  const steps = [piece.text.slice(0, SAMPLE_LENGTH), fileStart].flatMap((text) =>
    Array.from(text.matchAll(OPENS_BLOCK), ([, outer = '', inner = '', first]) => ({
      step: inner.length - outer.length,
      dash: first === '-',
    })),
  );
  const step = steps.find((found) => !found.dash && found.step > 0)?.step ?? 2;
  return {
    lineEnd: lineEndOf(fileStart),
    step,
    dashStep: steps.find((found) => found.dash && found.step >= 0)?.step ?? step,
    json: dialectOf(piece.text, file.uri) === 'json',
  };
}
