import type { RuleGroup } from '../rule';
import { betaAnnotations } from './beta-annotations';
import { conditions } from './conditions';
import { defaultMarks } from './default-marks';
import { dataFolders } from './data-folders';
import { deprecations } from './deprecations';
import { mergeKeys } from './merge-keys';
import { metadata } from './metadata';
import { sizes } from './sizes';
import { subPaths } from './sub-paths';

export const pitfallRules: RuleGroup = {
  title: 'Accepted, but not what was meant',
  checks: [
    sizes,
    conditions,
    mergeKeys,
    metadata,
    betaAnnotations,
    defaultMarks,
    dataFolders,
    subPaths,
    ...deprecations,
  ],
};
