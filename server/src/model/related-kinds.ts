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

/** No cluster has this kind. It stands for a release of one of `BACKUP_CHARTS`, and has that chart's name and `values`. */
export const BACKUP_RELEASE = 'kubestow/BackupRelease';
export const BACKUP_CHARTS = ['velero', 'k8up'] as const;

/** It counts only if it has the label that keeps Velero out. */
export const NAMESPACE = '/Namespace';
export const VELERO_EXCLUSION = 'velero.io/exclude-from-backup';

const TYPES: ReadonlySet<string> = new Set(Object.values(RELATED));

export const kindOfType = (type: string): string => type.slice(type.indexOf('/') + 1);

export const typeOfResource = (root: Field): string =>
  `${groupOf(root.get('apiVersion').string ?? '')}/${root.get('kind').string}`;

export function isRelated(root: Field): boolean {
  const type = typeOfResource(root);
  return type === NAMESPACE ? root.at('metadata.labels').get(VELERO_EXCLUSION).present : TYPES.has(type);
}

// Matches `kind: LimitRange` and `"kind": "Schedule"`.
const RELATED_KIND = new RegExp(`\\bkind["']?[ \\t]*:\\s*["']?(?:${[...TYPES].map(kindOfType).join('|')})\\b`);

/** A quick test that lets other text go unparsed. It errs towards yes. */
export function mayHoldRelated(text: string): boolean {
  if (text.includes('CustomResourceDefinition')) return false;
  return RELATED_KIND.test(text) || text.includes(VELERO_EXCLUSION);
}
