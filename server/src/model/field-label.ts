import { quoted } from '../text/wording';
import type { Field } from './field';

/** What to call a place in a sentence: its key, or `accessModes[1]` for an item. */
export function labelOf(field: Field): string {
  if (typeof field.key === 'number' && field.parent) return `${labelOf(field.parent)}[${field.key}]`;
  return /^[\w./-]{1,80}$/.test(field.name) ? field.name : quoted(field.name);
}
