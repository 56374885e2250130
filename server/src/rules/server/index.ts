import type { RuleGroup } from '../rule';

export const serverRules: RuleGroup = { title: 'What the API server refuses', checks: [] };
