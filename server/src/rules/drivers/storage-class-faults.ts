// Where a known driver and the fields of a StorageClass outside `parameters` do not go together.
import { addEntries, replaceValue, setValue } from '../../model/edits';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { Fix } from '../rule';
import { listed, quoted } from '../../text/wording';
import { labelOf } from '../../model/field-label';
import type { Driver } from '../../catalog/drivers';
import { didYouMean, meant, removalFix, valueFix, type Fault } from './fault';
import { isFillInText } from '../../text/wording';
import type { KnownKey, Parameters } from '../../cluster/parameters';
import { reservedFor, type SecretPair } from '../../catalog/reserved-parameters';
import { findHalf } from './reserved-faults';

function* missingSecrets(
  { root, chunk }: KubeObject,
  parameters: Parameters,
  { secrets = [] }: Driver,
): Iterable<Fault> {
  const reserved = reservedFor('StorageClass');
  if (!reserved || secrets.length === 0 || parameters.entries.length === 0) return;
  const isMissing = ({ name, namespace }: SecretPair): boolean =>
    [name, namespace].every((half) => parameters.isSet(half.key) === false && !findHalf(half, parameters, reserved));
  if (reserved.pairs.some((pair) => pair.id === '' && !isMissing(pair))) return;

  const fixes = (pairs: readonly SecretPair[]) => (): Fix[] => {
    const model = reserved.pairs.find((pair) => parameters.find(pair.name.key));
    const copied = (half: 'name' | 'namespace'): string =>
      (model && parameters.find(model[half].key)?.string) ?? `<secret-${half}>`;
    const entries = pairs.flatMap((pair) => [
      [pair.name.key, copied('name')] as const,
      [pair.namespace.key, copied('namespace')] as const,
    ]);
    return [
      {
        title: `Add the ${listed(
          pairs.map(({ id }) => id),
          'and',
        )} secret keys`,
        edits: addEntries(chunk, parameters.field, Object.fromEntries(entries)),
      },
    ];
  };
  const fault = (at: Field, pairs: readonly SecretPair[], ending: string): Fault => {
    const purposes = pairs.map(({ purpose }) => purpose).join(', or for ');
    const keys = listed(
      pairs.map(({ name }) => name.key),
      'and',
    );
    const message = `This class gives ${parameters.who} no Secret for ${purposes}. Add ${keys}, with the namespace key beside it. ${ending}`;
    return {
      code: 'missing-driver-secret',
      at,
      message: message.trim(),
      fixes: fixes(pairs),
      blocks: pairs.some(({ id }) => id === 'provisioner'),
    };
  };

  const missing = reserved.pairs.filter((pair) => secrets.includes(pair.id) && isMissing(pair));
  const forExpansion = missing.filter(({ id }) => id.endsWith('-expand'));
  const forAnyUse = missing.filter((pair) => !forExpansion.includes(pair));
  if (forAnyUse.length > 0) yield fault(parameters.field, forAnyUse, '');
  const expansion = root.get('allowVolumeExpansion');
  if (forExpansion.length > 0 && expansion.boolean) {
    yield fault(
      expansion,
      forExpansion,
      'Resizing fails without it, and volumes that exist already do not get it afterwards.',
    );
  }
}

function* immediateBinding(
  { root, chunk }: KubeObject,
  parameters: Parameters,
  { zonal, zonalUnless }: Driver,
): Iterable<Fault> {
  const mode = root.get('volumeBindingMode');
  const isImmediate = mode.absent || mode.string === 'Immediate';
  if (!zonal || !isImmediate || !root.get('allowedTopologies').empty || !parameters.admits({ unless: zonalUnless }))
    return;
  yield {
    code: 'zonal-immediate-binding',
    at: mode.absent ? root.get('provisioner') : mode,
    message:
      `With Immediate binding${mode.absent ? ', the default,' : ''} ${parameters.who} picks a zone before the pod is scheduled, ` +
      'perhaps one where the pod cannot run. Set volumeBindingMode to WaitForFirstConsumer.',
    fixes: () => [
      { title: 'Set volumeBindingMode to WaitForFirstConsumer', edits: setValue(chunk, mode, 'WaitForFirstConsumer') },
    ],
  };
}

export function* mountOptionFaults(options: Field, { refusedMountOptions = [], title }: Driver): Iterable<Fault> {
  for (const at of options.items) {
    if (!refusedMountOptions.includes(at.string?.toLowerCase() ?? '')) continue;
    yield {
      code: 'unsupported-by-driver',
      at,
      message: `The ${title} driver refuses the mount option ${at.string}. Remove it.`,
    };
  }
}

function* fsTypeFaults(parameters: Parameters, { fsTypes }: Driver): Iterable<Fault> {
  const at = parameters.fsType;
  const text = at?.string;
  if (!fsTypes || !at || !text || isFillInText(text) || fsTypes.includes(text.toLowerCase())) return;
  const right = meant(text, fsTypes);
  yield {
    code: 'invalid-parameter-value',
    at,
    message: `${labelOf(at)}: ${quoted(text)} is not supported by ${parameters.who}, which takes ${listed(fsTypes)}.${didYouMean(right)}`,
    fixes: () => (right ? [valueFix(parameters.chunk, at, right)] : []),
  };
}

/** A directory that every claim of the class gets, and that goes when any one of them does. */
export function sharedDirectoryFault(
  at: Field,
  { facts: { directory } }: KnownKey,
  parameters: Parameters,
): Fault | undefined {
  const text = at.string;
  const policy = parameters.field.parent?.get('reclaimPolicy');
  if (!directory || !text || isFillInText(text) || !(policy?.absent || policy?.string === 'Delete')) return undefined;
  const { uniqueWith, keptWhen, movedWhen } = directory;
  if (
    uniqueWith.some((tokens) => tokens.every((token) => text.includes(token))) ||
    parameters.holds(keptWhen) !== false
  )
    return undefined;

  const isMoved = movedWhen !== undefined && parameters.holds(movedWhen) === true;
  const token = uniqueWith[0]?.join('/') ?? '';
  const keeping = Object.entries(keptWhen).flatMap(([key, test]) =>
    Array.isArray(test) ? [{ key, value: String(test[0]) }] : [],
  );
  const { chunk, field } = parameters;
  return {
    code: 'shared-subdirectory',
    at,
    severity: isMoved ? 'info' : 'warning',
    message:
      `${labelOf(at)}: ${quoted(text)} can be the same directory for several claims, and deleting one of them ` +
      `${isMoved ? 'renames it under the others' : 'erases the files of all'}. ` +
      `Put ${listed([`${token} in it`, ...keeping.map(({ key, value }) => `set ${key} to ${value}`)])}.`,
    fixes: () => [
      { title: `Add ${token} to the path`, edits: replaceValue(chunk, at, `${text.replace(/\/$/, '')}/${token}`) },
      ...keeping.map(({ key, value }) => ({
        title: `Set ${key} to ${value}`,
        edits: setValue(chunk, parameters.find(key) ?? field.get(key), value),
      })),
    ],
  };
}

export function* storageClassFaults(storageClass: KubeObject, parameters: Parameters, driver: Driver): Iterable<Fault> {
  const { root, chunk } = storageClass;
  yield* fsTypeFaults(parameters, driver);
  yield* missingSecrets(storageClass, parameters, driver);
  yield* mountOptionFaults(root.get('mountOptions'), driver);
  if (parameters.isFinal) yield* immediateBinding(storageClass, parameters, driver);
  const at = root.get('allowVolumeExpansion');
  if (driver.expands === false && at.boolean) {
    const message = `The ${driver.title} driver does not enlarge volumes, so a raised request is accepted and never met. Remove allowVolumeExpansion.`;
    yield { code: 'unsupported-by-driver', at, message, fixes: () => [removalFix(chunk, at)] };
  }
}
