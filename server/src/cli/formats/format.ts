import { isAbsolute, relative, sep } from 'node:path';
import type { Range } from 'vscode-languageserver-types';
import { pathOfUri } from '../../node/disk';
import type { Diagnostic, Severity } from '../../service';
import { CLUSTER_URI } from '../../project/cluster';
import { CLUSTER_NAME } from '../cluster';
import { STANDARD_INPUT_NAME } from '../inputs';

export interface FileReport {
  readonly name: string;
  readonly diagnostics: readonly Diagnostic[];
  /** The text of a zero-based line. */
  readonly lineAt: (line: number) => string;
}

export interface Totals extends Record<Severity, number> {
  files: number;
  objects: number;
  /** Files that `--fix` rewrote. */
  fixed: number;
}

/** Prints one run of `kubestow check`. `file` is called only for files with findings. */
export interface Format {
  readonly file: (report: FileReport) => void;
  readonly end: (totals: Totals) => void;
}

/** Counts from 1. The end is the column after the last character. */
export function placeOf({ start, end }: Range): { line: number; column: number; endLine: number; endColumn: number } {
  return { line: start.line + 1, column: start.character + 1, endLine: end.line + 1, endColumn: end.character + 1 };
}

/** With forward slashes, as code hosts want it. Undefined for a path outside the working directory. */
export function projectPath(path: string): string | undefined {
  const inner = relative('.', path);
  const steps = inner.split(sep);
  return steps[0] === '..' || isAbsolute(inner) ? undefined : steps.join('/');
}

/** What to call a file that the user did not name. */
export function displayPathOf(uri: string): string {
  if (uri === CLUSTER_URI) return CLUSTER_NAME;
  if (!uri.startsWith('file:')) return uri.startsWith('pipe:') ? uri.slice('pipe:'.length) : STANDARD_INPUT_NAME;
  return projectPath(pathOfUri(uri)) ?? pathOfUri(uri);
}
