// Comments that silence rules: `# kubestow: disable-line`, `disable-next-line` and `disable-file`, each with codes or none for all.
import type { TextEdit } from 'vscode-languageserver-types';
import { directivesIn } from '../model/directives';
import { lineEndOf } from '../model/edits';
import { isSignedBySops } from '../model/sops';
import type { SourceFile } from '../model/source-file';

const WHOLE_FILE = -1;

const isBlankOrComment = (line: string): boolean => /^\s*(?:#|$)/.test(line);

/** A test for whether a comment silences `code` on a zero-based line. */
export function readSuppressions(sourceFile: SourceFile): (code: string, line: number) => boolean {
  const { text, lines } = sourceFile;
  const silenced = new Set<string>();
  let nextCode = -1;
  for (const { line: at, directive } of directivesIn(text)) {
    if (directive.type !== 'disable') continue;
    const { scope, codes } = directive;
    let line = scope === 'file' ? WHOLE_FILE : at;
    if (scope === 'next-line') {
      nextCode = Math.max(nextCode, line + 1);
      while (lines.startOf(nextCode) < text.length && isBlankOrComment(lines.textOf(nextCode))) nextCode++;
      line = nextCode;
    }
    for (const code of codes.length > 0 ? codes : ['*']) silenced.add(`${line} ${code}`);
  }
  return (code, line) =>
    [line, WHOLE_FILE].some((where) => silenced.has(`${where} ${code}`) || silenced.has(`${where} *`));
}

/** The comments that would silence `code` on a line, and in the file. JSON has no comments, so it gets none. */
export function suppressionFixes(
  sourceFile: SourceFile,
  code: string,
  line: number,
): { title: string; edits: TextEdit[] }[] {
  if (sourceFile.dialect === 'json' || isSignedBySops(sourceFile)) return [];
  const { lines } = sourceFile;
  const commentAbove = (at: number, scope: string): TextEdit[] => {
    const indent = /^ */.exec(lines.textOf(at))?.[0] ?? '';
    const lineEnd = lineEndOf(lines.text.slice(lines.startOf(Math.max(0, at - 1)), lines.startOf(at + 1)));
    const start = { line: at, character: 0 };
    return [{ range: { start, end: start }, newText: `${indent}# kubestow: disable-${scope} ${code}${lineEnd}` }];
  };
  return [
    { title: `Silence ${code} on this line`, edits: commentAbove(line, 'next-line') },
    { title: `Silence ${code} in this file`, edits: commentAbove(0, 'file') },
  ];
}
