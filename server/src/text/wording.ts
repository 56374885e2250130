// Pieces of messages.

/** A user's text for a message: quoted, on one line, and short. A byte order mark, which is invisible, is spelt out. */
export function quoted(text: string): string {
  const short = text.length > 80 ? `${text.slice(0, 77).replace(/[\ud800-\udbff]$/, '')}…` : text;
  return JSON.stringify(short).replaceAll('\uFEFF', '\\uFEFF');
}

/** `a`, `a or b`, `a, b or c`. */
export function listed(words: readonly string[], conjunction: 'or' | 'and' = 'or'): string {
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1) ?? ''}`;
}

/** As `listed`, but with `3 more` in place of the words past `limit`. */
export function listSome(words: readonly string[], conjunction: 'or' | 'and', limit = 5): string {
  const more = words.length - limit;
  return listed(more > 0 ? [...words.slice(0, limit), `${more} more`] : words, conjunction);
}

/** A value that a reader is meant to fill in, such as `<cluster-id>`, `__POOL__` or `DISK_TYPE`. */
export function isFillInText(text: string): boolean {
  return /<[^<>]{1,80}>|^(?:__\w{1,80}__|%\w{1,80}%|\[[A-Z_ -]{1,80}\]|[A-Z]{2,40}_[A-Z_]{2,80}|CHANGE-?ME|REPLACE-?ME)$/.test(
    text,
  );
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
