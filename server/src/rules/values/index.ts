import type { RuleGroup } from '../rule';
import { claimOfStatefulSet, snapshotClass } from './backups';
import { chartFails } from './chart-fails';
import { elasticsearchTemplates } from './elasticsearch';
import { rabbitmqTemplates } from './rabbitmq';
import { ignoredKeys } from './ignored-keys';

export const valuesRules: RuleGroup = {
  title: 'Helm values and operators',
  checks: [ignoredKeys, elasticsearchTemplates, rabbitmqTemplates],
  rules: [chartFails],
  relationChecks: [snapshotClass, claimOfStatefulSet],
};
