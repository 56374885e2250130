// Fields with a list of values.
import { existsIn, releaseName } from '../../catalog/releases';
import { nearest } from '../../text/spelling';
import type { FieldSpec } from '../../catalog/structure';
import type { Field } from '../../model/field';
import type { Fix, Rule } from '../rule';
import { listed, quoted } from '../../text/wording';
import { invalidValue, unavailableValue } from './codes';
import type { Validator } from './validator';

export const unrecognisedValue: Rule = {
  code: 'unrecognised-value',
  severity: 'warning',
  summary: 'The server stores this value, but nothing understands it.',
  description:
    'Most of a status is not validated, so `phase: bound` is accepted and then matches nothing. Controllers may add condition types of their own, so a type is flagged only where it looks like a misspelling of a known one.',
};

const EMPTY_MEANS_DEFAULT = ['PersistentVolumeSpec.persistentVolumeReclaimPolicy', 'StorageClass.reclaimPolicy'];
const ABBREVIATIONS = new Map(
  Object.entries({ RWO: 'ReadWriteOnce', ROX: 'ReadOnlyMany', RWX: 'ReadWriteMany', RWOP: 'ReadWriteOncePod' }),
);

export function checkValue(field: Field, spec: FieldSpec, validator: Validator): void {
  const { release } = validator;
  // A null in a list or map is an empty string, where a null field is unset.
  const text = field.parent?.shape?.kind === 'object' ? field.string : field.text;
  const known = spec.values?.find(({ value }) => value === text);
  if (text === undefined || !spec.values || (known && (spec.open || existsIn(known, release)))) return;
  if (text === '' && (spec.open || EMPTY_MEANS_DEFAULT.includes(spec.id))) return;

  const allowed = spec.values
    .filter((value) => value.value !== '' && existsIn(value, release))
    .map(({ value }) => value);
  if (known) {
    const successor = release > known.until ? known.replacedBy : undefined;
    const message = successor
      ? `${text} was replaced by ${successor} in Kubernetes ${releaseName(known.until + 1)}.`
      : `${text} is accepted from Kubernetes ${releaseName(known.since)}, and the target is ${releaseName(release)}. Use ${listed(allowed)}.`;
    return validator.report(unavailableValue, {
      at: field,
      message,
      fixes: () =>
        successor ? [validator.fromRelease(known.until + 1, validator.replacement(field, successor, true))] : [],
    });
  }

  const spelledOut = allowed.find(
    (value) => value === ABBREVIATIONS.get(text.toUpperCase()) || value.toLowerCase() === text.toLowerCase(),
  );
  const meant = spelledOut ?? nearest(text, allowed) ?? (text.length > 8 ? nearest(text, allowed, 6) : undefined);
  if (spec.id === 'PersistentVolumeClaimCondition.type' && !nearest(text, allowed)) return;
  const advice = meant ? `Did you mean ${meant}?` : `Use ${listed(allowed)}.`;
  const fixes = (): Fix[] =>
    (meant ? [meant] : allowed).map((value) => validator.replacement(field, value, value === spelledOut));
  const verdict = spec.open
    ? `The server stores ${quoted(text)}, but it is not a known value of ${spec.name}`
    : `${quoted(text)} is not a value of ${spec.name}`;
  validator.report(spec.open ? unrecognisedValue : invalidValue, {
    at: field,
    message: `${verdict}. ${advice}`,
    fixes,
  });
}
