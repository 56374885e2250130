// A file's findings, placed in its text, with the user's suppressions and severities applied.
import type { Location, Range } from 'vscode-languageserver-types';
import type { PathProblems } from '../derive/named-paths';
import type { KubeObject } from '../model/objects';
import type { Severity } from '../model/settings';
import { outsideRepository } from '../rules/builds/paths';
import type { Route } from '../rules/routes/route';
import { PROBLEM_RULES } from '../rules/reading';
import type { Rule } from '../rules/rule';
import { LIMITS } from '../text/limits';
import type { FileView } from '../workspace/view';
import { findingsIn, type FileFinding, type ReadObserver } from './file-findings';
import type { PlacedFix } from './fixes/placing';
import { readSuppressions } from './suppression';

export interface Diagnostic {
  readonly code: string;
  readonly severity: Severity;
  /** Zero-based, in UTF-16 code units. */
  readonly range: Range;
  /** As written in the file. */
  readonly path: string;
  readonly message: string;
  /** What it is about, as applied: several where builds share the line, and none for a fault of the text. */
  readonly objects: readonly KubeObject[];
  readonly related: readonly { readonly location: Location; readonly message: string }[];
  /** For an edit, the safe way to make the same change. */
  readonly route?: Route;
  /** For an edit: the objects that it concerns, and whether it can lose their data, which no lasting comment may hide. */
  readonly edit?: { readonly names: readonly string[]; readonly isLoss: boolean };
  /** Each is tried before it is offered, so ask only for the safe ones where that will do. */
  readonly fixes: (only?: 'safe') => PlacedFix[];
}

function placeRelated(
  { workspace }: FileView,
  { finding: { related = [], anchor }, objects: [subject] }: FileFinding,
): Diagnostic['related'] {
  const anchored =
    subject && anchor ? [{ location: workspace.locate(subject, anchor), message: 'The alias stands for this.' }] : [];
  const others = related.map(({ object, at, message }) => ({ location: workspace.locate(object, at.span), message }));
  return [...anchored, ...others].flatMap(({ location, message }) => (location ? { location, message } : []));
}

export const limitExceeded = (message: string): Diagnostic => ofWholeFile(PROBLEM_RULES.limit, message);

/** For a symbolic link. */
export const leadsOutside = (message: string): Diagnostic => ofWholeFile(outsideRepository, message);

function ofWholeFile({ code, severity }: Rule, message: string): Diagnostic {
  const start = { line: 0, character: 0 };
  return { code, severity, message, range: { start, end: start }, path: '', objects: [], related: [], fixes: () => [] };
}

export function diagnose(file: FileView, observer?: ReadObserver, pathProblems?: PathProblems): Diagnostic[] {
  const { sourceFile, severities } = file;
  if (sourceFile.tooLarge) {
    return [
      limitExceeded(
        `This file is larger than ${LIMITS.fileSize / 2 ** 20} MiB, which is Kubestow's limit, so it is not checked.`,
      ),
    ];
  }
  const isSilenced = readSuppressions(sourceFile);
  const diagnostics: Diagnostic[] = [];
  for (const found of findingsIn(file, observer, pathProblems)) {
    const { finding, range, objects, fixes } = found;
    const { code, silenceable = true } = finding.rule;
    const severity = (silenceable ? severities[code] : undefined) ?? finding.severity;
    if (severity === 'off' || (silenceable && isSilenced(code, range.start.line))) continue;
    if (diagnostics.length === LIMITS.findingsPerFile) {
      diagnostics.push(
        limitExceeded(
          `This file has more than ${LIMITS.findingsPerFile} findings, which is Kubestow's limit, so the rest are not shown.`,
        ),
      );
      break;
    }
    const path = finding.span.origin?.path ?? finding.path;
    diagnostics.push({
      code,
      severity,
      range,
      path,
      objects,
      fixes,
      message: finding.message,
      related: placeRelated(file, found),
    });
  }
  return diagnostics.sort(
    ({ range: { start: a } }, { range: { start: b } }) => a.line - b.line || a.character - b.character,
  );
}
