import type { RuleGroup } from '../rule';
import { conditions } from './conditions';
import { deprecations } from './deprecations';
import { metadata } from './metadata';
import { sizes } from './sizes';

export const pitfallRules: RuleGroup = {
  title: 'Accepted, but not what was meant',
  checks: [sizes, conditions, metadata, ...deprecations],
};
