import type { Field } from './field';

export interface Requirement {
  readonly key: string;
  readonly operator: 'In' | 'NotIn' | 'Exists' | 'DoesNotExist';
  readonly values: readonly string[];
}

export type Labels = ReadonlyMap<string, string>;

const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist'] as const;

/** Undefined if any part is unknown. */
export function readLabels(field: Field): Labels | undefined {
  if (field.absent) return new Map();
  const { entries } = field;
  if (field.node?.type !== 'map' || entries.some((label) => label.entry?.placeholder || label.text === undefined))
    return undefined;
  return new Map(entries.map((label) => [label.name, label.text ?? '']));
}

function readExpression(expression: Field): Requirement | undefined {
  const key = expression.get('key').string;
  const operator = OPERATORS.find((known) => known === expression.get('operator').string);
  const values = expression.get('values');
  const isKnown = values.absent || (values.node?.type === 'list' && values.strings.length === values.items.length);
  return key && operator && isKnown ? { key, operator, values: values.strings } : undefined;
}

/** Undefined if any part is unknown. */
export function readSelector(selector: Field): Requirement[] | undefined {
  const labels = readLabels(selector.get('matchLabels'));
  const list = selector.get('matchExpressions');
  const expressions = list.items.flatMap((expression) => readExpression(expression) ?? []);
  if (!labels || expressions.length < list.items.length || !(list.absent || list.node?.type === 'list'))
    return undefined;
  return [
    ...Array.from(labels, ([key, value]): Requirement => ({ key, operator: 'In', values: [value] })),
    ...expressions,
  ];
}

export function satisfies(labels: Labels, { key, operator, values }: Requirement): boolean {
  const value = labels.get(key);
  if (operator === 'Exists' || operator === 'DoesNotExist') return (value !== undefined) === (operator === 'Exists');
  return (value !== undefined && values.includes(value)) === (operator === 'In');
}

/** As kubectl's `--selector` writes it. */
export function requirementText({ key, operator, values }: Requirement): string {
  if (operator === 'Exists' || operator === 'DoesNotExist') return operator === 'Exists' ? key : `!${key}`;
  if (values.length === 1) return `${key}${operator === 'In' ? '=' : '!='}${values.join('')}`;
  return `${key} ${operator.toLowerCase()} (${values.join(',')})`;
}
