// Kinds that are not checked themselves, but that limit a claim or back it up.
import { groupOf } from '../catalog/structure';
import type { Field } from './field';

/** Each is written `group/Kind`. */
export const RELATED = {
  quota: '/ResourceQuota',
  limitRange: '/LimitRange',
  volSync: 'volsync.backube/ReplicationSource',
  kopiurPolicy: 'kopiur.home-operations.com/SnapshotPolicy',
  kopiurSchedule: 'kopiur.home-operations.com/SnapshotSchedule',
  velero: 'velero.io/Schedule',
  k8up: 'k8up.io/Schedule',
  longhorn: 'longhorn.io/RecurringJob',
  cloudNativePg: 'postgresql.cnpg.io/ScheduledBackup',
  mariaDb: 'k8s.mariadb.com/Backup',
  mariaDbPhysical: 'k8s.mariadb.com/PhysicalBackup',
} as const;

/** It counts only if its values hold the schedules of Velero's chart. */
export const HELM_RELEASE = 'helm.toolkit.fluxcd.io/HelmRelease';

const TYPES: ReadonlySet<string> = new Set(Object.values(RELATED));

export const kindOfType = (type: string): string => type.slice(type.indexOf('/') + 1);

export const typeOfResource = (root: Field): string =>
  `${groupOf(root.get('apiVersion').string ?? '')}/${root.get('kind').string}`;

/** The schedules that a release of Velero's chart sets, by their keys. */
export function veleroSchedulesIn(release: Field): Field[] {
  const values = release.at('spec.values');
  const isVelero = [release.at('spec.chart.spec.chart'), release.at('spec.chartRef.name')].some(({ string }) =>
    string?.includes('velero'),
  );
  return isVelero ? values.get('schedules').entries : [];
}

export function isRelated(root: Field): boolean {
  const type = typeOfResource(root);
  return TYPES.has(type) || (type === HELM_RELEASE && veleroSchedulesIn(root).length > 0);
}

// Matches `kind: LimitRange` and `"kind": "Schedule"`.
const RELATED_KIND = new RegExp(`\\bkind["']?[ \\t]*:\\s*["']?(?:${[...TYPES].map(kindOfType).join('|')})\\b`);

/** A quick test that lets other text go unparsed. It errs towards yes. */
export function mayHoldRelated(text: string): boolean {
  if (text.includes('CustomResourceDefinition')) return false;
  return RELATED_KIND.test(text) || (text.includes('velero') && text.includes('schedules:'));
}
