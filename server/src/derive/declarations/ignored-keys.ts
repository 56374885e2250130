// Keys that look like storage settings, and what each was probably meant to be.
import { nearest } from '../../text/spelling';

export const CLASS_KEYS = ['storageClass', 'storageClassName', 'class', 'className'];

/** What charts call the settings of a claim. A chart is tried with each, to learn which it reads. */
export const USUAL_KEYS = [
  ...CLASS_KEYS,
  'size',
  'storageSize',
  'accessMode',
  'accessModes',
  'volumeMode',
  'volumeName',
];

const SYNONYMS: readonly (readonly string[])[] = [
  ['size', 'storageSize', 'capacity', 'volumeSize'],
  CLASS_KEYS,
  ['accessMode', 'accessModes'],
  ['existingClaim', 'existingClaimName', 'existingPVC', 'claimName'],
];

/** The one of `read` that `key` misspells or is another word for. */
export function keyMeant(key: string, read: readonly string[]): string | undefined {
  if (read.includes(key)) return undefined;
  const synonyms = SYNONYMS.find((words) => nearest(key, words, key.length > 6 ? 1 : 0));
  return read.find((other) => synonyms?.includes(other)) ?? nearest(key, read, key.length > 6 ? 2 : 1);
}

export const isStorageKey = (key: string): boolean =>
  /^(?:persistence|persistentVolume|pvc)$/i.test(key) ||
  nearest(key, ['storageClass', 'storageClassName', 'accessModes', 'existingClaim', 'storageSize']) !== undefined;
