// Literals. What cannot be seen is always written as an escape.

const SHORT_ESCAPES = new Map([
  ['\n', '\\n'],
  ['\r', '\\r'],
  ['\t', '\\t'],
]);
const INVISIBLE = /[\p{C}\p{Z}]/u;

const hex = (code: number, digits: number): string => code.toString(16).padStart(digits, '0');

export interface Quoting {
  readonly quote?: '"' | "'" | '`';
  /** Has `\U0001F600`, and no surrogate pairs. */
  readonly longEscapes?: boolean;
  readonly asciiOnly?: boolean;
  /** `$` opens a template. */
  readonly escapeDollar?: boolean;
}

export function literal(text: string, { quote = '"', longEscapes, asciiOnly, escapeDollar }: Quoting = {}): string {
  const body = text.replace(/[^ -~]|["'`\\$]/gu, (character) => {
    if (character === '\\' || character === quote || (character === '$' && escapeDollar)) return `\\${character}`;
    const code = character.codePointAt(0) ?? 0;
    if (!INVISIBLE.test(character) && (code < 0x7f || !asciiOnly)) return character;
    if (code > 0xffff && longEscapes) return `\\U${hex(code, 8)}`;
    return (
      SHORT_ESCAPES.get(character) ??
      character
        .split('')
        .map((unit) => `\\u${hex(unit.charCodeAt(0), 4)}`)
        .join('')
    );
  });
  return quote + body + quote;
}

/** Double quotes, unless single ones need fewer escapes: the choice of Prettier and of Black. */
export const leastEscapedQuote = (text: string): '"' | "'" =>
  text.split('"').length > text.split("'").length ? "'" : '"';

/** The Java and .NET SDKs send 32-bit integers and doubles, and no longs. */
export const numberLiteral = (value: number): string =>
  Number.isInteger(value) && (value | 0) !== value ? `${value}.0` : String(value);
