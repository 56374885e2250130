// Runs the checks on objects. Nothing here knows where in its file a chunk stands.
import { hasDoubt } from '../model/certainty';
import type { ClusterSettings } from '../model/settings';
import type { Span } from '../syntax/nodes';
import { releaseGuardsIn } from '../syntax/branches';
import { isDerived, type KubeObject } from '../model/objects';
import { fieldAtOffset } from '../model/source-file';
import { textProblemsIn } from '../model/unread';
import { Chunk } from '../model/chunk';
import type { ObjectLookup } from '../workspace/object-lookup';
import { internalError, PROBLEM_RULES } from '../rules/reading';
import { cached } from '../text/cached';
import { withShapeRepair, withSyntaxRepair } from './indentation/findings';
import { RULE_GROUPS } from './registry';
import { missingField } from '../rules/apiserver/codes';
import type { Check, Context, RelationCheck, FindingInput, Rule, Severity } from '../rules/rule';

export interface Finding extends Pick<
  FindingInput,
  'message' | 'fixes' | 'related' | 'explainsMissingPath' | 'dependsOnRelease'
> {
  readonly rule: Rule;
  readonly severity: Severity;
  readonly span: Span;
  readonly path: string;
  /** Where the value is written, if `span` is only an alias of it. */
  readonly anchor?: Span;
  /** The id of the team's policy that reports it. Two policies may find fault with one value. */
  readonly policy?: string;
}

const CHECKS = RULE_GROUPS.flatMap((group) => group.checks);
const RELATION_CHECKS = RULE_GROUPS.flatMap((group) => group.relationChecks ?? []);
const NONE: readonly Finding[] = [];

function spanOf({ at, on = 'value' }: FindingInput): Span {
  if (on === 'value') return at.span;
  return on === 'key' ? at.keySpan : { origin: at.span.origin, ...on };
}

function toFinding(rule: Rule, input: FindingInput): Finding {
  const { at, on, message, severity = rule.severity, fixes, related, explainsMissingPath } = input;
  const { dependsOnRelease = rule.dependsOnRelease } = input;
  const span = spanOf(input);
  const written = on === 'key' ? at.entry : at.node;
  const anchor = span === at.alias ? written : undefined;
  return {
    rule,
    severity,
    message,
    fixes,
    related,
    explainsMissingPath,
    dependsOnRelease,
    span,
    anchor,
    path: at.path,
  };
}

const checksByKind = cached((checks: readonly Check<never>[]) => {
  const kinds = new Set(checks.flatMap((check) => check.kinds ?? []));
  const ofKind = (kind: string): Check<never>[] => checks.filter((check) => check.kinds?.includes(kind) ?? true);
  return new Map([...kinds, ''].map((kind) => [kind, ofKind(kind)]));
});

const checksOf = <T extends Check<never>>(checks: readonly T[], kind: string): readonly T[] =>
  (checksByKind(checks).get(kind) ?? checksByKind(checks).get('')) as T[];

function runChecks<C extends Context>(
  checks: readonly Check<C>[],
  object: KubeObject,
  contextWith: (report: Context['report'], earlier: readonly Finding[]) => C,
): readonly Finding[] {
  const findings: Finding[] = [];
  const context = contextWith((rule, report) => findings.push(toFinding(rule, report)), findings);
  const isOtherKind = object.role === 'foreign' && object.kind !== 'Event' && !object.declaredBy;
  for (const check of checksOf(checks, object.kind)) {
    if (check.kinds ? isOtherKind : !object.root.shape) continue;
    try {
      check.run(object, context);
    } catch (error) {
      const message = `Kubestow's check for ${check.rules[0]?.code ?? 'this object'} crashed, so this object is not fully checked: ${String(error)}`;
      context.report(internalError, { at: object.root, message });
    }
  }
  return findings.length > 0 ? findings : NONE;
}

/** One mistake, one finding: an error leaves no room for a second finding on the same value. */
export function dedupeByPath(earlier: readonly Finding[], later: readonly Finding[]): readonly Finding[] {
  if (later.length === 0) return earlier;
  const kept = [...earlier];
  const refused = new Set(earlier.filter(({ severity }) => severity === 'error').map(({ path }) => path));
  const accounted = [
    ...new Set([...earlier, ...later].flatMap(({ explainsMissingPath }) => explainsMissingPath ?? [])),
  ];
  const isAccounted = (path: string): boolean =>
    accounted.some((other) => path.startsWith(other) || other.startsWith(path));
  for (const finding of later) {
    if (finding.rule !== internalError && refused.has(finding.path)) continue;
    if (finding.rule === missingField && isAccounted(finding.path)) continue;
    if (finding.severity === 'error') refused.add(finding.path);
    kept.push(finding);
  }
  return kept;
}

const asWarning = (finding: Finding): Finding =>
  finding.severity === 'error' && finding.rule !== internalError ? { ...finding, severity: 'warning' } : finding;

/** The server cannot refuse what kubectl does not send, and what is recognised only by its shape may be something else. */
const softened = (object: KubeObject, findings: readonly Finding[]): readonly Finding[] =>
  hasDoubt(object, 'not-sent', 'guess') ? findings.map(asWarning) : findings;

/** The objects that stand for this one in each branch of its template. The last of a chunk also takes any further ones. */
function inBranches(object: KubeObject): KubeObject[] {
  const { chunk } = object;
  if (!(chunk instanceof Chunk) || chunk.variants.length === 0 || isDerived(object)) return [object];
  const index = chunk.objects.indexOf(object);
  const end = index === chunk.objects.length - 1 ? undefined : index + 1;
  const twins = chunk.variants.flatMap(({ broken, objects }) => (broken ? [] : objects.slice(index, end)));
  // Read side by side, branches mix keys that never meet.
  return chunk.template === 'structure' && chunk.variants.every(({ broken }) => !broken) ? twins : [object, ...twins];
}

/** A template that asks what the cluster supports is written for other releases too. */
function withoutGuarded({ chunk: { text, context } }: KubeObject, findings: readonly Finding[]): readonly Finding[] {
  if (!findings.some(({ dependsOnRelease }) => dependsOnRelease)) return findings;
  const guards = releaseGuardsIn(text);
  const isGuarded = ({ start }: Span): boolean =>
    context.isGuarded === true || guards.some((guard) => guard.start <= start && start < guard.end);
  const guarded = findings.filter(({ span }) => isGuarded(span));
  // A version that the catalog lacks has fields that it lacks.
  const hasOtherFields = guarded.some(
    (finding) => finding.rule.code === 'unknown-api-version' && finding.dependsOnRelease,
  );
  const isExcused = (finding: Finding): boolean =>
    finding.dependsOnRelease === true || (hasOtherFields && finding.rule.code === 'unknown-field');
  return findings.filter((finding) => !(guarded.includes(finding) && isExcused(finding)));
}

export function checkObject(
  object: KubeObject,
  { release, isReleaseChosen, storageClasses }: ClusterSettings,
  checks: readonly Check[] = CHECKS,
): readonly Finding[] {
  if (object.chunk.broken) return NONE;
  const check = (checked: KubeObject): readonly Finding[] =>
    runChecks(checks, checked, (report) => ({ release, isReleaseChosen, storageClasses, report }));
  const [first = NONE, ...others] = inBranches(object).map((twin) => dedupeByPath(NONE, check(twin)));
  const keyed = (finding: Finding): [string, Finding] => [`${finding.rule.code} ${finding.span.start}`, finding];
  const all =
    others.length > 0 ? [...new Map([first, ...others].flat().reverse().map(keyed)).values()].reverse() : first;
  return softened(object, withShapeRepair(object, withoutGuarded(object, all), check));
}

export function checkRelations(
  object: KubeObject,
  { release, isReleaseChosen, storageClasses }: ClusterSettings,
  lookup: ObjectLookup,
  checks: readonly RelationCheck[] = RELATION_CHECKS,
): readonly Finding[] {
  if (object.chunk.broken) return NONE;
  return softened(
    object,
    runChecks(checks, object, (report, earlier) => ({
      release,
      isReleaseChosen,
      storageClasses,
      report,
      lookup,
      earlier,
    })),
  );
}

/** Syntax errors and the like, for chunks that hold storage. */
export function checkText(chunk: Chunk): readonly Finding[] {
  const problems = textProblemsIn(chunk);
  if (problems.length === 0) return NONE;
  return problems.map((problem) => {
    const { kind, message, fix, start, end } = withSyntaxRepair(chunk, problem);
    const rule = PROBLEM_RULES[kind];
    return {
      rule,
      message,
      severity: chunk.context.remark?.severity ?? rule.severity,
      span: { start, end },
      path: kind === 'duplicate-key' ? (fieldAtOffset(chunk, start)?.field.path ?? '') : '',
      fixes: fix && (() => [{ ...fix, preferred: kind === 'syntax' }]),
    };
  });
}
