import { reservedFor, type SecretPair } from '../../catalog/reserved-parameters';
import { findReserved } from '../../cluster/parameter-spelling';
import type { Parameters } from '../../cluster/parameters';
import { addEntries } from '../../model/edits';
import type { Field } from '../../model/field';
import { listed } from '../../text/wording';
import type { Fix, Rule } from '../rule';
import { driverCheck, type DriverFinding } from './check';

const incompletePair: Rule = {
  code: 'incomplete-secret-pair',
  severity: 'warning',
  summary: "A Secret's name is given without its namespace, or the other way round.",
  description:
    'Each `…-secret-name` key needs its `…-secret-namespace` key, and neither may be empty. The CSI sidecar refuses anything less.',
};

const missingSecret: Rule = {
  code: 'missing-driver-secret',
  severity: 'warning',
  summary: 'A class or a volume names no Secret for an operation that its driver needs one for.',
  description:
    'Add the pair of keys for that operation, or `csi.storage.k8s.io/secret-name` and `…/secret-namespace`, which stand in for all pairs. ' +
    'A volume takes its Secrets from the class when it is provisioned, so adding one for expansion does not help the volumes that exist. ' +
    'A static volume names its own, in `nodeStageSecretRef`.',
};

function* incompletePairs(parameters: Parameters, pairs: readonly SecretPair[]): Iterable<DriverFinding> {
  const { chunk, field, outcome } = parameters;
  for (const pair of pairs) {
    for (const [part, otherPart] of [
      ['name', 'namespace'],
      ['namespace', 'name'],
    ] as const) {
      const half = pair[part];
      const other = pair[otherPart];
      const at = parameters.find(half.key) ?? parameters.find(half.formerly ?? half.key);
      if (!at) continue;
      if (parameters.isSet(other.key) === false && !findReserved(other, parameters)) {
        // The other pairs of a class mostly name the same Secret.
        const usual = pairs.map((twin) => parameters.find(twin[otherPart].key)?.string).find(Boolean);
        const entry = { [other.key]: usual ?? `<secret-${otherPart}>` };
        const fixes = (): Fix[] => [{ title: `Add ${other.key}`, edits: addEntries(chunk, field, entry) }];
        const message = `${at.name} needs ${other.key} beside it. The CSI sidecar refuses half a pair, so ${outcome}.`;
        yield { rule: incompletePair, at, on: 'key', blocks: true, message, fixes };
      } else if (at.empty) {
        const message = `${at.name} is empty, which the CSI sidecar refuses, so ${outcome}. Fill it in, or remove both keys of the pair.`;
        yield { rule: incompletePair, at, message, blocks: true };
      }
    }
  }
}

function additionFix(parameters: Parameters, missing: readonly SecretPair[], all: readonly SecretPair[]): Fix {
  const model = all.find((pair) => parameters.find(pair.name.key));
  const entries = missing.flatMap((pair) =>
    (['name', 'namespace'] as const).map(
      (part) => [pair[part].key, (model && parameters.find(model[part].key)?.string) ?? `<secret-${part}>`] as const,
    ),
  );
  return {
    title: `Add the ${listed(
      missing.map(({ id }) => id),
      'and',
    )} secret keys`,
    edits: addEntries(parameters.chunk, parameters.field, Object.fromEntries(entries)),
  };
}

function* missingFromClass(parameters: Parameters, all: readonly SecretPair[]): Iterable<DriverFinding> {
  const needed = parameters.driver?.secrets;
  if (!needed || parameters.mayBeOnlyALabel) return;
  const isMissing = ({ name, namespace }: SecretPair): boolean =>
    [name, namespace].every((half) => parameters.isSet(half.key) === false && !findReserved(half, parameters));
  if (all.some((pair) => pair.id === '' && !isMissing(pair))) return;

  const finding = (at: Field, pairs: readonly SecretPair[], ending = ''): DriverFinding => {
    const purposes = pairs.map(({ purpose }) => purpose).join(', or for ');
    const keys = listed(
      pairs.map(({ name }) => name.key),
      'and',
    );
    return {
      rule: missingSecret,
      at,
      message: `This class gives ${parameters.who} no Secret for ${purposes}. Add ${keys}, with the namespace key beside it.${ending}`,
      fixes: () => [additionFix(parameters, pairs, all)],
      blocks: pairs.some(({ id }) => id === 'provisioner'),
    };
  };
  const missing = all.filter((pair) => needed.includes(pair.id) && isMissing(pair));
  const forExpansion = missing.filter(({ id }) => id.endsWith('-expand'));
  const forAnyUse = missing.filter((pair) => !forExpansion.includes(pair));
  if (forAnyUse.length > 0) yield finding(parameters.field, forAnyUse);
  const expansion = parameters.object.root.get('allowVolumeExpansion');
  if (forExpansion.length > 0 && expansion.boolean)
    yield finding(
      expansion,
      forExpansion,
      ' Expansion fails without it, and volumes that exist do not get it afterwards.',
    );
}

function* missingFromVolume({ object, driver, who, outcome }: Parameters): Iterable<DriverFinding> {
  const csi = object.root.at('spec.csi');
  if (!driver?.secrets?.includes('node-stage') || !csi.get('nodeStageSecretRef').absent) return;
  const message = `This volume gives ${who} no Secret to mount it with, so ${outcome}. Add nodeStageSecretRef.`;
  yield { rule: missingSecret, at: csi, on: 'key', message };
}

export const secrets = driverCheck([incompletePair, missingSecret], function* (parameters) {
  const pairs = reservedFor(parameters.kind)?.pairs ?? [];
  yield* incompletePairs(parameters, pairs);
  if (parameters.kind === 'StorageClass') yield* missingFromClass(parameters, pairs);
  if (parameters.kind === 'PersistentVolume') yield* missingFromVolume(parameters);
});
