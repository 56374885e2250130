// kubectl's YAML reader follows neither YAML 1.1 nor 1.2 when it gives a plain scalar a type.

type Value = string | number | boolean | null;

const spellings = (words: string[], value: Value): [string, Value][] =>
  words.flatMap((word) =>
    [word, word.toUpperCase(), word.replace(/[a-z]/, (first) => first.toUpperCase())].map((text): [string, Value] => [
      text,
      value,
    ]),
  );

const WORDS = new Map<string, Value>([
  ...spellings(['y', 'yes', 'true', 'on'], true),
  ...spellings(['n', 'no', 'false', 'off'], false),
  ...spellings(['', '~', 'null'], null),
  ...spellings(['.inf', '+.inf'], Infinity),
  ...spellings(['-.inf'], -Infinity),
  ...['.nan', '.NaN', '.NAN'].map((text): [string, Value] => [text, NaN]),
]);

const INTEGER = /^([-+]?)(0[xX][0-9a-fA-F]{1,40}|0[oO]?[0-7]{1,40}|0[bB][01]{1,80}|0|[1-9][0-9]{0,19})$/;
const FLOAT = /^[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?$/;
const INT64_LIMIT = 2n ** 63n;

function readInteger(text: string): bigint | undefined {
  const [, sign, digits] = INTEGER.exec(text.replaceAll('_', '')) ?? [];
  if (digits === undefined) return undefined;
  const magnitude = BigInt(digits.replace(/^0(?=[0-7])/, '0o'));
  if (sign === '-') return magnitude <= INT64_LIMIT ? -magnitude : undefined;
  return magnitude < (sign === '+' ? INT64_LIMIT : 2n * INT64_LIMIT) ? magnitude : undefined;
}

/** The value of an unquoted, untagged scalar. */
export function readPlain(text: string): Value {
  if (text.length <= 5) {
    const word = WORDS.get(text);
    if (word !== undefined) return word;
  }
  if (!/^[-+.0-9][-+.\w]*$/.test(text)) return text;
  const integer = readInteger(text);
  if (integer !== undefined) return Number(integer);
  const digits = text.startsWith('.') ? text.replace(/(?<=\d)_(?=\d)/g, '') : text.replaceAll('_', '');
  return FLOAT.test(digits) && Number.isFinite(Number(digits)) ? Number(digits) : text;
}

/** A number as kubectl sends it: a 64-bit integer keeps all its digits. */
export function numberText(source: string, value: number): string {
  if (Number.isSafeInteger(value)) return String(value);
  const integer = readInteger(source);
  return String(integer !== undefined && integer < INT64_LIMIT ? integer : value);
}

/** The value of a scalar under a tag such as `!!int`; undefined where the text does not fit the tag. */
export function readTagged(text: string, tag: string): Value | undefined {
  const value = readPlain(text);
  switch (tag.replace('tag:yaml.org,2002:', '!!')) {
    case '!!bool':
      return typeof value === 'boolean' ? value : undefined;
    case '!!int':
      return readInteger(text) === undefined ? undefined : value;
    case '!!float':
      return typeof value === 'number' ? value : undefined;
    case '!!null':
      return value === null ? null : undefined;
    case '!!binary':
      return readBase64(text.replace(/[\r\n]/g, ''));
    default:
      return text;
  }
}

function readBase64(text: string): string | undefined {
  if (text.length % 4 !== 0 || !/^[A-Za-z0-9+/]*={0,2}$/.test(text)) return undefined;
  return new TextDecoder().decode(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)));
}

/** The JSON key that a scalar becomes. Floats are cut to single precision on the way. */
export function keyText(source: string, value: string | number | boolean): string {
  if (typeof value !== 'number') return String(value);
  const integer = readInteger(source);
  if (integer !== undefined) return String(integer);
  const single = Math.fround(value);
  if (Number.isNaN(single)) return '.nan';
  if (!Number.isFinite(single)) return single < 0 ? '-.inf' : '.inf';
  if (Object.is(single, -0)) return '-0';
  let digits = 1;
  while (digits < 9 && Math.fround(Number(single.toPrecision(digits))) !== single) digits++;
  const shortest = Number(single.toPrecision(digits));
  const plain = shortest === 0 || (Math.abs(shortest) >= 1e-4 && Math.abs(shortest) < 1e6);
  return plain ? String(shortest) : shortest.toExponential().replace(/e([-+])(\d)$/, 'e$10$2');
}

/** `text` as a scalar that kubectl reads back as that string, quoted only where it must be. */
export function writeString(text: string): string {
  const isPlain = /^[\w/][\w./=+-]*$/.test(text) && readPlain(text) === text;
  return isPlain ? text : JSON.stringify(text);
}
