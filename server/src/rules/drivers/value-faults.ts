// Values that a known driver refuses, or reads as something else than was meant.
import { replaceValue } from '../../model/edits';
import type { Field } from '../../model/field';
import { Quantity } from '../../catalog/quantity';
import { listed, quoted } from '../../text/wording';
import { labelOf } from '../../model/field-label';
import { lookUp, type ParameterFacts } from '../../catalog/drivers';
import { meant, tokenMeant, unknownTokens, type Fault } from './fault';
import { isFillInText } from '../../text/wording';
import { isListed, readBoolean, type Parameters } from '../../cluster/parameters';

/** What is wrong with a value. With `readAs` the driver takes it; without, it refuses it. */
interface Slip {
  /** A sentence that says what would be right. */
  readonly advice: string;
  readonly right?: string;
  readonly readAs?: string;
  /** The driver does not judge the value, but hands it to a backend whose list may have grown. */
  readonly passedOn?: boolean;
}

type Reader = (text: string, facts: ParameterFacts) => Slip | undefined;

const MEANS_YES = /^(?:true|t|yes|y|on|1|enabled?)$/i;
const MEANS_NO = /^(?:false|f|no|n|off|0|disabled?)$/i;

function readSwitch(text: string, facts: ParameterFacts): Slip | undefined {
  const intent = MEANS_YES.test(text.trim())
    ? 'true'
    : MEANS_NO.test(text.trim())
      ? 'false'
      : meant(text, ['true', 'false']);
  const fallback = facts.otherValues === 'ignored' ? (facts.default ?? 'false') : undefined;
  const readAs = readBoolean(text, facts.parser)?.toString() ?? fallback;
  if (readAs !== undefined && readAs === intent) return undefined;
  return { readAs, right: intent, advice: intent ? `Write "${intent}".` : 'Write "true" or "false".' };
}

function readChoice(text: string, facts: ParameterFacts): Slip | undefined {
  if (isListed(text, facts)) return undefined;
  const { values = [] } = facts;
  const right = meant(text, values);
  const slip = { right, advice: right ? `Did you mean ${right}?` : `Write ${listed(values)}.` };
  return {
    ...slip,
    passedOn: facts.otherValues === 'passed-on',
    readAs: facts.otherValues === 'ignored' ? (facts.default ?? 'unset') : undefined,
  };
}

function readList(text: string, facts: ParameterFacts): Slip | undefined {
  const items = text.split(',');
  const wrong = items.find((item) => !isListed(item, facts));
  if (wrong !== undefined) {
    const mended = items.filter((item) => item.trim()).map((item) => meant(item, facts.values ?? []));
    const right = mended.length > 0 && !mended.includes(undefined) ? mended.join(',') : undefined;
    return {
      right,
      advice: `${quoted(wrong)} is not one of ${listed(facts.values ?? [])}. Join them with commas and no spaces.`,
    };
  }
  const complete = new Set(items);
  for (const item of complete) for (const needed of lookUp(facts.valueNeeds, item) ?? []) complete.add(needed);
  const missing = [...complete].filter((item) => !items.includes(item));
  return missing.length > 0
    ? { right: [...complete].join(','), advice: `These need ${listed(missing, 'and')} as well.` }
    : undefined;
}

function readInteger(text: string, { min = -Infinity, max = Infinity, powerOfTwo }: ParameterFacts): Slip | undefined {
  if (!/^[-+]?\d{1,18}$/.test(text)) return { advice: 'Write a whole number, with no unit.' };
  const value = Number(text);
  if (value < min || value > max) {
    return {
      advice: `Write ${max === Infinity ? `${min} or more` : min === -Infinity ? `${max} or less` : `a number from ${min} to ${max}`}.`,
    };
  }
  return powerOfTwo && !Number.isInteger(Math.log2(value)) ? { advice: 'Write a power of two.' } : undefined;
}

// Below this many bytes, nobody meant bytes.
const LEAST_MEANT_AS_BYTES = 2 ** 20;

function readQuantity(text: string, { unit }: ParameterFacts): Slip | undefined {
  const quantity = Quantity.parse(text);
  if (!(quantity instanceof Quantity)) {
    const right = /^(\d{1,12}) ?([KMGT]i)B(?:\/s|ps)?$/.exec(text)?.slice(1).join('');
    return { right, advice: `Write a Kubernetes quantity, such as "${right ?? (unit ? `250${unit}` : '3000')}".` };
  }
  if (!unit || quantity.suffix !== '' || Number(text) <= 0 || Number(text) >= LEAST_MEANT_AS_BYTES) return undefined;
  return {
    readAs: `${text} bytes, and rounds that up to 1${unit}`,
    right: text + unit,
    advice: `Write "${text}${unit}".`,
  };
}

function readJson(text: string): Slip | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch {
    return { advice: 'Write valid JSON.' };
  }
}

function readText(text: string, { pattern, patternSays, tokens }: ParameterFacts): Slip | undefined {
  if (pattern && !new RegExp(pattern).test(text))
    return { advice: `Write ${patternSays ?? `text that matches ${pattern}`}.` };
  const [token] = tokens ? unknownTokens(text, tokens) : [];
  if (!tokens || token === undefined) return undefined;
  const right = tokenMeant(token, tokens);
  const advice = `It fills in only ${listed(tokens, 'and')}.`;
  return {
    readAs: `text in which ${quoted(token)} stands for nothing`,
    right: right && text.replaceAll(token, () => right),
    advice,
  };
}

const READERS: Readonly<Record<NonNullable<ParameterFacts['type']>, Reader>> = {
  boolean: readSwitch,
  enum: readChoice,
  list: readList,
  integer: readInteger,
  quantity: readQuantity,
  json: readJson,
  octal: (text) => (/^[0-7]{1,11}$/.test(text) ? undefined : { advice: 'Write octal digits, such as "0777".' }),
};

export function valueFault(at: Field, facts: ParameterFacts, parameters: Parameters): Fault | undefined {
  const text = at.string;
  // Drivers take an empty value for an unset one, but split a list before they look.
  if (text === undefined || (text === '' && facts.type !== 'list')) return undefined;
  if (facts.impliedBy && parameters.isSet(facts.impliedBy) !== false) return undefined;
  const slip = (facts.type ? READERS[facts.type] : readText)(text, facts);
  if (!slip || (isFillInText(text) && slip.right === undefined)) return undefined;

  const { advice, right, readAs, passedOn } = slip;
  const { who, outcome, chunk } = parameters;
  const verdict = readAs
    ? `is silently read by ${who} as ${readAs}`
    : passedOn
      ? `is not a value that Kubestow knows for ${who}. Unless it is a new one, ${outcome}`
      : `is refused by ${who}, so ${outcome}`;
  return {
    code: readAs ? 'misread-parameter-value' : 'invalid-parameter-value',
    at,
    blocks: !readAs,
    message: `${labelOf(at)}: ${quoted(text)} ${verdict}. ${advice}`,
    fixes: () =>
      right === undefined ? [] : [{ title: `Change to ${quoted(right)}`, edits: replaceValue(chunk, at, right) }],
  };
}
