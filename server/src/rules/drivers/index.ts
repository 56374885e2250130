import type { RuleGroup } from '../rule';

export const driverRules: RuleGroup = { title: 'CSI drivers', checks: [] };
