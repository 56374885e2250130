import { nearest } from '../../text/spelling';
import { removeEntry, replaceKey, setValue } from '../../model/edits';
import type { Field } from '../../model/field';
import type { ChunkText } from '../../syntax/nodes';
import type { Fix, FindingInput } from '../rule';

export type FaultCode =
  | 'unknown-reserved-parameter'
  | 'incomplete-secret-pair'
  | 'missing-driver-secret'
  | 'unknown-parameter'
  | 'deprecated-parameter'
  | 'invalid-parameter-value'
  | 'misread-parameter-value'
  | 'missing-parameter'
  | 'conflicting-parameters'
  | 'ineffective-parameter'
  | 'shared-subdirectory'
  | 'unsupported-by-driver'
  | 'unsupported-access-mode'
  | 'zonal-immediate-binding'
  | 'removed-provisioner'
  | 'migrated-provisioner';

/** Something that a driver or its sidecars will not take as it was meant. */
export interface Fault extends FindingInput {
  readonly code: FaultCode;
  /** No volume can be made while this stands, so it explains a claim that is Pending. */
  readonly blocks?: boolean;
}

export const renameFix = (chunk: ChunkText, field: Field, key: string): Fix => ({
  title: `Change to ${key}`,
  edits: replaceKey(chunk, field, key),
});
export const valueFix = (chunk: ChunkText, field: Field, value: string): Fix => ({
  title: `Change to "${value}"`,
  edits: setValue(chunk, field, value),
});
export const removalFix = (chunk: ChunkText, field: Field): Fix => ({
  title: `Remove ${field.name}`,
  edits: removeEntry(chunk, field),
});

/** The candidate that a user's text, of any length, most likely misspells. */
export const meant = (text: string, candidates: Iterable<string>): string | undefined =>
  text.length > 200 ? undefined : nearest(text, candidates);

export const didYouMean = (word: string | undefined): string => (word === undefined ? '' : ` Did you mean ${word}?`);

/** The `${…}` tokens in a value that are not among `known`. */
export function unknownTokens(text: string, known: readonly string[]): string[] {
  const general = (token: string): string => token.replace(/\['.*'\]/, "['KEY']");
  return (text.match(/\$\{[^${}]{1,320}\}/g) ?? []).filter((token) => !known.includes(general(token)));
}

/** The known token that says the same in another tool's spelling, as `${pvc.name}` does for `${pvc.metadata.name}`. */
export function tokenMeant(token: string, known: readonly string[]): string | undefined {
  const bare = (text: string): string => text.toLowerCase().replace(/metadata|[^a-z]/g, '');
  return known.find((other) => bare(other) === bare(token));
}
