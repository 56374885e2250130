// Tells text that awaits substitution from text that only looks so.
import type { Field } from '../../model/field';
import type { ChunkText, Span } from '../../syntax/nodes';
import { maskPlaceholders } from '../../syntax/templates';

const FREE_TEXT = new Set(['annotations', 'parameters', 'volumeAttributes', 'options', 'mountOptions']);
const NAMING =
  /(?:^name|Name|[nN]amespace|^provisioner|^driver|^attacher|^apiVersion|^kind|^apiGroup|[lL]abels|^finalizers)$/;
const ONLY_A_VARIABLE = /^\$(?:\{[^{}]*\}|\(\w+\)|\w+)$/;

/** Drivers and controllers have placeholders of their own, which these fields pass on to them. */
export const isFreeText = (field: Field): boolean =>
  FREE_TEXT.has(field.spec?.name ?? '') && field.shape?.kind === 'string';

/** For a value that holds a placeholder: whether it cannot be meant as it stands. */
export function awaitsSubstitution(field: Field): boolean {
  const { node, spec, shape } = field;
  if (isFreeText(field) || node?.type !== 'scalar') return false;
  const hasFixedForm = shape?.kind !== 'string' || spec?.values !== undefined || NAMING.test(spec?.name ?? '');
  return hasFixedForm || node.placeholder === 'action' || ONLY_A_VARIABLE.test(node.source);
}

/** Where the first action or variable of a template stands, passing over comments if there is another. */
export function firstPlaceholder({ text }: ChunkText): Span {
  const lines = text.split('\n');
  const masked = maskPlaceholders(text).text.split('\n');
  const spans: Span[] = [];
  let offset = 0;
  for (const [index, line] of lines.entries()) {
    const at = line === masked[index] ? -1 : line.search(/\{\{|\$/);
    if (at >= 0) spans.push({ start: offset + at, end: offset + line.trimEnd().length });
    if (at >= 0 && !/(?:^|\s)#/.test(line.slice(0, at))) return spans.at(-1) as Span;
    offset += line.length + 1;
  }
  return spans[0] ?? { start: 0, end: 0 };
}

export const RENDER_FIRST = 'Render it first, as with helm template or envsubst, and convert the result.';
