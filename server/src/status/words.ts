// Users' text in a sentence.
import type { Field } from '../manifest/field';

/** On one line, and cut short. */
export function brief(text: string, limit = 80): string {
  const line = text.slice(0, limit * 4).replace(/\s+/g, ' ').trim();
  return line.length > limit ? `${line.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

/** A name as it is written, or words that stand for it. */
export const nameIn = (field: Field, otherwise: string): string => (field.string ? brief(field.string) : otherwise);

/** A controller's message as a sentence of its own, with a space before it. */
export function saying(message: string | undefined): string {
  return message?.trim() ? ` It says: "${brief(message, 300)}".` : '';
}
