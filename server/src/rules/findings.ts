// Runs the checks on objects. Nothing here knows where in its file a unit stands.
import type { Release } from '../catalog/releases';
import type { Span } from '../manifest/nodes';
import { isBareSequence, type KubeObject } from '../manifest/objects';
import { namesStorageKind } from '../manifest/recognise';
import type { Unit } from '../manifest/unit';
import type { Neighbours } from '../workspace/neighbours';
import { internalError, PROBLEM_RULES } from './reading';
import { RULE_GROUPS } from './registry';
import { missingField } from './server/codes';
import type { Check, Context, RelationCheck, Report, Rule, Severity } from './rule';

export interface Finding extends Pick<Report, 'message' | 'fixes' | 'related' | 'accountsFor'> {
  readonly rule: Rule;
  readonly severity: Severity;
  readonly span: Span;
  readonly path: string;
  /** Where the value is written, if `span` is only an alias of it. */
  readonly anchor?: Span;
}

const CHECKS = RULE_GROUPS.flatMap((group) => group.checks);
const RELATION_CHECKS = RULE_GROUPS.flatMap((group) => group.relationChecks ?? []);
const NONE: readonly Finding[] = [];

function toFinding(rule: Rule, { at, on = 'value', message, severity = rule.severity, fixes, related, accountsFor }: Report): Finding {
  const span = on === 'value' ? at.span : on === 'key' ? at.keySpan : on;
  const anchor = at.alias && span === at.alias ? (on === 'key' ? at.entry : at.node) : undefined;
  return { rule, severity, message, fixes, related, accountsFor, span, anchor, path: at.path };
}

function runChecks<C extends Context>(checks: readonly Check<C>[], object: KubeObject, contextWith: (report: Context['report']) => C): readonly Finding[] {
  const findings: Finding[] = [];
  const context = contextWith((rule, report) => findings.push(toFinding(rule, report)));
  for (const check of checks) {
    if (check.kinds ? object.role === 'foreign' || !check.kinds.includes(object.kind) : !object.root.shape) continue;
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
export function withoutEchoes(earlier: readonly Finding[], later: readonly Finding[]): readonly Finding[] {
  if (later.length === 0) return earlier;
  const kept = [...earlier];
  const refused = new Set(earlier.filter(({ severity }) => severity === 'error').map(({ path }) => path));
  const accounted = [...new Set([...earlier, ...later].flatMap(({ accountsFor }) => accountsFor ?? []))];
  const isAccounted = (path: string): boolean => accounted.some((other) => path.startsWith(other) || other.startsWith(path));
  for (const finding of later) {
    if (finding.rule !== internalError && refused.has(finding.path)) continue;
    if (finding.rule === missingField && isAccounted(finding.path)) continue;
    if (finding.severity === 'error') refused.add(finding.path);
    kept.push(finding);
  }
  return kept;
}

export function checkObject(object: KubeObject, release: Release, checks: readonly Check[] = CHECKS): readonly Finding[] {
  if (object.unit.broken) return NONE;
  return withoutEchoes(NONE, runChecks(checks, object, (report) => ({ release, report })));
}

export function checkRelations(object: KubeObject, release: Release, neighbours: Neighbours, checks: readonly RelationCheck[] = RELATION_CHECKS): readonly Finding[] {
  if (object.unit.broken) return NONE;
  return runChecks(checks, object, (report) => ({ release, report, neighbours }));
}

/** Syntax errors and the like, for units that hold storage. The rest of a workload is not our subject. */
export function checkText(unit: Unit): readonly Finding[] {
  if (unit.root && !unit.broken && isBareSequence(unit)) {
    const message = 'kubectl cannot read a bare sequence of objects. Separate them with ---, or put them under the items of a List.';
    const { syntax } = PROBLEM_RULES;
    return [{ rule: syntax, severity: syntax.severity, message, span: { start: unit.root.start, end: unit.root.start + 1 }, path: '' }];
  }
  if (unit.problems.length === 0) return NONE;
  const ours = unit.objects.filter(({ root }) => root.shape);
  if (ours.length === 0 && !(unit.broken && (unit.isPastLimit || namesStorageKind(unit.text)))) return NONE;
  const isInside = (problem: Span): boolean => ours.some(({ root: { node } }) => node && node.start <= problem.start && problem.end <= node.end);
  return unit.problems
    .filter((problem) => unit.broken || isInside(problem))
    .map((problem) => {
      const rule = PROBLEM_RULES[problem.kind];
      const path = unit.broken ? '' : (ours.findLast(({ root }) => root.find(problem.start))?.root.find(problem.start)?.field.path ?? '');
      return { rule, severity: rule.severity, message: problem.message, span: problem, path };
    });
}
