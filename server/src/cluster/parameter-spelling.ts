// What a misspelt key or token among a class's parameters was meant to be.
import { FS_TYPE_KEY, RESERVED_PREFIX, reservedFor, type ReservedKey } from '../catalog/reserved-parameters';
import type { Field } from '../model/field';
import { nearest } from '../text/spelling';
import type { Parameters } from './parameters';

const MAX_COMPARED_CHARACTERS = 200;

/** The candidate that a user's text, of any length, most likely misspells. */
export const closest = (text: string, candidates: Iterable<string>): string | undefined =>
  text.length > MAX_COMPARED_CHARACTERS ? undefined : nearest(text, candidates);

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

/** The reserved key that a written one is, once was, or narrowly misses. */
export function reservedKeyMeant(written: string, { kind }: Parameters): ReservedKey | undefined {
  const keys = reservedFor(kind)?.keys ?? [];
  const exact = keys.find(({ key, formerly }) => key === written || (formerly === written && key !== FS_TYPE_KEY));
  if (exact) return exact;
  const near = closest(
    written,
    keys.map(({ key }) => key),
  );
  return keys.find(({ key }) => key === near);
}

/** Where a reserved key is written, in any spelling, right or wrong. */
export const findReserved = (reserved: ReservedKey, parameters: Parameters): Field | undefined =>
  parameters.find(reserved.key) ??
  parameters.entries.find(({ name }) => reservedKeyMeant(name, parameters) === reserved);

/** The key of the driver that an unknown one was probably meant to be. */
export function keyMeant(written: string, parameters: Parameters): string | undefined {
  const { facts, kind } = parameters;
  if (!facts || parameters.known(written)) return undefined;
  const folded = written.toLowerCase();
  const wrong = Object.entries(facts.wrongKeys ?? {}).find(([key]) => key.toLowerCase() === folded);
  if (wrong) return wrong[1].key;
  const prefix = Object.keys(facts.prefixes ?? {}).find((start) => folded.startsWith(start.toLowerCase()));
  if (prefix) return prefix + written.slice(prefix.length);
  const unprefixed = reservedFor(kind)?.keys.find(({ key }) => key === RESERVED_PREFIX + folded)?.key;
  const offered = Object.entries(facts.parameters).flatMap(([key, { internal }]) => (internal ? [] : key));
  const near = unprefixed ?? closest(written, offered);
  return (near && parameters.known(near)?.facts.replacement) ?? near;
}
