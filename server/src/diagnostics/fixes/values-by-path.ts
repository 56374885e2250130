import type { Field } from '../../model/field';

/** Each scalar and empty collection at or below a field, to compare two versions of an object. */
export function valuesByPath(top: Field): Map<string, { field: Field; text: string }> {
  const values = new Map<string, { field: Field; text: string }>();
  const visit = (field: Field): void => {
    const { node, children } = field;
    if (children.length > 0) children.forEach(visit);
    else values.set(field.path, { field, text: node?.type === 'scalar' ? node.source : '' });
  };
  visit(top);
  return values;
}
