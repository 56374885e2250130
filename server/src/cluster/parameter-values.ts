// How drivers parse the values of their parameters.
import { lookUp, type ParameterFacts } from '../catalog/drivers';
import { Quantity } from '../catalog/quantity';
import type { Field } from '../model/field';
import { isFillInText, listed, quoted } from '../text/wording';
import { closest, tokenMeant, unknownTokens } from './parameter-spelling';
import { isListed, readBoolean, type Parameters } from './parameters';

/** What is wrong with a value. With `readAs` the driver takes it; without, it refuses it. */
interface ValueProblem {
  /** A sentence that says what would be right. */
  readonly advice: string;
  readonly right?: string;
  readonly readAs?: string;
  /** The driver does not validate the value, but hands it to a backend whose list may have grown. */
  readonly passedOn?: boolean;
}

type Reader = (text: string, facts: ParameterFacts) => ValueProblem | undefined;

const MEANS_YES = /^(?:true|t|yes|y|on|1|enabled?)$/i;
const MEANS_NO = /^(?:false|f|no|n|off|0|disabled?)$/i;

function switchMeant(text: string): string | undefined {
  if (MEANS_YES.test(text.trim())) return 'true';
  return MEANS_NO.test(text.trim()) ? 'false' : closest(text, ['true', 'false']);
}

function readSwitch(text: string, facts: ParameterFacts): ValueProblem | undefined {
  const intent = switchMeant(text);
  const fallback = facts.otherValues === 'ignored' ? (facts.default ?? 'false') : undefined;
  const readAs = readBoolean(text, facts.parser)?.toString() ?? fallback;
  if (readAs !== undefined && readAs === intent) return undefined;
  return { readAs, right: intent, advice: intent ? `Write "${intent}".` : 'Write "true" or "false".' };
}

function readChoice(text: string, facts: ParameterFacts): ValueProblem | undefined {
  if (isListed(text, facts)) return undefined;
  const { values = [] } = facts;
  const near = closest(text, values);
  // Between two values that are as near, a guess could pick another tier or another kind of replication.
  const right = near === closest(text, values.toReversed()) ? near : undefined;
  return {
    right,
    advice: right ? `Did you mean ${right}?` : `Write ${listed(values)}.`,
    passedOn: facts.otherValues === 'passed-on',
    readAs: facts.otherValues === 'ignored' ? (facts.default ?? 'unset') : undefined,
  };
}

function readList(text: string, facts: ParameterFacts): ValueProblem | undefined {
  const items = text.split(',');
  const wrong = items.find((item) => !isListed(item, facts));
  if (wrong !== undefined) {
    const corrected = items.filter((item) => item.trim()).map((item) => closest(item, facts.values ?? []));
    const right = corrected.length > 0 && !corrected.includes(undefined) ? corrected.join(',') : undefined;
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

function readInteger(
  text: string,
  { min = -Infinity, max = Infinity, powerOfTwo }: ParameterFacts,
): ValueProblem | undefined {
  if (!/^[-+]?\d{1,18}$/.test(text)) return { advice: 'Write a whole number, with no unit.' };
  const value = Number(text);
  if (value < min || value > max) {
    if (max === Infinity) return { advice: `Write ${min} or more.` };
    return { advice: min === -Infinity ? `Write ${max} or less.` : `Write a number from ${min} to ${max}.` };
  }
  return powerOfTwo && !Number.isInteger(Math.log2(value)) ? { advice: 'Write a power of two.' } : undefined;
}

// Below this many bytes, nobody meant bytes.
const MIN_BYTES_MEANT = 2 ** 20;

function readQuantity(text: string, { unit }: ParameterFacts): ValueProblem | undefined {
  const quantity = Quantity.parse(text);
  if (!(quantity instanceof Quantity)) {
    const right = /^(\d{1,12}) ?([KMGT]i)B(?:\/s|ps)?$/.exec(text)?.slice(1).join('');
    return { right, advice: `Write a Kubernetes quantity, such as "${right ?? (unit ? `250${unit}` : '3000')}".` };
  }
  if (!unit || quantity.suffix !== '' || Number(text) <= 0 || Number(text) >= MIN_BYTES_MEANT) return undefined;
  return {
    readAs: `${text} bytes, and rounds that up to 1${unit}`,
    right: text + unit,
    advice: `Write "${text}${unit}".`,
  };
}

function readJson(text: string): ValueProblem | undefined {
  try {
    JSON.parse(text);
    return undefined;
  } catch {
    return { advice: 'Write valid JSON.' };
  }
}

/** Only what Go and JavaScript both refuse counts, so Go's own flags and named groups are taken out first. */
function readRegex(text: string): ValueProblem | undefined {
  try {
    new RegExp(
      text
        .replace(/\\Q.*?(?:\\E|$)/g, 'a')
        .replace(/\(\?(?:P<\w+>|[a-zA-Z-]+:)/g, '(')
        .replace(/\(\?[a-zA-Z-]+\)/g, ''),
    );
    return undefined;
  } catch {
    return { advice: 'Write a regular expression, in which .* stands for any text.' };
  }
}

function readText(text: string, { pattern, patternSays, tokens }: ParameterFacts): ValueProblem | undefined {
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
  regex: readRegex,
  octal: (text) => (/^[0-7]{1,11}$/.test(text) ? undefined : { advice: 'Write octal digits, such as "0777".' }),
};

/** Drivers take an empty choice or text for an unset one, but parse a number, a list or a strict boolean before they look. */
function refusesEmpty({ type, parser, otherValues, allowsEmpty }: ParameterFacts): boolean {
  if (allowsEmpty || otherValues === 'ignored' || type === undefined) return false;
  return type === 'boolean' ? readBoolean('', parser) === undefined : !['enum', 'json', 'regex'].includes(type);
}

export function valueProblem(entry: Field, parameters: Parameters): ValueProblem | undefined {
  const facts = parameters.known(entry.name)?.facts;
  const { text } = entry;
  if (!facts || text === undefined || (text === '' && !refusesEmpty(facts))) return undefined;
  if (facts.impliedBy && parameters.isSet(facts.impliedBy) !== false) return undefined;
  if (text === '') return { advice: 'An empty value does not count as unset: fill it in, or remove the key.' };
  const problem = (facts.type ? READERS[facts.type] : readText)(text, facts);
  return isFillInText(text) && problem?.right === undefined ? undefined : problem;
}
