// Users' text in a sentence.
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import { LIMITS } from '../text/limits';
import { listed } from '../text/wording';
import { shortened } from '../text/strings';

/** Control characters stay, as evidence: each front end shows them in its own safe way. */
export const truncate = (text: string, limit = 80): string => shortened(text.trim(), limit, /\s+/g);

/** A name as it is written, or words that stand for it. */
export const nameIn = (field: Field, otherwise: string): string => (field.string ? truncate(field.string) : otherwise);

export const nameOf = (object: KubeObject | undefined): string => truncate(object?.name ?? '');

/** Such as `PersistentVolumeClaim shop/db`. */
export function titleOf({ kind, namespace, name }: Pick<KubeObject, 'kind' | 'namespace' | 'name'>): string {
  return name ? `${kind} ${truncate(namespace ? `${namespace}/${name}` : name, 320)}` : kind;
}

/** Such as `a, b, c and 4 more`. */
export function someOf(words: readonly string[], shown = 3): string {
  const distinct = [...new Set(words)];
  const rest = distinct.length > shown ? [`${distinct.length - shown} more`] : [];
  return listed([...distinct.slice(0, shown).map((word) => truncate(word, 160)), ...rest], 'and');
}

/** A controller's message as a sentence of its own, with a space before it. Its end often holds the cause, so it is quoted whole. */
export function quoteMessage(message: string | undefined): string {
  return message?.trim() ? ` It says: "${truncate(message, LIMITS.printedLineLength).replace(/\.$/, '')}".` : '';
}
