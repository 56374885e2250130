// What the rules about drivers share.
import { PARAMETER_KINDS, type ParameterKind } from '../../catalog/drivers';
import type { Release } from '../../catalog/releases';
import { NO_PROVISIONER } from '../../cluster/binding/binder';
import { Parameters } from '../../cluster/parameters';
import { removeEntry, replaceKey, setValue } from '../../model/edits';
import type { Field } from '../../model/field';
import { quoted } from '../../text/wording';
import type { Check, FindingInput, Fix, Rule } from '../rule';

export interface DriverFinding extends FindingInput {
  readonly rule: Rule;
  /** No volume is provisioned while this stands, so it explains a claim that is Pending. */
  readonly blocks?: boolean;
}

interface DriverCheck extends Check {
  readonly find: (parameters: Parameters, release: Release) => Iterable<DriverFinding>;
}

/** A check of the objects that pass settings to a driver. */
export function driverCheck(
  rules: readonly Rule[],
  find: DriverCheck['find'],
  kinds: readonly ParameterKind[] = PARAMETER_KINDS,
): DriverCheck {
  return {
    rules,
    kinds,
    find,
    run(object, { release, report }) {
      const parameters = Parameters.of(object, release);
      if (!parameters || parameters.driverField.string === NO_PROVISIONER) return;
      for (const finding of find(parameters, release)) report(finding.rule, finding);
    },
  };
}

export const HOW_TO_CHANGE_A_CLASS =
  "A StorageClass's parameters are immutable, so delete the class and create it again. Volumes that exist are not affected.";

export const HOW_TO_CHANGE_A_VOLUME =
  "Deleting a PersistentVolume can delete its disk, so set `persistentVolumeReclaimPolicy: Retain` first: a volume's source is immutable, and changing it means creating the volume again.";

export const renameFix = ({ chunk }: Parameters, field: Field, key: string): Fix => ({
  title: `Change to ${key}`,
  edits: replaceKey(chunk, field, key),
});

export const valueFix = ({ chunk }: Parameters, field: Field, value: string): Fix => ({
  title: `Change to ${quoted(value)}`,
  edits: setValue(chunk, field, value),
});

export const settingFix = (parameters: Parameters, key: string, value: string): Fix => ({
  title: `Set ${key} to ${quoted(value)}`,
  edits: setValue(parameters.chunk, parameters.find(key) ?? parameters.field.get(key), value),
});

export const removalFix = ({ chunk }: Parameters, field: Field): Fix => ({
  title: `Remove ${field.name}`,
  edits: removeEntry(chunk, field),
});

export const didYouMean = (word: string | undefined): string => (word === undefined ? '' : ` Did you mean ${word}?`);
