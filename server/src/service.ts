// The one door to the engine. Nothing behind it does I/O or knows a connection.
import type { TextEdit } from 'vscode-languageserver-types';
import { NEWEST_RELEASE, type Release } from './catalog/releases';
import { driverHelp } from './drivers';
import type { Contribution } from './editing/contribution';
import { applyEdits, type Edit } from './manifest/edits';
import { Manifest } from './manifest/manifest';
import { Diagnoser, type Diagnostic, type Severities } from './rules/diagnoser';
import { statusHelp } from './status';
import { referenceHelp } from './workspace';
import type { FileView } from './workspace/view';
import { Workspace } from './workspace/workspace';

export * from './catalog/releases';
export * from './config';
export * from './editing';
export * from './map';
export * from './pulumi';
export * from './status';
export * from './workspace';
export { LIMITS } from './manifest/limits';
export { widthOf } from './manifest/text';
export { RULES, RULES_BY_GROUP } from './rules/registry';
export { suppressionFixes } from './rules/suppression';
export type { Diagnostic, PlacedFix, Severities } from './rules/diagnoser';
export type { Rule, Severity } from './rules/rule';
export type { FileView };

/** What other features add to completion and hover. */
export const CONTRIBUTIONS: readonly Contribution[] = [statusHelp, driverHelp, referenceHelp];

// One fix can uncover another, as a migrated apiVersion does an old field.
const FIX_ROUNDS = 10;

export class Service {
  /** Front ends put every file's text here. */
  readonly workspace = new Workspace();
  private readonly diagnoser = new Diagnoser(this.workspace);

  /** A file that was never set is empty. */
  view(uri: string, release: Release = NEWEST_RELEASE): FileView {
    const { workspace } = this;
    return { uri, release, workspace, manifest: workspace.manifest(uri) ?? new Manifest(''), neighbours: workspace.neighboursOf(uri) };
  }

  diagnose(file: FileView, severities?: Severities): Diagnostic[] {
    return this.diagnoser.diagnose(file, severities);
  }

  /** The file's text with every safe fix applied. The workspace keeps the text that it had. */
  fixAll(file: FileView, severities?: Severities): string {
    const original = file.manifest.text;
    let text = original;
    try {
      for (let round = 0; round < FIX_ROUNDS; round++) {
        const current = this.view(file.uri, file.release);
        const edits = safeEdits(current, this.diagnose(current, severities));
        if (edits.length === 0) break;
        text = applyEdits(text, edits);
        this.workspace.set(file.uri, text);
      }
      return text;
    } finally {
      if (text !== original) this.workspace.set(file.uri, original);
    }
  }
}

/** Fixes that touch the stretch of an earlier one wait for the next round. */
function safeEdits({ manifest: { lines } }: FileView, diagnostics: readonly Diagnostic[]): Edit[] {
  const toEdit = ({ range, newText }: TextEdit): Edit => ({ start: lines.offsetAt(range.start), end: lines.offsetAt(range.end), text: newText });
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
