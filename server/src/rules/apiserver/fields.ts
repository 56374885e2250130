// One walk over an object, for all that the catalog says about single fields.
import { existsIn } from '../../catalog/releases';
import type { Field } from '../../model/field';
import type { Check } from '../rule';
import { invalidValue, missingField, outOfRange, unavailableValue } from './codes';
import { Validator } from './validator';
import { checkFormat, invalidQuantity, invalidTime } from './formats';
import { droppedField, reportDropped, reportUnavailable, unavailableField } from './lifetimes';
import { checkValue, unrecognisedValue } from './values';

/** Parts that the server decodes and then ignores, or whose rules depend on more than the catalog knows. */
function isValidatedElsewhere({ spec }: Field, { object }: Validator): boolean {
  if (spec?.name === 'dataSource' || spec?.name === 'dataSourceRef') return true;
  return object.owner !== undefined && (spec?.name === 'status' || spec?.name === 'metadata');
}

function checkRequired(parent: Field, validator: Validator): void {
  if (parent.shape?.kind !== 'object') return;
  // A custom resource asks only that the key is there.
  const takesEmpty = validator.object.kindSpec?.custom === true && !parent.path.startsWith('metadata');
  for (const spec of parent.shape.type.fields.values()) {
    if (!spec.required || (spec.name === 'capacity' && parent.name === 'inlineVolumeSpec')) continue;
    const field = parent.get(spec.name);
    if (field.absent || (spec.shape.kind !== 'object' && !takesEmpty)) validator.required(field);
  }
}

function visit(field: Field, validator: Validator, isValidated: boolean): void {
  const { spec, shape, parent } = field;
  if (!shape) return;
  const isElement = parent !== undefined && parent.shape?.kind !== 'object';
  if (spec && !isElement) {
    if (!existsIn(spec, validator.release)) return reportUnavailable(field, spec, validator);
    const isDropped = !validator.releaseKeeps(field);
    if (isDropped && (isValidated || spec.name === 'namespace')) reportDropped(field, spec, validator);
    isValidated &&= !isDropped && !isValidatedElsewhere(field, validator);
  }
  checkFormat(field, validator);
  if (isValidated && spec?.values && shape.kind === 'string') checkValue(field, spec, validator);
  if (isValidated && (field.present || isElement)) checkRequired(field, validator);
  const holdsChildren =
    field.node?.type === 'list' ? shape.kind === 'list' : shape.kind === 'map' || shape.kind === 'object';
  if (holdsChildren) for (const child of field.children) visit(child, validator, isValidated);
}

export const fields: Check = {
  rules: [
    missingField,
    invalidValue,
    outOfRange,
    invalidQuantity,
    invalidTime,
    unavailableField,
    unavailableValue,
    droppedField,
    unrecognisedValue,
  ],
  run(object, context) {
    if (object.role !== 'list') visit(object.root, new Validator(object, context), true);
  },
};
