// A file's findings, placed in its text, with the user's suppressions and severities applied.
import type { Location, Range, TextEdit } from 'vscode-languageserver-types';
import type { Release } from '../catalog/releases';
import { inOrder } from '../manifest/edits';
import { LIMITS } from '../manifest/limits';
import type { KubeObject } from '../manifest/objects';
import type { Unit } from '../manifest/unit';
import type { FileView } from '../workspace/view';
import type { Workspace } from '../workspace/workspace';
import { checkObject, checkRelations, checkText, withoutEchoes, type Finding } from './findings';
import { addsErrors } from './fix-trial';
import { internalError, PROBLEM_RULES } from './reading';
import type { Severity } from './rule';
import { readSuppressions } from './suppression';

export interface PlacedFix {
  readonly title: string;
  readonly edits: TextEdit[];
  /** The one right answer, so "fix all" applies it. */
  readonly safe: boolean;
}

export interface Diagnostic {
  readonly code: string;
  readonly severity: Severity;
  /** Zero-based, in UTF-16 code units. */
  readonly range: Range;
  readonly path: string;
  readonly message: string;
  readonly related: readonly { readonly location: Location; readonly message: string }[];
  /** Valid until the file changes. Each is tried before it is offered, so ask only for the safe ones where that will do. */
  readonly fixes: (only?: 'safe') => PlacedFix[];
}

/** The user's choice, by rule code. */
export type Severities = Readonly<Record<string, Severity | 'off' | undefined>>;

function placeFixes({ manifest, release }: FileView, unit: Unit, finding: Finding, only?: 'safe'): PlacedFix[] {
  const wanted = (finding.fixes?.() ?? []).filter(({ safe }) => safe || !only);
  return wanted.flatMap(({ title, edits, safe = false }) =>
    edits && !addsErrors(unit, edits, release) ? { title, safe, edits: inOrder(edits).map((edit) => ({ range: manifest.rangeOf(unit, edit), newText: edit.text })) } : [],
  );
}

function placeRelated({ workspace, manifest, uri }: FileView, unit: Unit, { related = [], anchor }: Finding): Diagnostic['related'] {
  const placed = related.flatMap(({ object, at, message }) => {
    const otherUri = workspace.uriOf(object);
    const range = otherUri === undefined ? undefined : workspace.manifest(otherUri)?.rangeOf(object.unit, at.span);
    return otherUri !== undefined && range ? { location: { uri: otherUri, range }, message } : [];
  });
  return anchor ? [{ location: { uri, range: manifest.rangeOf(unit, anchor) }, message: 'The alias stands for this.' }, ...placed] : placed;
}

function limitExceeded(message: string): Diagnostic {
  const start = { line: 0, character: 0 };
  const { code, severity } = PROBLEM_RULES.limit;
  return { code, severity, message, range: { start, end: start }, path: '', related: [], fixes: () => [] };
}

type ObjectFindings = (uri: string, object: KubeObject) => readonly Finding[];

/** Keeps each object's findings for as long as the object, and the neighbours that it looked at, stay the same. */
export class Diagnoser {
  private readonly byRelease = new Map<Release, ObjectFindings>();

  constructor(private readonly workspace: Workspace) {}

  private findingsIn(release: Release): ObjectFindings {
    const known = this.byRelease.get(release);
    if (known) return known;
    const own = new WeakMap<KubeObject, readonly Finding[]>();
    const findings = this.workspace.memoize((object, neighbours) => {
      const local = own.get(object) ?? checkObject(object, release);
      own.set(object, local);
      return withoutEchoes(local, checkRelations(object, release, neighbours));
    });
    this.byRelease.set(release, findings);
    return findings;
  }

  diagnose(file: FileView, severities: Severities = {}): Diagnostic[] {
    const { manifest, uri } = file;
    if (manifest.tooLarge) {
      return [limitExceeded(`This file is larger than ${LIMITS.fileSize / 2 ** 20} MiB, which is Kubestow's limit, so it is not checked.`)];
    }
    const findingsOf = this.findingsIn(file.release);
    const isSilenced = readSuppressions(manifest);
    const diagnostics: Diagnostic[] = [];
    const place = (unit: Unit, findings: readonly Finding[]): void => {
      for (const finding of findings) {
        const { code } = finding.rule;
        const range = manifest.rangeOf(unit, finding.span);
        const severity = severities[code] ?? finding.severity;
        if (finding.rule !== internalError && isSilenced(code, range.start.line)) continue;
        if (severity === 'off' || diagnostics.length > LIMITS.findingsPerFile) continue;
        const related = placeRelated(file, unit, finding);
        diagnostics.push({ code, severity, range, related, path: finding.path, message: finding.message, fixes: (only) => placeFixes(file, unit, finding, only) });
      }
    };

    for (const unit of manifest.units) {
      place(unit, checkText(unit));
      for (const object of unit.objects) place(unit, findingsOf(uri, object));
      if (diagnostics.length > LIMITS.findingsPerFile) {
        diagnostics[LIMITS.findingsPerFile] = limitExceeded(`This file has more than ${LIMITS.findingsPerFile} findings, which is Kubestow's limit, so the rest are not shown.`);
        break;
      }
    }
    return diagnostics.sort(({ range: { start: a } }, { range: { start: b } }) => a.line - b.line || a.character - b.character);
  }
}
