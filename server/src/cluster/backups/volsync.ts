// VolSync, whose ReplicationSource names the claim that it copies.
import { RELATED } from '../../model/related-kinds';
import { relatedByName } from '../../workspace/keys';
import { backupBy, backupIf, IF_STARTED, notPaused, type Backup, type BackupSubject } from './backup';

const SOURCES = relatedByName(RELATED.volSync, (root) => [root.at('spec.sourcePVC')]);

export function volSyncBackups({ name, namespace, lookup }: BackupSubject): Backup[] {
  return lookup.findInCluster(SOURCES, `${namespace}/${name}`).flatMap((source) => {
    const spec = source.root.get('spec');
    // Syncthing mirrors a deletion at once, so it is no backup.
    if (spec.get('syncthing').present) return [];
    // A manual trigger outranks a schedule.
    const manual = spec.at('trigger.manual');
    const runsUnasked = manual.present && !manual.empty ? undefined : true;
    return backupIf(backupBy('VolSync', source), [notPaused(spec.get('paused')), [runsUnasked, IF_STARTED]]);
  });
}
