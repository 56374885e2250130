import type { KubeObject } from '../../manifest/objects';
import { concernsOf, EXPLAINED_KINDS } from '../../status/explain';
import type { Concern } from '../../status/explanation';
import type { RelationCheck, Report, Rule, RuleGroup, Severity } from '../rule';
import { STATUS_RULES } from './codes';

const rules = new Map(Object.entries(STATUS_RULES).map(([code, rule]): [string, Rule] => [code, { code, ...rule }]));

function toReport(subject: KubeObject, { at, on, cause, next: [action], evidence = [], fixes }: Concern, severity: Severity): Report {
  const related = evidence.flatMap((item) => (item && item.object !== subject && item.at.present ? { ...item, message: `${item.object.kind}: ${item.at.path}` } : []));
  const message = [cause, action?.risk && `Can lose data: ${action.risk}`, action?.text].filter(Boolean).join(' ');
  // A patch sets a state on purpose, so that state is explained and not held against it.
  return { at, on, message, related, fixes, severity: subject.patch && severity === 'warning' ? 'info' : severity };
}

const explainedStatus: RelationCheck = {
  rules: [...rules.values()],
  kinds: EXPLAINED_KINDS,
  run(object, context) {
    for (const concern of concernsOf(object, context).concerns) {
      const { code, state, severity = state === 'stuck' ? 'warning' : 'info' } = concern;
      const rule = rules.get(code);
      if (rule && severity !== 'none') context.report(rule, toReport(object, concern, severity));
    }
  },
};

export const statusRules: RuleGroup = { title: 'Status', checks: [], relationChecks: [explainedStatus] };
