// The first mistake in a JSON text, in JSON's own terms.
import { printParseErrorCode, visit } from 'jsonc-parser';
import type { Problem, Span } from './nodes';

type ErrorName = ReturnType<typeof printParseErrorCode>;

interface JsonError extends Span {
  readonly name: ErrorName;
  /** Where the last token before the error ends. */
  readonly previousEnd: number;
  /** Where the innermost bracket stands that is still open. */
  readonly openBracket: number | undefined;
}

const NEEDS_QUOTES = 'this needs double quotes';
const UNKNOWN_ESCAPE = 'this string has an unknown escape. Write a backslash as \\\\';

const EXPLANATIONS: Partial<Record<ErrorName, string>> = {
  InvalidEscapeCharacter: UNKNOWN_ESCAPE,
  InvalidUnicode: UNKNOWN_ESCAPE,
  InvalidCharacter: 'this string holds a tab or another control character, which must be escaped',
  PropertyNameExpected: 'a key in double quotes is missing here',
  ValueExpected: 'a value is missing before this',
  EndOfFileExpected: 'there is more text after the closing brace',
};

export function isValidJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function firstErrorIn(text: string): JsonError | undefined {
  const openBrackets: number[] = [];
  let previousEnd = 0;
  let first: JsonError | undefined;
  const pass = (_value: unknown, offset: number, length: number): void => {
    previousEnd = offset + length;
  };
  const open = (offset: number): void => {
    // The parser recurses and reads on after an error, where nothing has limited the nesting. A throw is its only stop.
    if (first) throw new RangeError('Only the first error is wanted.');
    openBrackets.push(offset);
  };
  const close = (offset: number, length: number): void => {
    // The parser also ends a collection at the end of the text, where there is no bracket.
    if (offset === text.length) return;
    openBrackets.pop();
    previousEnd = offset + length;
  };
  try {
    visit(
      text,
      {
        onObjectBegin: open,
        onArrayBegin: open,
        onObjectEnd: close,
        onArrayEnd: close,
        onObjectProperty: pass,
        onLiteralValue: pass,
        onError(code, start, length) {
          const name = printParseErrorCode(code);
          first ??= { name, start, end: start + length, previousEnd, openBracket: openBrackets.at(-1) };
        },
      },
      // kubectl accepts a comma before a closing bracket, because it then reads the text as YAML.
      { disallowComments: true, allowTrailingComma: true },
    );
  } catch (error) {
    if (!first) throw error;
  }
  return first;
}

function mistake({ start, end }: Span, explanation: string): Problem {
  return { kind: 'syntax', message: `This is not valid JSON: ${explanation}.`, start, end };
}

function missingMark(error: JsonError, name: string, mark: string): Problem {
  const edits = [{ start: error.previousEnd, end: error.previousEnd, text: mark }];
  return { ...mistake(error, `a ${name} is missing before this`), fix: { title: `Add the missing "${mark}"`, edits } };
}

export function jsonMistakeIn(text: string): Problem | undefined {
  const error = firstErrorIn(text);
  if (!error) return undefined;
  const { name, start, end, openBracket } = error;
  const token = text.slice(start, end);
  if (openBracket !== undefined) {
    const bracket = text.charAt(openBracket);
    if (start === text.length)
      return mistake({ start: openBracket, end: openBracket + 1 }, `this "${bracket}" is never closed`);
    if (bracket + token === '{]') return mistake(error, '"}" is missing before this');
    if (bracket + token === '[}') return mistake(error, '"]" is missing before this');
  }
  if (name === 'CommaExpected') return missingMark(error, 'comma', ',');
  if (name === 'ColonExpected') return missingMark(error, 'colon', ':');
  if (name === 'UnexpectedEndOfString')
    return mistake({ start, end: start + 1 }, 'this string is not closed on its line');
  if (token.startsWith('/')) return mistake({ start, end: start + 2 }, 'JSON has no comments');
  return mistake(error, EXPLANATIONS[name] ?? NEEDS_QUOTES);
}
