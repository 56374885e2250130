// Puts one finding, on the line that is indented wrongly, in the place of those that follow from it.
import { updateAt } from '../../catalog/kinds';
import { NEWEST_RELEASE } from '../../catalog/releases';
import { Chunk } from '../../model/chunk';
import { applyEdits } from '../../model/edits';
import { stepsTo } from '../../model/field-steps';
import type { KubeObject } from '../../model/objects';
import { fieldAtOffset, type FieldAtOffset } from '../../model/source-file';
import { unknownField } from '../../rules/apiserver/stray-keys';
import { kindsWithField } from '../../rules/apiserver/stray-meanings';
import type { FindingInput, Fix, Rule, Severity } from '../../rules/rule';
import type { Problem, Span } from '../../syntax/nodes';
import { parse } from '../../syntax/parse';
import { lineStartAt } from '../../text/strings';
import { repairOf } from './repair';

interface Symptom extends Pick<FindingInput, 'message' | 'fixes'> {
  readonly rule: Rule;
  readonly severity: Severity;
  readonly span: Span;
  readonly path: string;
}

function indentedSeparator({ text }: Chunk): Problem | undefined {
  const match = /^( +)---[ \t]*\r?$/m.exec(text);
  if (!match) return undefined;
  const start = match.index + (match[1]?.length ?? 0);
  const end = start + '---'.length;
  if (parse(text.slice(0, match.index)).broken || parse(text.slice(end)).broken) return undefined;
  const fix = { title: 'Move it to the start of the line', edits: [{ start: match.index, end: start, text: '' }] };
  return { kind: 'syntax', message: '--- separates documents only at the start of a line.', start, end, fix };
}

/** The problem of a document that does not parse, with a fix only if the document parses after it. */
export function withSyntaxRepair(chunk: Chunk, problem: Problem): Problem {
  if (!chunk.broken || problem.kind !== 'syntax' || chunk.context.remark) return problem;
  const separator = indentedSeparator(chunk);
  if (separator) return separator;
  const { fix } = problem;
  if (fix && !new Chunk(applyEdits(chunk.text, fix.edits), chunk.context).broken) return problem;
  const repair = repairOf(chunk, problem.start);
  if (!repair) return { ...problem, fix: undefined };
  return { kind: 'syntax', ...repair.span, message: repair.message, fix: repair.fix };
}

/** Helm creates an object without its unknown keys, so the key that the fix brings into force may be an update. */
function updateWarning({ object, field }: FieldAtOffset): string | undefined {
  return updateAt(object.kind, stepsTo(field), NEWEST_RELEASE) === 'never'
    ? `refused if this is deployed: ${field.path} is immutable`
    : undefined;
}

/** The rule for unknown keys knows misspellings too, so where it is sure of a fix, that fix stands. */
function fixesForStray(own: readonly Fix[], reindent: Fix, mayBeDeployed: boolean): readonly Fix[] {
  if (!own.some(({ preferred, edits }) => preferred && edits)) return [reindent, ...own];
  return mayBeDeployed ? own : own.map((fix) => ({ ...fix, acceptedAsUpdate: true }));
}

const isError = ({ severity }: Symptom): boolean => severity === 'error';
const identityOf = ({ rule, path }: Symptom): string => `${rule.code} ${path}`;

/**
 * A shifted line may still parse, and then puts itself, or the lines below it, into another map.
 * `check` gives all findings of an object, also those that another finding explains.
 */
export function withShapeRepair<F extends Symptom>(
  object: KubeObject,
  findings: readonly F[],
  check: (object: KubeObject) => readonly F[],
): readonly (F | Symptom)[] {
  const { chunk } = object;
  if (!(chunk instanceof Chunk) || object.declaredBy) return findings;
  const errors = findings.filter((finding) => isError(finding) && (finding.span.origin?.chunk ?? chunk) === chunk);
  const last = errors.at(-1);
  const repair = last && repairOf(chunk, last.span.start);
  const repaired = repair?.repaired.objects[object.build ? 0 : chunk.objects.indexOf(object)];
  if (!repair || repaired?.kind !== object.kind) return findings;

  const field = fieldAtOffset(chunk, repair.span.start)?.field;
  const moved = fieldAtOffset(repair.repaired, repair.repairedStart);
  // A faulty field that is moved among labels or parameters is hidden, not mended.
  if (field?.shape && field.parent?.shape?.kind === 'object' && moved?.field.parent?.shape?.kind === 'map')
    return findings;
  const before = check(object).filter(isError);
  const known = new Set(before.map(identityOf));
  const remaining = new Set(check(repaired).filter(isError).map(identityOf));
  if ([...remaining].some((identity) => !known.has(identity))) return findings;

  const isCured = (error: Symptom): boolean => !remaining.has(identityOf(error));
  const cured = new Set(errors.filter(isCured));
  const [first] = cured;
  if (!first) return findings;
  const others = findings.filter((finding) => !cured.has(finding));
  const mayBeDeployed = before.filter(isCured).every(({ rule }) => rule === unknownField);
  const warning = mayBeDeployed && moved ? updateWarning(moved) : undefined;
  const reindent: Fix = { ...repair.fix, warning, preferred: true, isReindent: true };
  const stray = [...cured].find(({ rule }) => rule === unknownField);

  const isOnLine = lineStartAt(chunk.text, first.span.start) === lineStartAt(chunk.text, repair.span.start);
  if (cured.size === 1 && stray && isOnLine) {
    // Any key fits among labels or parameters, but one that another kind has was hardly meant for there.
    const isOtherKinds = field !== undefined && kindsWithField(object, field).length > 0;
    if (mayBeDeployed && isOtherKinds) return findings;
    return [{ ...stray, fixes: () => fixesForStray(stray.fixes?.() ?? [], reindent, mayBeDeployed) }, ...others];
  }
  const cause: Symptom = {
    rule: (stray ?? first).rule,
    severity: 'error',
    span: { ...repair.span, origin: first.span.origin },
    path: field?.path ?? first.path,
    message: repair.message,
    fixes: () => [reindent],
  };
  return [cause, ...others];
}
