import type { RuleGroup } from '../rule';

export const statusRules: RuleGroup = { title: 'Status', checks: [] };
