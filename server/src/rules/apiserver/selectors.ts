// Label selectors, node affinity and topology terms.
import type { Field } from '../../model/field';
import { forbiddenField } from './codes';
import type { Validator } from './validator';
import { checkLabels } from './metadata';
import { dnsSubdomain, labelValue, qualifiedName } from './names';

// Older servers do not look at the form of an expression's values.
const SELECTOR_VALUES_CHECKED_SINCE = 26;
const AFFINITY_VALUES_CHECKED_SINCE = 33;

function checkExactlyOneValue(values: Field, operator: string, validator: Validator): void {
  validator.required(values, ` with the operator ${operator}`);
  if (values.items.length > 1 && validator.hasNoTemplateBranches)
    validator.invalid(values, `must hold exactly one value with the operator ${operator}`);
}

function checkExpression(expression: Field, checksValues: boolean, validator: Validator): void {
  const values = expression.get('values');
  const operator = expression.get('operator').string ?? '';
  validator.optionalName(expression.get('key'), qualifiedName);
  if (operator === 'In' || operator === 'NotIn') validator.required(values, ` with the operator ${operator}`);
  if (operator === 'Gt' || operator === 'Lt') {
    if (expression.shape?.kind === 'object' && expression.shape.type.name === 'NodeSelectorRequirement')
      checkExactlyOneValue(values, operator, validator);
  } else if (
    (operator === 'Exists' || operator === 'DoesNotExist') &&
    values.items.length > 0 &&
    validator.hasNoTemplateBranches
  ) {
    validator.remove(forbiddenField, values, `The operator ${operator} takes no values.`);
  }
  if (checksValues) for (const value of values.items) validator.name(value, labelValue, 'a label value');
}

export function checkLabelSelector(selector: Field, validator: Validator): void {
  checkLabels(selector.get('matchLabels'), validator);
  for (const expression of selector.get('matchExpressions').items)
    checkExpression(expression, validator.release >= SELECTOR_VALUES_CHECKED_SINCE, validator);
}

function checkFieldExpression(expression: Field, validator: Validator): void {
  const key = expression.get('key');
  const operator = expression.get('operator');
  const values = expression.get('values');
  if (operator.string === 'In' || operator.string === 'NotIn') checkExactlyOneValue(values, operator.string, validator);
  else if (operator.string) validator.invalid(operator, 'must be In or NotIn under matchFields');
  if (key.string === 'metadata.name')
    for (const value of values.items) validator.name(value, dnsSubdomain, "a node's name");
  else if (key.string)
    validator.invalid(key, 'must be metadata.name under matchFields. Labels go under matchExpressions');
}

export function checkNodeAffinity(affinity: Field, validator: Validator): void {
  for (const term of affinity.at('required.nodeSelectorTerms').items) {
    for (const expression of term.get('matchExpressions').items)
      checkExpression(expression, validator.release >= AFFINITY_VALUES_CHECKED_SINCE, validator);
    for (const expression of term.get('matchFields').items) checkFieldExpression(expression, validator);
  }
}

/** Equal for terms that allow the same topologies; undefined where part of the term is unknown. */
function identityOfTerm(term: Field): string | undefined {
  const expressions = term.get('matchLabelExpressions');
  const parts = expressions.items.map((expression) => [
    expression.get('key').text,
    ...expression
      .get('values')
      .items.map((value) => value.text)
      .sort(),
  ]);
  const isKnown = parts.length > 0 && parts.every((part) => part.length > 1 && !part.includes(undefined));
  return isKnown ? JSON.stringify(parts.sort()) : undefined;
}

export function checkTopologies(topologies: Field, validator: Validator): void {
  for (const term of topologies.items) {
    validator.required(term.get('matchLabelExpressions'));
    const expressions = term.get('matchLabelExpressions').items;
    for (const expression of expressions) {
      validator.optionalName(expression.get('key'), qualifiedName);
      validator.unique(expression.get('values').items, 'value');
    }
    validator.unique(
      expressions.map((expression) => expression.get('key')),
      'key',
    );
  }
  validator.unique(topologies.items, 'topology term', identityOfTerm);
}
