import type { Release } from '../../catalog/releases';
import { Parameters } from '../../cluster/parameters';
import type { KubeObject } from '../../model/objects';
import type { FindingInput, RuleGroup } from '../rule';
import { claimAccessModes, volumeAccessModes } from './access-modes';
import { claimSize } from './claim-size';
import { deprecatedParameter } from './deprecated-parameter';
import { inTreeProvisioners } from './in-tree-provisioners';
import { inTreeSources } from './in-tree-sources';
import { ineffectiveParameter } from './ineffective-parameter';
import { parameterCombinations } from './parameter-combinations';
import { parameterValues } from './parameter-values';
import { reservedKeys } from './reserved-keys';
import { secrets } from './secrets';
import { sharedSubdirectory } from './shared-subdirectory';
import { topology } from './topology';
import { unknownParameter } from './unknown-parameter';
import { modifyOnlyAttributes, unsupportedFeatures } from './unsupported-features';
import { volumeHandle } from './volume-handle';

const PARAMETER_CHECKS = [
  reservedKeys,
  inTreeProvisioners,
  unknownParameter,
  deprecatedParameter,
  parameterValues,
  parameterCombinations,
  ineffectiveParameter,
  secrets,
  sharedSubdirectory,
  unsupportedFeatures,
  topology,
  volumeAccessModes,
  volumeHandle,
];

export const driverRules: RuleGroup = {
  title: 'CSI drivers',
  checks: [...PARAMETER_CHECKS, inTreeSources],
  relationChecks: [claimAccessModes, claimSize, modifyOnlyAttributes],
};

/** The first reason why a class can provision nothing. */
export function blockingFinding(storageClass: KubeObject, release: Release): FindingInput | undefined {
  const parameters = Parameters.of(storageClass, release);
  if (!parameters) return undefined;
  return PARAMETER_CHECKS.filter(({ kinds }) => kinds?.includes(storageClass.kind))
    .flatMap(({ find }) => [...find(parameters, release)])
    .find(({ blocks }) => blocks);
}
