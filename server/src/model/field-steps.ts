// Between fields and the paths of the catalog's kinds.
import { EVERY_ITEM, type Steps } from '../catalog/kinds';
import type { Field } from './field';

/** The way to a field from `root`; without one, from the top of its resource, which for a claim template is the workload. */
export function stepsTo(field: Field, root?: Field): Steps {
  const { parent, key } = field;
  return parent && key !== undefined && field !== root ? [...stepsTo(parent, root), key] : [];
}

export const fieldAt = (root: Field, steps: Steps): Field =>
  steps.reduce((field, step) => (typeof step === 'number' ? field.item(step) : field.get(step)), root);

/** The fields that a pattern stands for, written or not. */
export function fieldsAt(root: Field, pattern: readonly string[]): Field[] {
  const list = pattern.indexOf(EVERY_ITEM);
  if (list < 0) return [fieldAt(root, pattern)];
  return fieldAt(root, pattern.slice(0, list)).items.flatMap((item) => fieldsAt(item, pattern.slice(list + 1)));
}
