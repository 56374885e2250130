// VS Code shows every extension's results, so this keeps out what Red Hat's YAML extension already shows.
import type { Position, Range } from 'vscode-languageserver';
import type { RedHatState } from '../../protocol';
import type { Diagnostic, FileView } from '../../service';

const SYNTAX_CODES = ['yaml-syntax', 'tab-indentation'];
const MODELINE = /^#[ \t]*yaml-language-server[ \t]*:[ \t]*\$schema=(\S+)/m;
const EXCLUDED = /^#[ \t]*vscode-kubernetes-tools:[ \t]*exclude/m;

// What it says of valid YAML, under the same source as its syntax errors.
const ABOUT_STYLE = /^Unused anchor|^Wrong ordering of key|^Flow style \w+ is forbidden|^Unresolved tag/;

/** Comments above a file's first `---` belong to the document below it. */
function documentAround(text: string, offset: number): string {
  const first = /^(?:[ \t]*(?:#.*)?\r?\n)*(?:---)?/.exec(text)?.[0].length ?? 0;
  const start = text.lastIndexOf('\n---', offset - 1);
  const end = text.indexOf('\n---', Math.max(offset, first));
  return text.slice(start < first ? 0 : start, end < 0 ? undefined : end);
}

/** Whether it completes and documents the fields of the document at `position`. */
export function coversFields({ sourceFile }: FileView, position: Position, state: RedHatState | undefined): boolean {
  if (!state) return false;
  const { text, lines } = sourceFile;
  const modeline = MODELINE.test(sourceFile.text)
    ? MODELINE.exec(documentAround(text, lines.offsetAt(position)))?.[1]
    : undefined;
  return modeline === undefined ? state.hasSchema && !EXCLUDED.test(sourceFile.text) : modeline !== 'none';
}

const isBefore = (a: Position, b: Position): boolean =>
  a.line < b.line || (a.line === b.line && a.character < b.character);

export function overlap(a: Range, b: Range): boolean {
  return !isBefore(a.end, b.start) && !isBefore(b.end, a.start);
}

/** Drops a finding only where the other extension reports the same fault in the same place. */
export function withoutRepeats(
  { sourceFile }: FileView,
  ours: readonly Diagnostic[],
  state: RedHatState | undefined,
): readonly Diagnostic[] {
  if (!state || state.diagnostics.length === 0) return ours;
  const documentOf = ({ start }: Range): number | undefined => {
    const chunk = sourceFile.chunkAt(sourceFile.lines.offsetAt(start));
    return chunk && sourceFile.toFileOffset(chunk, 0);
  };
  // The two underline different places for a missing key, and for broken syntax.
  const faults = new Set<string>();
  const valueFaults = new Map<number, Range[]>();
  for (const { source, range, message } of state.diagnostics) {
    if (ABOUT_STYLE.test(message)) continue;
    const missing = /^Missing property "(.+)"/.exec(message)?.[1];
    if (missing !== undefined) faults.add(`${documentOf(range)} missing ${missing}`);
    else if (/must be unique|duplicate key/i.test(message)) faults.add(`duplicate ${range.start.line}`);
    else if (source === 'YAML') faults.add(`${documentOf(range)} syntax`);
    else valueFaults.set(range.start.line, [...(valueFaults.get(range.start.line) ?? []), range]);
  }
  const isRepeat = ({ code, range, path, severity }: Diagnostic): boolean => {
    if (SYNTAX_CODES.includes(code)) return faults.has(`${documentOf(range)} syntax`);
    if (code === 'duplicate-key') return faults.has(`duplicate ${range.start.line}`);
    if (code === 'missing-field') return faults.has(`${documentOf(range)} missing ${path.split('.').at(-1)}`);
    const isAboutForm = severity === 'error' || code === 'unrecognised-value';
    return isAboutForm && (valueFaults.get(range.start.line) ?? []).some((theirs) => overlap(theirs, range));
  };
  return ours.filter((diagnostic) => !isRepeat(diagnostic));
}
