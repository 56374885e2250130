import { driverRules } from './drivers';
import { internalError, PROBLEM_RULES } from './reading';
import { relationRules } from './relations';
import type { Rule, RuleGroup } from './rule';
import { serverRules } from './server';
import { slipRules } from './slips';
import { statusRules } from './status';

/** In the order in which they run. Of two findings on one value, the earlier group's stands. */
export const RULE_GROUPS: readonly RuleGroup[] = [serverRules, slipRules, driverRules, statusRules, relationRules];

function rulesByGroup(): { title: string; rules: Rule[] }[] {
  const seen = new Set<Rule>();
  const unseen = (rule: Rule): boolean => !seen.has(rule) && Boolean(seen.add(rule));
  return [
    { title: 'Reading the file', rules: [...Object.values(PROBLEM_RULES), internalError] },
    ...RULE_GROUPS.map(({ title, checks, relationChecks = [] }) => ({
      title,
      rules: [...checks, ...relationChecks].flatMap((check) => check.rules).filter(unseen),
    })),
  ];
}

export const RULES_BY_GROUP: readonly { readonly title: string; readonly rules: readonly Rule[] }[] = rulesByGroup();
export const RULES: ReadonlyMap<string, Rule> = new Map(RULES_BY_GROUP.flatMap(({ rules }) => rules.map((rule) => [rule.code, rule])));
