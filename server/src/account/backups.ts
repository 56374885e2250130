// The backups that an edit takes away from a claim.
import { backupsOf } from '../cluster/backups';
import type { Backup } from '../cluster/backups/backup';
import type { KubeObject } from '../model/objects';
import { capitalised } from '../text/wording';
import type { LostSafeguard } from './outcome';
import type { Comparison } from './sides';

/** One that is started by hand, or whose selector may not match, is no stand-in for one that surely runs. */
const standsIn = (now: Backup, was: Backup): boolean => now.condition === undefined || was.condition !== undefined;

/** Gives a function of one claim in both snapshots. Another backup may take the place of the one that goes. */
export function lostBackups({
  earlier,
  current,
}: Comparison): (before: KubeObject, after: KubeObject) => LostSafeguard[] {
  // Most edits leave every resource that could set up a backup as it is, and then only an edited claim can lose one.
  const mayBackUp = ({ role, kind }: KubeObject): boolean => role === 'foreign' || kind === 'StorageClass';
  const isAnyEdited = [...earlier.objectsNotIn(current)].some(mayBackUp);
  return (before, after) => {
    if (!isAnyEdited && before.root === after.root) return [];
    const had = backupsOf(before, before.name, earlier.lookupFrom(before));
    const has = had.length > 0 ? backupsOf(after, after.name, current.lookupFrom(after)) : [];
    const lost = had.find((was) => !has.some((now) => standsIn(now, was)));
    if (!lost) return [];
    const text = `${capitalised(lost.label)} no longer backs it up, and nothing else in these files does.`;
    return [{ type: 'backup', was: lost.at, holder: lost.object, text }];
  };
}
