import type { TextEdit } from 'vscode-languageserver-types';
import { applyEdits, type Edit } from '../model/edits';
import type { FileView } from '../workspace/view';
import { diagnose, type Diagnostic } from './diagnoser';
import { withText } from './file-view';

// One fix can uncover another, as a migrated apiVersion does an old field.
const MAX_ROUNDS = 10;

/** The file's text with every safe fix applied. */
export function fixAll(file: FileView): string {
  let current = file;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const edits = safeEdits(current, diagnose(current));
    if (edits.length === 0) break;
    current = withText(current, applyEdits(current.sourceFile.text, edits));
  }
  return current.sourceFile.text;
}

/** Fixes that touch the stretch of an earlier one wait for the next round. */
function safeEdits({ sourceFile: { lines } }: FileView, diagnostics: readonly Diagnostic[]): Edit[] {
  const toEdit = ({ range, newText }: TextEdit): Edit => ({
    start: lines.offsetAt(range.start),
    end: lines.offsetAt(range.end),
    text: newText,
  });
  const taken: Edit[] = [];
  let reached = -1;
  for (const diagnostic of diagnostics) {
    const edits = diagnostic.fixes('safe')[0]?.edits.map(toEdit) ?? [];
    if (edits.length === 0 || edits.some((edit) => edit.start <= reached)) continue;
    taken.push(...edits);
    reached = Math.max(...edits.map((edit) => edit.end));
  }
  return taken;
}
