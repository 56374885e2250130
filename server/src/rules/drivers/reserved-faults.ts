// What the CSI sidecars refuse before any driver is asked.
import { addEntries, replaceValue } from '../../model/edits';
import type { Field } from '../../model/field';
import { listed, quoted } from '../../text/wording';
import { labelOf } from '../../model/field-label';
import { didYouMean, meant, removalFix, renameFix, tokenMeant, unknownTokens, type Fault } from './fault';
import type { Parameters } from '../../cluster/parameters';
import {
  FS_TYPE_KEY,
  isOldFsTypeKey,
  RESERVED_PREFIX,
  reservedFor,
  type Reserved,
  type ReservedKey,
  type SecretPair,
} from '../../catalog/reserved-parameters';

/** The reserved key that a written one is, once was, or narrowly misses. */
export function reservedKeyMeant(written: string, { keys }: Reserved): ReservedKey | undefined {
  const exact = keys.find(({ key, formerly }) => key === written || (formerly === written && key !== FS_TYPE_KEY));
  if (exact) return exact;
  const near = meant(
    written,
    keys.map(({ key }) => key),
  );
  return keys.find(({ key }) => key === near);
}

/** Whether the checks of reserved keys, and not those of a driver, have the say on a key. */
export function isReservedMatter(written: string, { kind }: Parameters): boolean {
  const reserved = reservedFor(kind);
  return (
    written.startsWith(RESERVED_PREFIX) || (reserved !== undefined && reservedKeyMeant(written, reserved) !== undefined)
  );
}

/** Where half of a pair is written, however badly. */
export function findHalf(half: ReservedKey, parameters: Parameters, reserved: Reserved): Field | undefined {
  return parameters.find(half.key) ?? parameters.entries.find(({ name }) => reservedKeyMeant(name, reserved) === half);
}

function* keyFaults(at: Field, parameters: Parameters, reserved: Reserved): Iterable<Fault> {
  const { chunk, outcome } = parameters;
  const intended = reservedKeyMeant(at.name, reserved);
  const successor = isOldFsTypeKey(at.name) ? FS_TYPE_KEY : intended?.formerly === at.name ? intended.key : undefined;
  if (successor && parameters.kind === 'StorageClass' && parameters.find(successor)) {
    const message = `${labelOf(at)} is the older spelling of ${successor}. The provisioner refuses both together, so ${outcome}. Remove ${labelOf(at)}.`;
    yield {
      code: 'conflicting-parameters',
      at,
      on: 'key',
      message,
      blocks: true,
      fixes: () => [removalFix(chunk, at)],
    };
  } else if (intended && intended.key === successor) {
    const message = `${at.name} is deprecated. Write ${successor}.`;
    yield { code: 'deprecated-parameter', at, on: 'key', message, fixes: () => [renameFix(chunk, at, successor)] };
  } else if (reserved.addedBySidecar.includes(at.name)) {
    const message = `${at.name} is filled in by the CSI sidecar, which refuses it from a class, so ${outcome}. Remove it.`;
    yield {
      code: 'unknown-reserved-parameter',
      at,
      on: 'key',
      message,
      blocks: true,
      fixes: () => [removalFix(chunk, at)],
    };
  } else if (intended?.key !== at.name && (intended || at.name.startsWith(RESERVED_PREFIX))) {
    const blocks = at.name.startsWith(RESERVED_PREFIX);
    const effect = blocks
      ? `The CSI sidecar refuses unknown keys under ${RESERVED_PREFIX}, so ${outcome}.`
      : 'The CSI sidecar does not read it.';
    const message = `${quoted(at.name)} is not a reserved key. ${effect}${didYouMean(intended?.key)}`;
    const fix =
      intended && !parameters.find(intended.key)
        ? () => [renameFix(chunk, at, intended.key)]
        : () => [removalFix(chunk, at)];
    yield { code: 'unknown-reserved-parameter', at, on: 'key', message, blocks, fixes: fix };
  }
}

function* halfFaults(at: Field, { tokens = [] }: ReservedKey, { chunk, outcome }: Parameters): Iterable<Fault> {
  if (at.empty) {
    const message = `${labelOf(at)} is empty, which the CSI sidecar refuses, so ${outcome}. Fill it in, or remove both keys of the pair.`;
    yield { code: 'incomplete-secret-pair', at, message, blocks: true };
  }
  const text = at.string ?? '';
  const [token] = unknownTokens(text, tokens);
  if (token === undefined) return;
  const right = tokenMeant(token, tokens);
  yield {
    code: 'invalid-parameter-value',
    at,
    blocks: true,
    message: `The CSI sidecar cannot fill in ${quoted(token)} in ${labelOf(at)}, so ${outcome}. It knows ${listed(tokens, 'and')}.`,
    fixes: () =>
      right
        ? [
            {
              title: `Change to ${right}`,
              edits: replaceValue(
                chunk,
                at,
                text.replaceAll(token, () => right),
              ),
            },
          ]
        : [],
  };
}

function* pairFaults(pair: SecretPair, parameters: Parameters, reserved: Reserved): Iterable<Fault> {
  for (const [half, other] of [
    [pair.name, pair.namespace],
    [pair.namespace, pair.name],
  ] as const) {
    const at = parameters.find(half.key) ?? parameters.find(half.formerly ?? half.key);
    if (!at) continue;
    if (parameters.isSet(other.key) !== false || findHalf(other, parameters, reserved)) {
      yield* halfFaults(at, half, parameters);
      continue;
    }
    // The other pairs of a class mostly name the same Secret.
    const twins = reserved.pairs.map(
      (twin) => parameters.find((other === pair.name ? twin.name : twin.namespace).key)?.string,
    );
    const value = twins.find(Boolean) ?? (other === pair.name ? '<secret-name>' : '<namespace>');
    yield {
      code: 'incomplete-secret-pair',
      at,
      on: 'key',
      blocks: true,
      message: `${at.name} needs ${other.key} beside it. The CSI sidecar refuses half a pair, so ${parameters.outcome}.`,
      fixes: () => [
        { title: `Add ${other.key}`, edits: addEntries(parameters.chunk, parameters.field, { [other.key]: value }) },
      ],
    };
  }
}

export function* reservedFaults(parameters: Parameters): Iterable<Fault> {
  const reserved = reservedFor(parameters.kind);
  if (!reserved) return;
  for (const entry of parameters.entries) yield* keyFaults(entry, parameters, reserved);
  for (const pair of reserved.pairs) yield* pairFaults(pair, parameters, reserved);
}
