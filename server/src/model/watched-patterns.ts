const watched: RegExp[] = [];

/** What every file is asked whether it mentions. A long file is searched for them while it is read, in steps. */
export const WATCHED_PATTERNS: readonly RegExp[] = watched;

/** For a pattern that matches within one line. */
export function watchedFor(pattern: RegExp): RegExp {
  watched.push(pattern);
  return pattern;
}
