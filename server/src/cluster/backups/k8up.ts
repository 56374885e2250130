// K8up, whose Schedule backs up the claims of its own namespace.
import { accessModesOf, annotation } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import { RELATED } from '../../model/related-kinds';
import { relatedByNamespace } from '../../workspace/keys';
import { backupBy, IF_SELECTED, labelsOfClaim, selects, type Backup, type BackupSubject } from './backup';

const SCHEDULES = relatedByNamespace(RELATED.k8up);

/** What Go's `strconv.ParseBool` takes for true. */
const TRUE_WORDS = ['1', 't', 'T', 'true', 'True', 'TRUE'];

/** Without the annotation, K8up takes only a claim that is ReadWriteOnce or ReadWriteMany. */
function isTaken(claim: KubeObject): boolean {
  const mark = annotation(claim, 'k8up.io/backup');
  if (mark.present) return mark.isPlaceholder || TRUE_WORDS.includes(mark.string ?? '');
  return accessModesOf(claim)?.some((mode) => mode === 'ReadWriteOnce' || mode === 'ReadWriteMany') ?? true;
}

export function k8upBackups({ claim, namespace, lookup }: BackupSubject): Backup[] {
  return lookup.findInCluster(SCHEDULES, namespace).flatMap((schedule) => {
    const backup = schedule.root.at('spec.backup');
    if (!backup.get('schedule').present || !isTaken(claim)) return [];
    const isSelected = selects(backup.get('labelSelectors').items, [labelsOfClaim(claim)]);
    return isSelected === false ? [] : backupBy('K8up', schedule, isSelected ? undefined : IF_SELECTED);
  });
}
