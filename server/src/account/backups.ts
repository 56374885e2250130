// The resources that back claims up, and which claims each one covers.
import type { Field } from '../model/field';
import { groupOf, type Applied } from './applied';

export interface Backup {
  /** Empty for every namespace. */
  readonly namespaces: readonly string[];
  /** The one claim that it covers. */
  readonly claim?: string;
  /** The name of the operator's resource whose claims it covers. */
  readonly owner?: string;
  /** The field that switches it off, if one does. */
  readonly pause: Field | undefined;
}

type Reader = (spec: Field, namespace: string) => Backup | undefined;

const ifTrue = (field: Field): Field | undefined => (field.boolean ? field : undefined);

/** By group and kind. */
const READERS = new Map<string, Reader>([
  [
    'volsync.backube/ReplicationSource',
    (spec, namespace) => {
      const claim = spec.get('sourcePVC').string;
      return claim === undefined ? undefined : { namespaces: [namespace], claim, pause: ifTrue(spec.get('paused')) };
    },
  ],
  [
    'postgresql.cnpg.io/ScheduledBackup',
    (spec, namespace) => {
      const owner = spec.at('cluster.name').string;
      return owner === undefined ? undefined : { namespaces: [namespace], owner, pause: ifTrue(spec.get('suspend')) };
    },
  ],
  [
    'velero.io/Schedule',
    (spec) => {
      const namespaces = spec.at('template.includedNamespaces').strings;
      return { namespaces: namespaces.includes('*') ? [] : namespaces, pause: ifTrue(spec.get('paused')) };
    },
  ],
  ['k8up.io/Schedule', (spec, namespace) => (spec.get('backup').present ? { namespaces: [namespace], pause: undefined } : undefined)],
  [
    'snapscheduler.backube/SnapshotSchedule',
    (spec, namespace) => ({ namespaces: [namespace], pause: ifTrue(spec.get('disabled')) }),
  ],
]);

export const BACKUP_KINDS: readonly string[] = [...READERS.keys()].map((type) => type.slice(type.indexOf('/') + 1));

export function backupOf({ root, kind, namespace }: Applied): Backup | undefined {
  return READERS.get(`${groupOf(root)}/${kind}`)?.(root.get('spec'), namespace);
}
