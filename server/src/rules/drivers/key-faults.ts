// Keys that a known driver refuses, ignores or has retired.
import type { Field } from '../../model/field';
import { quoted } from '../../text/wording';
import { labelOf } from '../../model/field-label';
import type { ClassFacts } from '../../catalog/drivers';
import { didYouMean, meant, removalFix, renameFix, type Fault } from './fault';
import type { KnownKey, Parameters } from '../../cluster/parameters';
import { FS_TYPE_KEY, isOldFsTypeKey, RESERVED_PREFIX, reservedFor } from '../../catalog/reserved-parameters';

/** The key that an unknown one was probably meant to be. */
export function keyMeant(written: string, parameters: Parameters): string | undefined {
  const { facts, kind } = parameters;
  if (!facts || parameters.known(written)) return undefined;
  const prefix = Object.keys(facts.prefixes ?? {}).find((start) =>
    written.toLowerCase().startsWith(start.toLowerCase()),
  );
  if (prefix) return prefix + written.slice(prefix.length);
  const unprefixed = reservedFor(kind)?.keys.find(({ key }) => key === RESERVED_PREFIX + written.toLowerCase())?.key;
  const offered = Object.entries(facts.parameters).flatMap(([key, { internal }]) => (internal ? [] : key));
  const near = unprefixed ?? meant(written, offered);
  return (near && parameters.known(near)?.facts.replacement) ?? near;
}

export function unknownKeyFault(at: Field, parameters: Parameters, facts: ClassFacts): Fault | undefined {
  const { chunk, who, kind } = parameters;
  const blocks = facts.unknownKeys === 'refused';
  // The sidecar still reads the old spelling, so it works wherever the driver lets it pass.
  if (kind === 'StorageClass' && isOldFsTypeKey(at.name) && !blocks) return undefined;

  const wrong = Object.entries(facts.wrongKeys ?? {}).find(([key]) => key.toLowerCase() === at.name.toLowerCase())?.[1];
  const isField =
    wrong?.field ?? (kind === 'StorageClass' && at.parent?.parent?.get(at.name).spec ? at.name : undefined);
  const near = wrong ? wrong.key : isField ? undefined : keyMeant(at.name, parameters);
  const right = near !== undefined && !parameters.find(near) ? near : undefined;
  const advice = isField
    ? ` Use the class's own field ${isField}, outside parameters.`
    : wrong && !right
      ? ' Remove it.'
      : didYouMean(right);

  const isNeeded = right !== undefined && isCalledFor(right, facts);
  const isSlip = facts.unknownKeys === 'ignored' ? advice !== '' : isNeeded;
  const effect = blocks
    ? `is not a ${kind} parameter of ${who}, which refuses unknown keys, so ${parameters.outcome}.`
    : isSlip
      ? `is not a parameter of ${who}, which ignores it without a word.`
      : `is not among the parameters that Kubestow knows for ${who}. Unless your version reads it, it does nothing.`;
  return {
    code: 'unknown-parameter',
    at,
    on: 'key',
    blocks: blocks || isNeeded,
    severity: blocks || isSlip ? 'warning' : 'hint',
    message: `${quoted(at.name)} ${effect}${advice}`,
    fixes: () => (right ? [renameFix(chunk, at, right)] : isField ? [] : [removalFix(chunk, at)]),
  };
}

function isCalledFor(key: string, { parameters, rules = [] }: ClassFacts): boolean {
  return (
    parameters[key]?.required === true ||
    rules.some((rule) => 'needsOneOf' in rule && !rule.when && rule.needsOneOf.includes(key))
  );
}

export function deprecationFault(at: Field, { facts }: KnownKey, parameters: Parameters): Fault | undefined {
  const { replacement, deprecated } = facts;
  if (!deprecated || (replacement === FS_TYPE_KEY && parameters.find(FS_TYPE_KEY))) return undefined;
  const right = replacement !== undefined && !parameters.find(replacement) ? replacement : undefined;
  return {
    code: 'deprecated-parameter',
    at,
    on: 'key',
    message: `${labelOf(at)} is deprecated in ${parameters.who}${replacement ? `. Write ${replacement}.` : ' and does nothing. Remove it.'}`,
    fixes: () => [right ? renameFix(parameters.chunk, at, right) : removalFix(parameters.chunk, at)],
  };
}
