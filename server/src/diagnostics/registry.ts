import { changeRules } from '../rules/changes';
import { valuesRules } from '../rules/values';
import { buildRules } from '../rules/builds';
import { driverRules } from '../rules/drivers';
import { policyRules } from '../rules/policies';
import { internalError, PROBLEM_RULES } from '../rules/reading';
import { relationRules } from '../rules/relations';
import type { Rule, RuleGroup } from '../rules/rule';
import { apiServerRules } from '../rules/apiserver';
import { pitfallRules } from '../rules/pitfalls';
import { statusRules } from '../status/rules';

/** In the order in which they run. Of two findings on one value, the earlier group's stands. */
export const RULE_GROUPS: readonly RuleGroup[] = [
  apiServerRules,
  pitfallRules,
  driverRules,
  relationRules,
  buildRules,
  valuesRules,
  changeRules,
  statusRules,
  policyRules,
];

function rulesByGroup(): { title: string; rules: Rule[] }[] {
  const seen = new Set<Rule>();
  const unseen = (rule: Rule): boolean => !seen.has(rule) && Boolean(seen.add(rule));
  return [
    { title: 'Reading the file', rules: [...Object.values(PROBLEM_RULES), internalError] },
    ...RULE_GROUPS.map(({ title, checks, relationChecks = [], rules = [] }) => ({
      title,
      rules: [...[...checks, ...relationChecks].flatMap((check) => check.rules), ...rules].filter(unseen),
    })),
  ];
}

export const RULES_BY_GROUP: readonly { readonly title: string; readonly rules: readonly Rule[] }[] = rulesByGroup();
export const RULES: ReadonlyMap<string, Rule> = new Map(
  RULES_BY_GROUP.flatMap(({ rules }) => rules.map((rule) => [rule.code, rule])),
);
