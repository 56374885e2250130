import { distance } from 'fastest-levenshtein';

/** The candidate that `word` most likely misspells, ignoring case, `-` and `_`. */
export function nearest(word: string, candidates: Iterable<string>, maxEdits?: number): string | undefined {
  const fold = (text: string): string => text.toLowerCase().replace(/[-_\s]/g, '');
  const folded = fold(word);
  let best: string | undefined;
  let bestDistance = 1 + (maxEdits ?? (folded.length <= 2 ? 0 : folded.length <= 5 ? 1 : folded.length <= 12 ? 2 : 3));
  for (const candidate of candidates) {
    const other = fold(candidate);
    if (Math.abs(other.length - folded.length) >= bestDistance) continue;
    const edits = swapsNeighbours(folded, other) ? 1 : distance(folded, other);
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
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
