// The one reader of `.kubestow.yaml`. Each feature takes its own key from the tree that this gives.
import type { ErrorObject, ValidateFunction } from 'ajv';
import { toJson, type Span } from '../syntax/nodes';
import { parse } from '../syntax/parse';
import { splitDocuments } from '../syntax/split';
import { cached } from '../text/cached';
import { nearest } from '../text/spelling';
import { listed, quoted } from '../text/wording';
import { fieldAtPointer, Field } from './field';
import type { SourceFile } from './source-file';

const MAX_CHARACTERS = 100_000;

/** Its offsets count from the start of the file. */
export interface ConfigurationProblem extends Span {
  readonly message: string;
}

export interface ParsedConfiguration {
  /** It is absent if the text is empty or cannot be read. */
  readonly root: Field;
  readonly problem?: ConfigurationProblem;
}

export const problemAt = ({ start, end }: Span, message: string): ConfigurationProblem => ({ start, end, message });

export function parseConfiguration(text: string): ParsedConfiguration {
  const refused = (at: Span, message: string): ParsedConfiguration => ({
    root: Field.root(undefined, undefined, false),
    problem: problemAt(at, message),
  });
  if (text.length > MAX_CHARACTERS)
    return refused({ start: 0, end: 0 }, `A configuration may hold at most ${MAX_CHARACTERS} characters.`);
  const documents = splitDocuments(text)
    .map(({ start, end }) => ({ start, ...parse(text.slice(start, end)) }))
    .filter(({ root, problems }) => problems.length > 0 || (root !== undefined && toJson(root) !== null));
  for (const { start, problems } of documents) {
    const [problem] = problems;
    if (!problem) continue;
    const at = { start: start + problem.start, end: start + problem.end };
    return refused(at, `This configuration cannot be read. ${problem.message}`);
  }
  const [first, second] = documents;
  if (second) {
    const at = { start: second.start, end: second.start };
    return refused(at, 'This configuration cannot be read. It holds more than one document.');
  }
  // What stands before the document is blanked, so that offsets count from the start of the file.
  const root = first?.start ? parse('\n'.repeat(first.start) + text.slice(first.start)).root : first?.root;
  return { root: Field.root(root, undefined, false) };
}

export const configurationIn = cached((file: SourceFile) => parseConfiguration(file.text));

/** A scalar as it is written, so that `1.30` and `off` stay what they are. Empty for anything else. */
export const wordOf = ({ node }: Field): string => (node?.type === 'scalar' && node.value !== null ? node.source : '');

const TYPE_WORDS: Readonly<Record<string, string>> = {
  string: 'text',
  array: 'a list',
  object: 'a map',
  boolean: 'true or false',
  integer: 'a whole number',
};

function describe(field: Field, { keyword, params, parentSchema, message }: ErrorObject): ConfigurationProblem {
  switch (keyword) {
    case 'type': {
      const types = [params.type].flat().map((name: string) => TYPE_WORDS[name] ?? name);
      const isBrace = field.node?.type === 'map' && field.node.flow;
      const advice = isBrace ? ' Put quotes around a pattern that starts with a brace.' : '';
      return problemAt(field.span, `${field.path} must be ${listed(types)}.${advice}`);
    }
    case 'enum':
      return problemAt(field.span, `${field.path} must be ${listed(params.allowedValues)}.`);
    case 'required':
      return problemAt(field.keySpan, `${field.path} needs the key ${params.missingProperty}.`);
    case 'additionalProperties': {
      const key: string = params.additionalProperty;
      const known = Object.keys(parentSchema?.properties ?? {});
      const near = nearest(key, known);
      const advice = near ? `Did you mean ${near}?` : `The keys are ${listed(known, 'and')}.`;
      return problemAt(field.get(key).keySpan, `${quoted(key)} is not a key of ${field.path}. ${advice}`);
    }
    default:
      return problemAt(field.span, `${field.path} ${message}.`);
  }
}

/** Where a part of the configuration breaks its schema. `validate` comes from `generated/settings`. */
export function schemaProblems(part: Field, validate: ValidateFunction): ConfigurationProblem[] {
  if (!part.node || validate(toJson(part.node))) return [];
  return (validate.errors ?? []).map((error) => describe(fieldAtPointer(part, error.instancePath), error));
}
