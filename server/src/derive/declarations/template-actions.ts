// Which values a chart's templates read, from the text of their actions. Nothing is rendered.
import type { Span } from '../../syntax/nodes';
import { actionsIn } from '../../syntax/templates';

/** Keys below `.Values`. `*` is each key or item of a range. */
export type ValuesPath = readonly string[];

export interface Action extends Span {
  /** Without the braces. */
  readonly text: string;
  /** The values that it prints or passes on, as opposed to testing them. */
  readonly uses: readonly ValuesPath[];
  /** What must hold for the text after it to be rendered, as far as that is plain: `path` or `!path`. */
  readonly conditions: readonly string[];
}

export interface TemplateReads {
  readonly actions: readonly Action[];
  /** Every path that is named, used or tested. */
  readonly named: readonly ValuesPath[];
  readonly defined: readonly string[];
  readonly included: readonly string[];
}

/** `top` is the template's context; undefined is anything that is not values. */
type Meaning = ValuesPath | 'top' | undefined;

interface Block {
  readonly dot: Meaning;
  readonly conditions: readonly string[];
  /** The conditions of its `else`. */
  readonly otherwise: readonly string[];
}

const STRING = /"(?:[^"\\\n]|\\.)*"|`[^`]*`/g;
const OPERAND = /(?<![\w)])(?:\$\w*(?:\.\w+)*|(?:\.\w+)+|\.)/g;
const ASSIGNMENT = /^(?:\$\w+\s*,\s*)?(\$\w+)\s*:?=\s*/;

function meaningOf(operand: string, dot: Meaning, variables: ReadonlyMap<string, Meaning>): Meaning {
  const [head = '', ...keys] = operand === '.' ? [''] : operand.split('.');
  const base = head === '' ? dot : head === '$' ? 'top' : variables.get(head);
  if (Array.isArray(base)) return [...(base as ValuesPath), ...keys];
  // A helper gets the context under a name of its own, as in .context.Values.
  if (keys.includes('Values')) return keys.slice(keys.indexOf('Values') + 1);
  return keys.length === 0 ? base : undefined;
}

function conditionsOf(test: string, pathOf: (operand: string) => Meaning): string[] {
  const terms = /^and\s/.test(test) ? (test.slice(4).match(/\([^()]*(?:\([^()]*\)[^()]*)*\)|\S+/g) ?? []) : [test];
  return terms.flatMap((term) => {
    const [, not, operand] = /^\(?\s*(not\s+)?([$.][\w.]*)\s*\)?$/.exec(term) ?? [];
    const path = operand === undefined ? undefined : pathOf(operand);
    return typeof path === 'object' && !path.includes('*') ? `${not ? '!' : ''}/${path.join('.')}` : [];
  });
}

const negated = (condition: string): string => (condition.startsWith('!') ? condition.slice(1) : `!${condition}`);

export function readTemplate(template: string): TemplateReads {
  const reads = {
    actions: [] as Action[],
    named: [] as ValuesPath[],
    defined: [] as string[],
    included: [] as string[],
  };
  const variables = new Map<string, Meaning>();
  const blocks: Block[] = [];
  for (const { start, end } of actionsIn(template)) {
    const text = template
      .slice(start + 2, end - 2)
      .replace(/^-|-$/g, '')
      .trim();
    if (text.startsWith('/*')) continue;
    const [head = '', isElse, keyword] = /^(else\b\s*)?(?:(if|with|range|define|block|end)\b\s*)?/.exec(text) ?? [];
    const left = isElse || keyword === 'end' ? blocks.pop() : undefined;
    const dot = blocks.length > 0 ? blocks.at(-1)?.dot : 'top';
    const [assignment = '', variable] = ASSIGNMENT.exec(text.slice(head.length)) ?? [];
    const pipeline = text.slice(head.length + assignment.length).trim();
    const pathOf = (operand: string): Meaning => meaningOf(operand, dot, variables);
    const operands = pipeline.replace(STRING, '""').match(OPERAND) ?? [];
    const paths = operands.map(pathOf).filter((meaning) => typeof meaning === 'object');
    const isPlain = operands[0] === pipeline;
    const value = isPlain ? pathOf(pipeline) : undefined;
    const element = keyword === 'range' && typeof value === 'object' ? [...value, '*'] : value;
    // A variable or a block that takes a path as it is reads nothing yet. A test of several reads no key below them.
    const isHeld = isPlain && (keyword !== undefined || variable !== undefined);
    const isTest = keyword === 'if' && !/\b(?:index|get|dig|hasKey|include|tpl|pluck|keys)\b|\)\./.test(pipeline);

    reads.named.push(...paths);
    for (const [, verb, name = ''] of text.matchAll(/\b(define|include|template)\s+(?:"([^"]*)")?/g))
      (verb === 'define' ? reads.defined : reads.included).push(name);
    if (variable) variables.set(variable, element);

    const tested = keyword === 'if' || keyword === 'with' ? conditionsOf(pipeline, pathOf) : [];
    const isWholeTest = !isElse && !/^and\s/.test(pipeline);
    const otherwise = isWholeTest ? tested.map(negated) : [];
    if (keyword === 'define' || keyword === 'block') blocks.push({ dot: undefined, conditions: [], otherwise: [] });
    else if (keyword === 'with' || keyword === 'range') blocks.push({ dot: element, conditions: tested, otherwise });
    else if (keyword === 'if') blocks.push({ dot, conditions: tested, otherwise });
    else if (isElse) blocks.push({ dot, conditions: left?.otherwise ?? [], otherwise: [] });
    const conditions = blocks.flatMap((block) => block.conditions);
    reads.actions.push({ start, end, text, uses: isHeld || isTest ? [] : paths, conditions });
  }
  return reads;
}
