// Users' text in a sentence.
import type { Field } from '../model/field';
import { shortened } from '../text/strings';

/** Control characters stay, as evidence: each front end shows them in its own safe way. */
export const brief = (text: string, limit = 80): string => shortened(text.trim(), limit, /\s+/g);

/** A name as it is written, or words that stand for it. */
export const nameIn = (field: Field, otherwise: string): string => (field.string ? brief(field.string) : otherwise);

/** A controller's message as a sentence of its own, with a space before it. */
export function quoteMessage(message: string | undefined): string {
  return message?.trim() ? ` It says: "${brief(message, 300)}".` : '';
}
