// What stands between two `---` lines is not always one document.
import type { Span } from '../syntax/nodes';
import { splitJsonStream } from '../syntax/split';
import type { Chunk } from './chunk';
import { pastedParts, remarkOnLine, type Part } from './pasted';
import { REMARKS } from './remarks';

const CONTENT = /^[ \t]*[^\s#]/m;

function splitAtEndMarkers(text: string): Span[] {
  const spans: Span[] = [];
  let start = 0;
  for (const { 0: marker, index } of text.matchAll(/\n\.\.\.(?:[ \t]+#.*|[ \t]*)\r?\n/g)) {
    const end = index + marker.length;
    if (!CONTENT.test(text.slice(end))) break;
    spans.push({ start, end });
    start = end;
  }
  return [...spans, { start, end: text.length }];
}

/** kubectl reads the first of these documents and no other. */
function firstOnly(text: string, documents: readonly Span[]): Part[] {
  return documents.flatMap((span, index): Part[] => {
    if (index === 0) return [span];
    const content = span.start + Math.max(0, text.slice(span.start, span.end).search(CONTENT));
    return [remarkOnLine(text, content, REMARKS.ignored), { ...span, context: { doubt: 'not-sent' } }];
  });
}

/**
 * Undefined for an ordinary document. `whole` is the text as kubectl reads it, or the envelope of its List.
 * kubectl takes a JSON stream only at the start of a file.
 */
export function partsOf(text: string, whole: Chunk, isFirst: boolean): Part[] | undefined {
  const values = splitJsonStream(text);
  if (values.length > 1) return isFirst && /^\s*\{\s*["}]/.test(text) ? values : firstOnly(text, values);
  // After one JSON object, kubectl may go on in YAML.
  const json = isFirst ? /^\{\s*"[^]*?\n\}\r?\n(?=apiVersion:)/.exec(text)?.[0] : undefined;
  if (json)
    return [
      { start: 0, end: json.length },
      { start: json.length, end: text.length },
    ];
  const documents = splitAtEndMarkers(text);
  return documents.length > 1 ? firstOnly(text, documents) : pastedParts(text, whole);
}
