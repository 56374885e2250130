// Values of the right JSON type that the server still cannot decode: quantities, times and large integers.
import type { Release } from '../../catalog/releases';
import type { Field } from '../../model/field';
import { LIMITS } from '../../text/limits';
import { Quantity } from '../../catalog/quantity';
import { PROBLEM_RULES } from '../reading';
import type { Fix, Rule } from '../rule';
import { quoted } from '../../text/wording';
import { labelOf } from '../../model/field-label';
import { outOfRange } from './codes';
import { describeOverindented, unknownField } from './stray-keys';
import type { Validator } from './validator';

export const invalidQuantity: Rule = {
  code: 'invalid-quantity',
  severity: 'error',
  summary: 'A size is not a Kubernetes quantity.',
  description:
    'A quantity is a number with a unit and no space: `Ki`, `Mi`, `Gi`, `Ti`, `Pi`, `Ei` for powers of 1024, or `k`, `M`, `G`, `T`, `P`, `E` for powers of 1000. No unit ends in `B`.',
};

export const invalidTime: Rule = {
  code: 'invalid-timestamp',
  severity: 'error',
  summary: 'A time is not in RFC 3339 form.',
  description: 'A time needs a date, a `T`, seconds and a zone, as in `2025-01-31T09:00:00Z`.',
};

function quantitiesMeant(text: string): string[] {
  const [, number, letter, binary] =
    /^\s*(\d{1,30}(?:\.\d{1,30})?)\s*([kmgtpe])(i?)(?:b|bytes?)?\s*$/i.exec(text) ?? [];
  if (!number || !letter) return [];
  const unit = letter.toUpperCase();
  return binary ? [`${number}${unit}i`] : [number + unit.replace('K', 'k'), `${number}${unit}i`];
}

export function checkQuantity(field: Field, text: string, isCustom: boolean, validator: Validator): void {
  const parsed = Quantity.parse(text);
  if (parsed === 'too-large') {
    const message = `This quantity is past Kubestow's limit of ${LIMITS.quantityLength} characters and an exponent of ${LIMITS.quantityExponent}, so it is not checked.`;
    return validator.report(PROBLEM_RULES.limit, { at: field, message });
  }
  // A custom resource checks the text against a pattern and never parses it.
  const fitsPattern =
    field.string === undefined
      ? Math.abs(field.integer ?? Infinity) < 2 ** 63
      : /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[KMGTPE]i|[numkMGTPE]|[eE][-+]?(?:\d+(?:\.\d*)?|\.\d+))?$/.test(text);
  if (isCustom ? fitsPattern : parsed !== 'malformed') return;
  const overindented = describeOverindented(validator.object, field, validator.release);
  if (overindented) return validator.report(unknownField, overindented);
  const meant = quantitiesMeant(text);
  const advice =
    meant.length > 1
      ? `${meant.join(' for powers of 1000, or ')} for powers of 1024`
      : (meant[0] ?? 'a number and a unit, such as 10Gi or 500M');
  const fixes = (): Fix[] => meant.map((value) => validator.replacement(field, value, meant.length === 1));
  validator.report(invalidQuantity, {
    at: field,
    message: `${quoted(text)} is not a quantity. For ${labelOf(field)}, write ${advice}.`,
    fixes,
  });
}

// Built-in kinds and custom resources use different parsers, each lenient in its own way.
const BUILT_IN_TIME = /^(\d{4})-(\d\d)-(\d\d)T(?:[01]?\d|2[0-3]):[0-5]\d:[0-5]\d(?:[.,]\d+)?(?:Z|[-+]\d\d:\d\d)$/;
const CUSTOM_TIME = /^(\d{4})-(\d\d)-(\d\d)t(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:[^t\n]\d+)?(?:z|[-+]\d\d:\d\d)(?:t|$)/i;

const IMPOSSIBLE_ZONE = /[-+](?:(?:2[5-9]|[3-9]\d):\d\d|\d\d:(?:6[1-9]|[7-9]\d))$/;

function isTime(text: string, form: RegExp): boolean {
  const parts = form.exec(text);
  if (!parts) return false;
  const month = Number(parts[2]);
  const day = Number(parts[3]);
  if (month >= 1 && month <= 12 && day >= 1 && day <= 28) return true;
  const date = new Date(0);
  date.setUTCFullYear(Number(parts[1]), month - 1, day);
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
}

function isBuiltInTime(text: string, release: Release): boolean {
  return (
    isTime(text, BUILT_IN_TIME) &&
    (release < 32 || !IMPOSSIBLE_ZONE.test(text)) &&
    (release >= 23 || !text.includes(','))
  );
}

export function checkFormat(field: Field, validator: Validator): void {
  const kind = field.shape?.kind;
  if (kind !== 'quantity' && kind !== 'time' && kind !== 'int32' && kind !== 'int64') return;
  const isCustom = validator.object.kindSpec?.custom === true && !field.path.startsWith('metadata');
  const { quantityText, string, integer } = field;
  if (kind === 'quantity') {
    if (quantityText !== undefined) checkQuantity(field, quantityText, isCustom, validator);
  } else if (kind === 'time') {
    if (string === undefined) return;
    if (isCustom ? isTime(string, CUSTOM_TIME) : isBuiltInTime(string, validator.release)) return;
    validator.report(invalidTime, {
      at: field,
      message: `${quoted(string)} is not a time. Write ${labelOf(field)} like "2025-01-31T09:00:00Z".`,
    });
  } else if (integer !== undefined) {
    const limit = kind === 'int32' ? 2n ** 31n : 2n ** 63n;
    const exact = /^-?\d+$/.test(quantityText ?? '') ? BigInt(quantityText ?? '') : limit;
    if (exact < -limit || exact >= limit)
      validator.invalid(field, `does not fit in a ${kind.slice(3)}-bit integer`, outOfRange);
  }
}
