import type { RuleGroup } from '../rule';
import type { ChangeCheck } from './change';
import { checkClassRemoval } from './classes';
import { checkRefusals } from './immutable';
import { checkMounts } from './mounts';
import { checkRemovals } from './removed';
import { checkRetention } from './retain';

/** They run only where there is a baseline to compare with. */
export const CHANGE_CHECKS: readonly ChangeCheck[] = [
  checkRefusals,
  checkRemovals,
  checkRetention,
  checkClassRemoval,
  checkMounts,
];

export const changeRules: RuleGroup = {
  title: 'Edits',
  checks: [],
  rules: CHANGE_CHECKS.flatMap(({ rules }) => rules),
};
