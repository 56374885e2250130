// What has been searched for in one long text. After an edit only the edited chunk is searched again.
import { someWindow } from '../text/windows';
import type { Work } from '../text/work';

/** A shorter text costs less to search than its answers do to keep. */
export const MIN_REMEMBERED_LENGTH = 16 * 1024;

const watched: RegExp[] = [];

/** For a pattern that every file is asked about, so that a long one is searched for it while it is read. */
export function watchedFor(pattern: RegExp): RegExp {
  watched.push(pattern);
  return pattern;
}

export function offsetsOf(word: string, text: string): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) offsets.push(at);
  return offsets;
}

/** Patterns and words match within one line. */
export class Mentions {
  private readonly patterns = new Map<RegExp, boolean>();
  private readonly words = new Map<string, readonly number[]>();

  constructor(private readonly text: string) {}

  has(pattern: RegExp): boolean {
    const isThere = this.patterns.get(pattern) ?? pattern.test(this.text);
    this.patterns.set(pattern, isThere);
    return isThere;
  }

  offsetsOf(word: string): readonly number[] {
    const offsets = this.words.get(word) ?? offsetsOf(word, this.text);
    this.words.set(word, offsets);
    return offsets;
  }

  *searching(): Work {
    for (const pattern of watched)
      if (!this.patterns.has(pattern))
        this.patterns.set(pattern, yield* someWindow(this.text, (window) => pattern.test(window)));
  }

  /** Those of `text`, which has `fresh` where this one has `old`, at `start`. */
  after(text: string, start: number, old: string, fresh: string): Mentions {
    const next = new Mentions(text);
    for (const [pattern, isThere] of this.patterns) {
      if (pattern.test(fresh)) next.patterns.set(pattern, true);
      else if (!isThere || !pattern.test(old)) next.patterns.set(pattern, isThere);
    }
    for (const [word, offsets] of this.words) {
      next.words.set(word, [
        ...offsets.filter((at) => at < start),
        ...offsetsOf(word, fresh).map((at) => start + at),
        ...offsets.filter((at) => at >= start + old.length).map((at) => at + fresh.length - old.length),
      ]);
    }
    return next;
  }
}
