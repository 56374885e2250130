// What the files say backs a claim up. A cluster may have more, so an empty answer means "none in these files".
import type { KubeObject } from '../../model/objects';
import type { ObjectLookup } from '../../workspace/object-lookup';
import type { Backup } from './backup';
import { databaseBackups } from './databases';
import { k8upBackups } from './k8up';
import { kopiurBackups } from './kopiur';
import { longhornBackups } from './longhorn';
import { veleroBackups } from './velero';
import { volSyncBackups } from './volsync';

const TOOLS = [databaseBackups, volSyncBackups, kopiurBackups, k8upBackups, longhornBackups, veleroBackups];

/** `name` is that of one of the claims that `claim` stands for. */
export function backupsOf(claim: KubeObject, name: string | undefined, lookup: ObjectLookup): Backup[] {
  const subject = { claim, name, namespace: lookup.namespaceOf(claim), lookup };
  const backups = TOOLS.flatMap((backupsBy) => backupsBy(subject)).map((backup) =>
    lookup.isInUnrelatedOverlay(backup.object) ? { ...backup, condition: 'if it goes to the same cluster' } : backup,
  );
  // Several overlays may hold one schedule, and a database may have several. The surest stands for the others.
  const byLabel = new Map<string, Backup>();
  for (const backup of backups)
    if (!byLabel.has(backup.label) || backup.condition === undefined) byLabel.set(backup.label, backup);
  return [...byLabel.values()];
}
