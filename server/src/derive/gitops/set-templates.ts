// Fills a generator's parameters into an ApplicationSet's template. An action that is not understood stays unknown.
import type { Node, ScalarNode } from '../../syntax/nodes';
import { placeholderIn } from '../../syntax/templates';
import { newString, scalarAt } from '../kustomize/trees';

export interface GeneratorParameters {
  /** By dotted name, such as `path.basename`. Maps and lists have an entry too. */
  readonly values: ReadonlyMap<string, Node>;
  /** False where a cluster or a service supplies more of them. */
  readonly isComplete: boolean;
}

/** Argo CD's `normalize`, which makes a DNS name of any text. */
export const normalized = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9.-]/g, '-')
    .slice(0, 253)
    .replace(/^[.-]+/, '')
    .replace(/(?<![.-])[.-]+$/, '');

type TextFunction = (...texts: string[]) => string;

/** In a pipeline, the piped text is the last argument. */
const FUNCTIONS = new Map<string, TextFunction>([
  ['lower', (text) => text.toLowerCase()],
  ['upper', (text) => text.toUpperCase()],
  ['trim', (text) => text.trim()],
  ['toString', (text) => text],
  ['normalize', normalized],
  ['base', (text) => text.slice(text.lastIndexOf('/') + 1)],
  ['default', (fallback, text) => text || fallback],
  ['replace', (old, replacement, text) => text.split(old).join(replacement)],
  ['trimPrefix', (prefix, text) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)],
  ['trimSuffix', (suffix, text) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text)],
  ['trunc', (count, text) => (Number(count) < 0 ? text.slice(Number(count)) : text.slice(0, Number(count)))],
]);

/** Chained replacements could otherwise grow a text without end. */
const MAX_ARGUMENT_LENGTH = 1000;

/** One action, such as `{{ .path.basename | lower }}`. */
const ACTION = /\{\{([^{}]*)\}\}/g;
/** The words of an action: `replace`, `"_"`, `.name` and `|`. */
const WORD = /"[^"\\]*"|\||[^\s|]+/g;

const isLiteral = (word: string): boolean => /^(?:".*"|-?\d+)$/.test(word);
const literalText = (word: string): string => word.replaceAll('"', '');

/** The parameter that words such as `.path.basename` or `index .path.segments 1` name. */
function parameterName([first = '', ...rest]: readonly string[]): string | undefined {
  if (first !== 'index') return rest.length === 0 && !isLiteral(first) ? first.replace(/^\$?\./, '') : undefined;
  const [base = '', ...keys] = rest;
  if (!keys.every(isLiteral)) return undefined;
  return [base.replace(/^\$?\./, ''), ...keys.map(literalText)].filter(Boolean).join('.');
}

function stagesOf(action: string): string[][] {
  const stages: string[][] = [[]];
  for (const word of action.match(WORD) ?? []) {
    if (word === '|') stages.push([]);
    else stages.at(-1)?.push(word);
  }
  return stages;
}

function evaluated(action: string, { values, isComplete }: GeneratorParameters): string | undefined {
  const stages = stagesOf(action);
  const hasDefault = stages.some(([name]) => name === 'default');
  const textOf = (words: readonly string[]): string | undefined => {
    const name = parameterName(words);
    if (name === undefined) return words.length === 1 ? literalText(words.join('')) : undefined;
    if (!values.has(name)) return hasDefault && isComplete && /^[\w.]+$/.test(name) ? '' : undefined;
    const scalar = scalarAt(values.get(name));
    return scalar?.placeholder ? undefined : scalar?.source;
  };
  let piped: string[] = [];
  for (const words of stages) {
    const call = FUNCTIONS.get(words[0] ?? '');
    const texts = call ? [...words.slice(1).map((word) => textOf([word])), ...piped] : [textOf(words)];
    if (!texts.every((text): text is string => text !== undefined && text.length <= MAX_ARGUMENT_LENGTH))
      return undefined;
    if (call ? call.length !== texts.length : piped.length > 0) return undefined;
    piped = call ? [call(...texts)] : texts;
  }
  return piped[0];
}

/** The parameter that is the whole of a text, as in `{{ .size }}` or `{{ .apps | toJson }}`. */
export function wholeParameter({ source }: ScalarNode, { values }: GeneratorParameters): Node | undefined {
  const [match] = source.trim().matchAll(ACTION);
  if (match?.[0] !== source.trim()) return undefined;
  const [first = [], ...rest] = stagesOf(match[1] ?? '');
  const isPrinted = rest.length === 1 && /^to(?:Json|Yaml)$/.test(rest[0]?.join() ?? '');
  const value = values.get(parameterName(first) ?? '');
  return (value?.type === 'scalar' ? rest.length === 0 : isPrinted) ? value : undefined;
}

export function rendered(scalar: ScalarNode, parameters: GeneratorParameters): ScalarNode {
  if (!scalar.source.includes('{{')) return scalar;
  // A finding on such a value then lands where the generator has it.
  const whole = wholeParameter(scalar, parameters);
  if (whole?.type === 'scalar') return { ...whole, value: whole.source };
  const text = scalar.source.replace(ACTION, (action, inside: string) => evaluated(inside, parameters) ?? action);
  return { ...newString(scalar, text), style: scalar.style, placeholder: placeholderIn(text) };
}
