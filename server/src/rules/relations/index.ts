import type { RuleGroup } from '../rule';
import { admission } from './admission';
import { cannotBind } from './cannot-bind';
import { defaultClasses, defaultSnapshotClasses } from './defaults';
import { nearMisses } from './near-misses';
import { repeatedClaims, volumeModes } from './pod-claims';
import { rollout } from './rollout';
import { claimedTwice, sharedHandle, staleReference } from './shared-volumes';
import { attributesClass, dataSource } from './sources';
import { unknownClasses } from './unknown-class';
import { pinnedPod, retention } from './workloads';

export const relationRules: RuleGroup = {
  title: 'Between objects',
  checks: [],
  relationChecks: [
    admission,
    unknownClasses,
    cannotBind,
    claimedTwice,
    staleReference,
    sharedHandle,
    dataSource,
    attributesClass,
    defaultClasses,
    defaultSnapshotClasses,
    rollout,
    pinnedPod,
    volumeModes,
    repeatedClaims,
    retention,
    nearMisses,
  ],
};
