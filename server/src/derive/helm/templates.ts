// Finds places in the templates of a chart that is in the project. It searches their text, and interprets nothing.
import type { Chunk } from '../../model/chunk';
import type { SourceFile } from '../../model/source-file';
import type { Span } from '../../syntax/nodes';
import type { ProjectFiles } from '../project-files';
import { uriAt } from '../kustomize/folders';
import type { ChartFolder } from './exchange';

/** `source` is a template's name as Helm prints it. */
export function templateFile(
  files: ProjectFiles,
  folders: readonly ChartFolder[],
  source: string,
): SourceFile | undefined {
  const folder = folders.find((one) => source.startsWith(`${one.source}/templates/`));
  return folder && files.get(uriAt(folder.uri, source.slice(folder.source.length + 1)));
}

const spanIn = (chunk: Chunk, start: number, end: number): Span => ({
  start,
  end,
  origin: { chunk, path: '', editable: false },
});

/** Where a template starts to print a kind: at its `kind` line, or else at its first line. */
export function placeOfKind(file: SourceFile, kind: string): Span | undefined {
  // A line such as `kind: StatefulSet`.
  const line = new RegExp(`^kind: *["']?${kind.replace(/\W/g, '')}\\b`, 'm');
  for (const chunk of file.allChunks) {
    const found = line.exec(chunk.text);
    if (found) return spanIn(chunk, found.index, found.index + found[0].length);
  }
  return placeOfLine(file, 1);
}

/** The first place after `parent` where a template writes a key. */
export function placeOfKey(parent: Span, key: string, isTopLevel: boolean): Span | undefined {
  const { origin } = parent;
  if (!origin) return undefined;
  const { text } = origin.chunk;
  const from = isTopLevel ? 0 : parent.end;
  for (let at = text.indexOf(`${key}:`, from); at >= 0; at = text.indexOf(`${key}:`, at + 1)) {
    const before = text.slice(text.lastIndexOf('\n', at) + 1, at);
    if (isTopLevel ? before === '' : /^[ -]+$|[{,] *$/.test(before)) return { start: at, end: at + key.length, origin };
  }
  return undefined;
}

/** A value's own text, with its quotes, where a template writes it out on the line of its key or in the list below. */
export function placeOfValue({ end, origin }: Span, value: string): Span | undefined {
  const text = origin?.chunk.text.slice(end) ?? '';
  // The rest of the line, and the lines below that start with a dash.
  const written = /^.*(?:\r?\n *- .*)*/.exec(text)?.[0] ?? '';
  for (const spelling of value === '' ? [] : [`"${value}"`, `'${value}'`, value]) {
    const at = written.indexOf(spelling);
    if (at >= 0) return { start: end + at, end: end + at + spelling.length, origin };
  }
  return undefined;
}

/** The text of a line, which counts from 1. */
export function placeOfLine(file: SourceFile, line: number): Span | undefined {
  const text = file.lines.textOf(line - 1);
  const start = file.lines.offsetAt({ line: line - 1, character: text.length - text.trimStart().length });
  const chunk = file.allChunks.findLast((one) => file.toFileOffset(one, 0) <= start);
  if (!chunk) return undefined;
  const from = Math.min(file.fromFileOffset(chunk, start), chunk.text.length);
  return spanIn(chunk, from, Math.min(from + text.trim().length, chunk.text.length));
}
