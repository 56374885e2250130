// Pieces of messages.
import type { Field } from '../manifest/field';

/** A user's text for a message: quoted, on one line, and short. */
export function quoted(text: string): string {
  const short = text.length > 80 ? `${text.slice(0, 77).replace(/[\ud800-\udbff]$/, '')}…` : text;
  return JSON.stringify(short);
}

/** `a`, `a or b`, `a, b or c`. */
export function listed(words: readonly string[], conjunction: 'or' | 'and' = 'or'): string {
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1) ?? ''}`;
}

/** What to call a place in a sentence: its key, or `accessModes[1]` for an item. */
export function labelOf(field: Field): string {
  if (typeof field.key === 'number' && field.parent) return `${labelOf(field.parent)}[${field.key}]`;
  return /^[\w./-]{1,80}$/.test(field.name) ? field.name : quoted(field.name);
}
