import type { KubeObject } from '../model/objects';
import { issuesOf, EXPLAINED_KINDS } from './explain';
import type { StatusIssue } from './explanation';
import type { RelationCheck, FindingInput, Rule, RuleGroup, Severity } from '../rules/rule';
import { STATUS_RULES } from './codes';

const rules = new Map(Object.entries(STATUS_RULES).map(([code, rule]): [string, Rule] => [code, { code, ...rule }]));

function toReport(
  subject: KubeObject,
  { at, on, cause, next: [action], evidence = [], fixes }: StatusIssue,
  severity: Severity,
): FindingInput {
  const related = evidence.flatMap((item) =>
    item && item.object !== subject && item.at.present
      ? { ...item, message: `${item.object.kind}: ${item.at.path}` }
      : [],
  );
  const message = [cause, action?.risk && `Can lose data: ${action.risk}`, action?.text].filter(Boolean).join(' ');
  // A patch sets a state on purpose, so that state is explained and not held against it.
  return { at, on, message, related, fixes, severity: subject.patch && severity === 'warning' ? 'info' : severity };
}

const explainedStatus: RelationCheck = {
  rules: [...rules.values()],
  kinds: EXPLAINED_KINDS,
  run(object, context) {
    for (const issue of issuesOf(object, context).issues) {
      const { code, state, severity = state === 'stuck' ? 'warning' : 'info' } = issue;
      const rule = rules.get(code);
      if (rule && severity !== 'none') context.report(rule, toReport(object, issue, severity));
    }
  },
};

export const statusRules: RuleGroup = { title: 'Status', checks: [], relationChecks: [explainedStatus] };
