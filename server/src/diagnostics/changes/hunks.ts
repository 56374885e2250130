// The lines in which two versions of a file differ.
import { diffArrays } from 'diff';
import type { SourceFile } from '../../model/source-file';
import { cached } from '../../text/cached';

/** Zero-based lines; the ends are excluded. */
export interface Hunk {
  readonly oldStart: number;
  readonly oldEnd: number;
  readonly newStart: number;
  readonly newEnd: number;
  readonly oldLines: readonly string[];
}

/** Past this many edited lines, a file counts as rewritten. */
const MAX_EDITED_LINES = 2000;

export const linesOf = cached(({ text }: SourceFile): readonly string[] => text.replace(/\r?\n$/, '').split(/\r?\n/));

const known = new WeakMap<SourceFile, { readonly old: SourceFile; readonly hunks: readonly Hunk[] }>();

export function hunksBetween(old: SourceFile, now: SourceFile): readonly Hunk[] {
  const last = known.get(now);
  if (last?.old === old) return last.hunks;
  const was = linesOf(old);
  const is = linesOf(now);
  const parts = diffArrays([...was], [...is], { maxEditLength: MAX_EDITED_LINES }) ?? [
    { removed: true, added: false, count: was.length },
    { removed: false, added: true, count: is.length },
  ];
  const hunks: Hunk[] = [];
  let oldLine = 0;
  let newLine = 0;
  for (const { added, removed, count } of parts) {
    const last = hunks.at(-1);
    const joins = last?.oldEnd === oldLine && last.newEnd === newLine;
    const [oldStart, newStart] = joins ? [last.oldStart, last.newStart] : [oldLine, newLine];
    oldLine += added ? 0 : count;
    newLine += removed ? 0 : count;
    if (!added && !removed) continue;
    if (joins) hunks.pop();
    hunks.push({ oldStart, newStart, oldEnd: oldLine, newEnd: newLine, oldLines: was.slice(oldStart, oldLine) });
  }
  known.set(now, { old, hunks });
  return hunks;
}

/** Where a line of the old version is now, or what stands in its place. */
export function lineNow(hunks: readonly Hunk[], oldLine: number): number {
  const hunk = hunks.findLast(({ oldStart }) => oldStart <= oldLine);
  if (!hunk) return oldLine;
  return oldLine < hunk.oldEnd ? hunk.newStart : hunk.newEnd + oldLine - hunk.oldEnd;
}
