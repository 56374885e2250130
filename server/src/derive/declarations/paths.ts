// The paths, conditions and name patterns of a row. docs/declarations.md describes them.
import type { Field } from '../../model/field';
import { fieldOf, isKnown, textOf } from './compose';
import type { OneOrMore } from './rows';

const UNKNOWN = '{{ ? }}';

export interface PathScope {
  /** What a path that starts with `/` counts from. */
  readonly root: Field;
  /** What any other path counts from. */
  readonly site: Field;
  /** `$name` and its like, without the `$`. */
  readonly variables: Readonly<Record<string, string | undefined>>;
}

export function allOf<T>(value: T | readonly T[] | undefined): readonly T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value as T];
}

/** The written places that match. `*` is every key or item, and `a|b` either key. */
export function sitesAt(root: Field, pattern: string): Field[] {
  const steps = pattern.replaceAll('[]', '.*').split('.').filter(Boolean);
  return steps
    .reduce(
      (fields, step) =>
        fields.flatMap((field) => (step === '*' ? field.children : step.split('|').map((key) => field.get(key)))),
      [root],
    )
    .filter(({ present }) => present);
}

/** A step such as `#data` is the item of a list that has that name. */
function stepInto(field: Field, step: string): Field {
  if (!step.startsWith('#')) return field.get(step);
  const name = step.slice(1);
  const item = field.items.find((one) => one.get('name').string === name || one.at('metadata.name').string === name);
  return item ?? (field.isPlaceholder ? field : fieldOf(undefined));
}

/** A dot inside a key has a backslash before it, as in `annotations.strimzi\.io/kraft`. */
export const keysOf = (path: string): string[] => path.split(/(?<!\\)\./).map((key) => key.replaceAll('\\.', '.'));

export function fieldAt(scope: PathScope, path: string): Field {
  const { root, site } = scope;
  if (path.startsWith('/')) return fieldAt({ ...scope, site: root }, path.slice(1));
  if (path.startsWith('../')) return fieldAt({ ...scope, site: site.parent ?? root }, path.slice(3));
  return keysOf(path).reduce((field, key) => (key ? stepInto(field, key) : field), site);
}

/** The first of the paths that is set; else the first that is written at all, so that it can be completed. */
export function firstSet(scope: PathScope, paths: OneOrMore | undefined): Field | undefined {
  const fields = allOf(paths).map((path) => fieldAt(scope, path));
  return fields.find(({ empty }) => !empty) ?? fields.find(({ node }) => node);
}

/** As a template's `if` sees it. */
export const isTruthy = (field: Field): boolean => !field.empty && field.boolean !== false && field.integer !== 0;

/** `path`, `!path`, `path=a|b` or `path!=a|b`. One on an unknown value holds, unless it asks for nothing to be set. */
export function holds(scope: PathScope, condition: string): boolean {
  const [, negation, path = '', operator, values = ''] = /^(!?)([^!=]*)(?:(!?=)(.*))?$/.exec(condition) ?? [];
  const field = fieldAt(scope, path);
  if (!operator) return isTruthy(field) !== (negation === '!');
  // A list matches if any of its items does.
  const written = field.items.length > 0 ? field.items : [field];
  const matches = written.some((one) => values.split('|').includes(textOf(one) ?? ''));
  return field.isPlaceholder || matches === (operator === '=');
}

export const allHold = (scope: PathScope, conditions: OneOrMore | undefined): boolean =>
  allOf(conditions).every((condition) => holds(scope, condition));

const asLabel = (text: string | undefined): string | undefined =>
  text !== undefined && isKnown(text) ? text.toLowerCase().replace(/[^a-z0-9-]/g, '-') : text;

function expandPart(scope: PathScope, part: string): string | undefined {
  if (part.startsWith('?')) return holds(scope, part.slice(1)) ? '' : undefined;
  if (part.startsWith('label:')) return asLabel(expandPart(scope, part.slice('label:'.length)));
  if (part === '$unknown') return UNKNOWN;
  if (!part.startsWith('$')) return textOf(fieldAt(scope, part));
  return Object.hasOwn(scope.variables, part.slice(1)) ? scope.variables[part.slice(1)] : undefined;
}

/** The first pattern whose parts are all set. One that is just `{path}` gives the written value itself. */
export function expand(scope: PathScope, patterns: OneOrMore | undefined): Field | string | undefined {
  for (const pattern of allOf(patterns)) {
    const onlyPath = /^\{([^{}?$:]+)\}$/.exec(pattern)?.[1];
    const field = onlyPath === undefined ? undefined : fieldAt(scope, onlyPath);
    if (field && !field.empty) return field;
    const parts = pattern.split(/\{([^{}]*)\}/).map((part, index) => (index % 2 ? expandPart(scope, part) : part));
    if (!parts.includes(undefined)) return parts.join('');
  }
  return undefined;
}

export const asText = (value: Field | string | undefined): string | undefined =>
  typeof value === 'object' ? textOf(value) : value;
