// VolSync and Kopiur, whose resources name the claim that they copy.
import { RELATED } from '../../model/related-kinds';
import { relatedByName, relatedByNamespace } from '../../workspace/keys';
import { backupBy, IF_SELECTED, IF_STARTED, type Backup, type BackupSubject } from './backup';

const VOLSYNC_SOURCES = relatedByName(RELATED.volSync, (root) => [root.at('spec.sourcePVC')]);
const KOPIUR_POLICIES = relatedByName(RELATED.kopiurPolicy, (root) =>
  root.at('spec.sources').items.map((source) => source.at('pvc.name')),
);
const ALL_KOPIUR_POLICIES = relatedByNamespace(RELATED.kopiurPolicy);
const KOPIUR_SCHEDULES = relatedByName(RELATED.kopiurSchedule, (root) => [root.at('spec.policyRef.name')]);

export function volSyncBackups({ name, namespace, lookup }: BackupSubject): Backup[] {
  return lookup.findInCluster(VOLSYNC_SOURCES, `${namespace}/${name}`).flatMap((source) => {
    const spec = source.root.get('spec');
    // Syncthing mirrors a deletion at once, so it is no backup.
    if (spec.get('paused').boolean || spec.get('syncthing').present) return [];
    // A manual trigger outranks a schedule.
    return backupBy('VolSync', source, spec.at('trigger.manual').present ? IF_STARTED : undefined);
  });
}

export function kopiurBackups({ name, namespace, lookup }: BackupSubject): Backup[] {
  const naming = lookup.findInCluster(KOPIUR_POLICIES, `${namespace}/${name}`).map((policy) => {
    const schedules = lookup.findInCluster(KOPIUR_SCHEDULES, `${namespace}/${policy.name}`);
    const isScheduled = schedules.some(({ root }) => root.at('spec.schedule.suspend').boolean !== true);
    return backupBy('Kopiur', policy, isScheduled ? undefined : IF_STARTED);
  });
  if (naming.length > 0) return naming;
  return lookup
    .findInCluster(ALL_KOPIUR_POLICIES, namespace)
    .filter(({ root }) => root.at('spec.sources').items.some((source) => source.get('pvcSelector').present))
    .map((policy) => backupBy('Kopiur', policy, IF_SELECTED));
}
