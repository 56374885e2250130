import type { RuleGroup } from '../rule';

export const changeRules: RuleGroup = { title: 'Edits', checks: [] };
