import type { RuleGroup } from '../rule';

export const slipRules: RuleGroup = { title: 'Accepted, but not what was meant', checks: [] };
