// Comments that silence rules: `# kubestow: disable-line`, `disable-next-line` and `disable-file`, each with codes or none for all.
import type { TextEdit } from 'vscode-languageserver-types';
import { lineEndOf } from '../model/edits';
import type { SourceFile } from '../model/source-file';

const DIRECTIVE = /(?<=^|\s)#[ \t]*kubestow:[ \t]*disable-(line|next-line|file)(?![\w-])(.*)/gm;
const MARK = /kubestow:/;
const WHOLE_FILE = -1;

const isBlankOrComment = (line: string): boolean => /^\s*(?:#|$)/.test(line);

/** A test for whether a comment silences `code` on a zero-based line. */
export function readSuppressions(sourceFile: SourceFile): (code: string, line: number) => boolean {
  if (!MARK.test(sourceFile.text)) return () => false;
  const { text, lines } = sourceFile;
  const directives = sourceFile
    .linesWith(MARK.source)
    .flatMap((at) => Array.from(lines.textOf(at).matchAll(DIRECTIVE), ([, scope, rest = '']) => ({ at, scope, rest })));
  const silenced = new Set<string>();
  let nextCode = -1;
  for (const { at, scope, rest } of directives) {
    let line = scope === 'file' ? WHOLE_FILE : at;
    if (scope === 'next-line') {
      nextCode = Math.max(nextCode, line + 1);
      while (lines.startOf(nextCode) < text.length && isBlankOrComment(lines.textOf(nextCode))) nextCode++;
      line = nextCode;
    }
    // What follows `--` is the author's reason.
    const codes = rest.split('--', 1)[0]?.match(/[\w-]+/g) ?? ['*'];
    for (const code of codes) silenced.add(`${line} ${code}`);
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
  if (sourceFile.dialect === 'json') return [];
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
