import { distance } from 'fastest-levenshtein';

/** A word may be one more edit away for each of these lengths that it reaches. */
const LENGTHS_THAT_ALLOW_AN_EDIT = [3, 6, 13];

/** The candidate that `word` most likely misspells, ignoring case, `-` and `_`. */
export function nearest(word: string, candidates: Iterable<string>, maxEdits?: number): string | undefined {
  const fold = (text: string): string => text.toLowerCase().replace(/[-_\s]/g, '');
  const folded = fold(word);
  let best: string | undefined;
  let bestDistance = 1 + (maxEdits ?? LENGTHS_THAT_ALLOW_AN_EDIT.filter((length) => folded.length >= length).length);
  for (const candidate of candidates) {
    const other = fold(candidate);
    if (Math.abs(other.length - folded.length) >= bestDistance) continue;
    const edits = swapsNeighbours(folded, other) ? 1 : distance(folded, other);
    if (edits >= bestDistance) continue;
    best = candidate;
    bestDistance = edits;
  }
  return best;
}

// Typing two letters in the wrong order is one slip, though it takes two edits.
function swapsNeighbours(word: string, other: string): boolean {
  let at = 0;
  while (at < word.length && word[at] === other[at]) at++;
  return (
    at < word.length - 1 && word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2) === other
  );
}
