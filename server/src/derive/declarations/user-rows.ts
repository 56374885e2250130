// The rows under `declarations` in a project's configuration.
import schema from '../../../../schemas/declarations.schema.json';
import type { Field } from '../../model/field';
import type { SourceFile } from '../../model/source-file';
import { toJson, type Node, type Span } from '../../syntax/nodes';
import { parse } from '../../syntax/parse';
import { nearest } from '../../text/spelling';
import { listed, quoted } from '../../text/wording';
import { fieldOf } from './compose';
import { ROWS, type Row } from './rows';

/** The part of JSON Schema that the description of a row uses. */
interface Schema {
  readonly type: string | readonly string[];
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
  readonly required?: readonly string[];
  readonly items?: Schema;
  readonly enum?: readonly string[];
}

export interface RowProblem extends Span {
  readonly message: string;
}

const TYPE_WORDS: Readonly<Record<string, string>> = {
  string: 'text',
  array: 'a list',
  object: 'a map',
  boolean: 'true or false',
  integer: 'a whole number',
};

function typeOf(node: Node | undefined): string {
  if (node?.type !== 'scalar') return node?.type === 'map' ? 'object' : 'array';
  return Number.isInteger(node.value) ? 'integer' : node.value === null ? 'null' : typeof node.value;
}

const problemAt = ({ start, end }: Span, message: string): RowProblem => ({ start, end, message });

function* problemsIn(
  field: Field,
  { type, properties, additionalProperties, required, items, enum: values }: Schema,
): Generator<RowProblem> {
  const types = [type].flat();
  if (!types.includes(typeOf(field.node))) {
    const advice =
      field.node?.type === 'map' && field.node.flow ? ' Put quotes around a pattern that starts with a brace.' : '';
    yield problemAt(
      field.span,
      `${field.path} must be ${listed(types.map((name) => TYPE_WORDS[name] ?? name))}.${advice}`,
    );
    return;
  }
  if (values && !values.includes(field.string ?? ''))
    yield problemAt(field.span, `${field.path} must be ${listed(values)}.`);
  for (const key of field.node?.type === 'map' ? (required ?? []) : [])
    if (!field.get(key).node) yield problemAt(field.keySpan, `${field.path} needs the key ${key}.`);
  for (const item of field.items) if (items) yield* problemsIn(item, items);
  for (const child of field.entries) {
    const known = Object.keys(properties ?? {});
    const own = known.includes(child.name) ? properties?.[child.name] : (additionalProperties ?? true);
    if (typeof own === 'object') yield* problemsIn(child, own);
    if (own !== false) continue;
    const near = nearest(child.name, known);
    const advice = near ? `Did you mean ${near}?` : `The keys are ${listed(known, 'and')}.`;
    yield problemAt(child.keySpan, `${quoted(child.name)} is not a key of ${field.path}. ${advice}`);
  }
}

/** A row that has a problem is left out. Offsets count from the start of `configuration`. */
export function readUserRows(configuration: string): { rows: Row[]; problems: RowProblem[] } {
  const list = fieldOf(configuration.includes('declarations') ? parse(configuration).root : undefined).get(
    'declarations',
  );
  const [rows, problems]: [Row[], RowProblem[]] = [[], []];
  if (list.present && list.node?.type !== 'list') problems.push(...problemsIn(list, { type: 'array' }));
  for (const row of list.items) {
    const own = [...problemsIn(row, schema.items)];
    if (own.length === 0 && row.get('chart').present === row.get('kind').present)
      own.push(problemAt(row.keySpan, `${row.path} must name either a chart or a kind.`));
    if (own.length === 0) rows.push(toJson(row.node as Node) as Row);
    problems.push(...own);
  }
  return { rows, problems };
}

const rowsByConfiguration = new WeakMap<SourceFile, readonly Row[]>();

/** The user's rows come first, so they replace ours. */
export function rowsUnder(configuration: SourceFile | undefined): readonly Row[] {
  if (!configuration) return ROWS;
  const rows = rowsByConfiguration.get(configuration) ?? [...readUserRows(configuration.text).rows, ...ROWS];
  rowsByConfiguration.set(configuration, rows);
  return rows;
}
