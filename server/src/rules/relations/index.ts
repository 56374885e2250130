import type { RuleGroup } from '../rule';

export const relationRules: RuleGroup = { title: 'Between objects', checks: [] };
