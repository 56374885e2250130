import type { RuleGroup } from '../rule';

export const valuesRules: RuleGroup = { title: 'Helm values and operators', checks: [] };
