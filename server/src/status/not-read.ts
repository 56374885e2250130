// The comments with which a dump of `--cluster` says which kinds it lacks, so that a saved copy still says so.
import type { SourceFile } from '../model/source-file';

export interface KindNotRead {
  /** As kubectl names it, such as `nodes`. */
  readonly resource: string;
  readonly reason: 'forbidden' | 'not installed';
}

export const notReadComment = ({ resource, reason }: KindNotRead): string => `# Not read: ${resource} (${reason})`;

export function kindsNotRead({ text, lines }: SourceFile): (KindNotRead & { readonly line: number })[] {
  return [...text.matchAll(/^# Not read: ([\w.]+) \((forbidden|not installed)\)/gm)].map(
    ({ 1: resource = '', 2: reason, index }) => ({
      resource,
      reason: reason === 'forbidden' ? reason : 'not installed',
      line: lines.positionAt(index).line + 1,
    }),
  );
}
