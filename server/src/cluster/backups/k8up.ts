// K8up, whose Schedule backs up the claims of its own namespace.
import { accessModesOf, annotation } from '../../model/binding-spec';
import { RELATED } from '../../model/related-kinds';
import { relatedByNamespace } from '../../workspace/keys';
import {
  backupBy,
  backupIf,
  IF_SELECTED,
  labelsOfClaim,
  mayBeMarked,
  releasesOf,
  selects,
  UNLESS_MARKED,
  type Backup,
  type BackupSubject,
  type Verdict,
} from './backup';

const SCHEDULES = relatedByNamespace(RELATED.k8up);
const MARK = 'k8up.io/backup';

/** What Go's `strconv.ParseBool` takes for true. */
const TRUE_WORDS = ['1', 't', 'T', 'true', 'True', 'TRUE'];

function isTaken({ claim, lookup }: BackupSubject): Verdict {
  // Its job mounts the claim as a folder.
  if (claim.root.at('spec.volumeMode').string === 'Block') return false;
  const mark = annotation(claim, MARK);
  if (mark.present) return mark.isPlaceholder ? undefined : TRUE_WORDS.includes(mark.string ?? '');
  if (mayBeMarked(claim, MARK)) return undefined;
  if (releasesOf('k8up', lookup).some(({ root }) => root.at('values.k8up.skipWithoutAnnotation').boolean)) return false;
  return accessModesOf(claim)?.some((mode) => mode === 'ReadWriteOnce' || mode === 'ReadWriteMany') ?? true;
}

export function k8upBackups(subject: BackupSubject): Backup[] {
  const { claim, namespace, lookup } = subject;
  return lookup.findInCluster(SCHEDULES, namespace).flatMap((schedule) => {
    const backup = schedule.root.at('spec.backup');
    if (!backup.get('schedule').present) return [];
    return backupIf(backupBy('K8up', schedule), [
      [selects(backup.get('labelSelectors').items, labelsOfClaim(claim)), IF_SELECTED],
      [isTaken(subject), UNLESS_MARKED],
    ]);
  });
}
