import type { RuleGroup } from '../rule';
import type { ChangeCheck } from './finding';
import { checkClassRemoval } from './classes';
import { checkRefusals } from './immutable';
import { checkMounts } from './mounts';
import { checkLosses } from './removed';
import { checkSafeguards } from './retain';

/** They run only where there is a baseline to compare with. */
export const CHANGE_CHECKS: readonly ChangeCheck[] = [
  checkRefusals,
  checkLosses,
  checkSafeguards,
  checkClassRemoval,
  checkMounts,
];

export const changeRules: RuleGroup = {
  title: 'Edits',
  checks: [],
  rules: CHANGE_CHECKS.flatMap(({ rules }) => rules),
};
