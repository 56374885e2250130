// The first mistake in a JSON text, in JSON's own terms.
import type { Problem } from './nodes';

const TOKEN = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|[{}[\]:,]|\/[/*]|[^\s{}[\]:,"]+|"/g;
const LITERAL = /^(?:true|false|null|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)$/;

export function isValidJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function mistake(start: number, length: number, what: string, missing?: { at: number; text: string }): Problem {
  const fix = missing && {
    title: `Add the missing "${missing.text}"`,
    edits: [{ start: missing.at, end: missing.at, text: missing.text }],
  };
  return { kind: 'syntax', message: `This is not valid JSON: ${what}.`, start, end: start + length, fix };
}

/** A comma before a closing bracket passes, as it does for kubectl. */
export function jsonMistakeIn(text: string): Problem | undefined {
  const open: number[] = [];
  let expected: 'value' | 'key' | ':' | ',' = 'value';
  let previousEnd = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const inside = text.charAt(open.at(-1) ?? -1);
    const at = (what: string, missing?: string): Problem =>
      mistake(index, token.length, what, missing ? { at: previousEnd, text: missing } : undefined);
    if (token === '"') return at('this string is not closed on its line');
    if (token.startsWith('/')) return at('JSON has no comments');
    if (token.startsWith('"') && token.includes('\\') && !isValidJson(token))
      return at('this string has an unknown escape. Write a backslash as \\\\');
    if (expected === ',' && !inside) return at('there is more text after the closing brace');
    if (expected === ':' && token !== ':') return at('a colon is missing before this', ':');
    if (token === '}' || token === ']') {
      if (expected === 'value' && inside === '{') return at('a value is missing before this');
      if ((inside === '{') !== (token === '}')) return at(`"${inside === '{' ? '}' : ']'}" is missing before this`);
      open.pop();
      expected = ',';
    } else if (expected === ',') {
      if (token !== ',') return at('a comma is missing before this', ',');
      expected = inside === '{' ? 'key' : 'value';
    } else if (expected === ':') expected = 'value';
    else if (token === ',' || token === ':') return at(`a ${expected} is missing before this`);
    else if (token === '{' || token === '[') {
      if (expected === 'key') return at('a key is missing before this');
      open.push(index);
      expected = token === '{' ? 'key' : 'value';
    } else if (!token.startsWith('"') && (expected === 'key' || !LITERAL.test(token)))
      return at('this needs double quotes');
    else expected = expected === 'key' ? ':' : ',';
    previousEnd = index + token.length;
  }
  const last = open.at(-1);
  return last === undefined ? undefined : mistake(last, 1, `this "${text.charAt(last)}" is never closed`);
}
