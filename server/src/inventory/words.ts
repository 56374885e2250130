// The words that the Storage view and `kubestow list` share.
import type { InventoryItem } from './items';
import type { Sum } from './totals';

/** The cluster may have backups that no file shows, so this never says a plain "none". */
export const NO_BACKUP = 'none in these files';

export const backupText = ({ backups }: InventoryItem): string | null =>
  backups && (backups.map(({ text }) => text).join('; ') || NO_BACKUP);

export const hasBackup = ({ backups }: InventoryItem): boolean => backups?.some(({ isCertain }) => isCertain) === true;

const FATES = {
  lost: 'lost',
  'may-be-lost': 'may be lost',
  retained: 'kept on its volume',
  replicated: 'kept',
  intact: 'kept',
};

/** What becomes of the data if the claim's app is removed, in a few words. */
export const fateText = ({ ifRemoved }: InventoryItem): string | null => ifRemoved && FATES[ifRemoved.data];

export const countOf = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function sizeText({ claims, size, unknownSizes }: Sum): string {
  if (unknownSizes === claims) return 'unknown size';
  return unknownSizes > 0 ? `${size}, and ${unknownSizes} of unknown size` : size;
}
