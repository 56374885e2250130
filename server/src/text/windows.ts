// A long text is searched a window at a time, so that no one search holds up a request.
import type { Work } from './work';

const WINDOW_LENGTH = 256 * 1024;

/** Stops, with true, once `visit` gives true. Each window but the first starts with a line feed, so no line is cut. */
export function* someWindow(text: string, visit: (window: string, offset: number) => boolean | void): Work<boolean> {
  for (let start = 0; ;) {
    const next = text.length - start > WINDOW_LENGTH ? text.indexOf('\n', start + WINDOW_LENGTH) : -1;
    if (visit(text.slice(start, next < 0 ? undefined : next), start)) return true;
    if (next < 0) return false;
    start = next;
    yield;
  }
}

/** Whether two texts are the same. */
export function* comparing(one: string, other: string): Work<boolean> {
  const differs = (window: string, offset: number): boolean => window !== other.slice(offset, offset + window.length);
  return one.length === other.length && !(yield* someWindow(one, differs));
}

/** `matchAll` for a pattern that matches within one line, with the line feed before it. */
export function* matchesIn(text: string, pattern: RegExp): Work<{ readonly text: string; readonly index: number }[]> {
  const matches: { text: string; index: number }[] = [];
  yield* someWindow(text, (window, offset) => {
    for (const match of window.matchAll(pattern)) matches.push({ text: match[0], index: offset + match.index });
  });
  return matches;
}
