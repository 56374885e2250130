// YAML inside a string, such as an inline patch, with its origins in the text that holds the string.
import type { Chunk } from '../../model/chunk';
import { pathBelow } from '../../model/field';
import { resourceIn, withOrigins } from '../../model/origins';
import type { Node, ScalarNode, Span } from '../../syntax/nodes';
import { parse } from '../../syntax/parse';
import { splitDocuments } from '../../syntax/split';
import { computedFrom, isNull } from './trees';

const BLANK = /\s/;
const ESCAPED_BLANK = /^\\[nrt\s]/;
const ESCAPE_LENGTHS: Readonly<Record<string, number>> = { x: 4, u: 6, U: 10 };

/** Where each character of a string starts and ends in its chunk. Undefined if the string is not written there as it is. */
function alignment({
  source,
  style,
  start,
  end,
  origin,
}: ScalarNode): { starts: number[]; ends: number[] } | undefined {
  const text = origin?.chunk.text ?? '';
  const starts: number[] = [];
  const ends: number[] = [];
  let at = style === 'block' ? text.indexOf('\n', start) : start + Number(style !== 'plain');
  for (let index = 0; index < source.length; index++) {
    const character = source.charAt(index);
    let length = 0;
    // Indentation and folding change the blanks, and nothing else.
    if (!BLANK.test(character)) {
      for (;;) {
        if (BLANK.test(text.charAt(at))) at++;
        else if (style === 'double' && ESCAPED_BLANK.test(text.slice(at, at + 2))) at += 2;
        else break;
      }
      if (style === 'double' && text[at] === '\\') length = ESCAPE_LENGTHS[text.charAt(at + 1)] ?? 2;
      else if (text[at] === character) length = style === 'single' && character === "'" ? 2 : 1;
      if (length === 0 || at + length > end) return undefined;
    }
    starts.push(at);
    ends.push((at += length));
  }
  return { starts, ends };
}

/** Maps offsets into the value of a string to the place where that part is written. */
export function placesIn(holder: ScalarNode): (start: number, end: number) => Span {
  const aligned = alignment(holder);
  const { origin, style } = holder;
  if (!aligned || !origin) return () => computedFrom(holder);
  // Inside quotes, new text would need escapes.
  const editable = origin.editable && (style === 'plain' || origin.chunk.text[holder.start] === '|');
  return (start, end) => {
    const from = aligned.starts[start] ?? aligned.ends.at(-1) ?? holder.start;
    return { start: from, end: Math.max(from, aligned.ends[end - 1] ?? from), origin: { ...origin, editable } };
  };
}

/** A copy of a tree whose keys and values stand where `place` says. */
export function placed(node: Node, place: (span: Span) => Span, path: string): Node {
  const at = (span: Span, own: string): Span => {
    const { start, end, origin } = place(span);
    return { start, end, origin: origin && { ...origin, path: own } };
  };
  const where = { ...at(node, path), alias: node.alias && at(node.alias, path) };
  if (node.type === 'scalar') return { ...node, ...where };
  if (node.type === 'list')
    return { ...node, ...where, items: node.items.map((item, index) => placed(item, place, pathBelow(path, index))) };
  const entries = node.entries.map((entry) => {
    const own = pathBelow(path, entry.key);
    const alias = entry.alias && at(entry.alias, own);
    return { ...entry, ...at(entry, own), alias, value: placed(entry.value, place, own) };
  });
  return { ...node, ...where, entries };
}

/** The documents of a file. Undefined if any is no valid YAML, or is a template. */
export function documentsOf(chunks: readonly Chunk[]): Node[] | undefined {
  if (chunks.some(({ broken, template }) => broken || template === 'structure')) return undefined;
  return chunks.flatMap(
    (chunk) => resourceIn(chunk) ?? (chunk.root && !isNull(chunk.root) ? withOrigins(chunk.root, chunk) : []),
  );
}

function readDocuments(holder: ScalarNode): Node[] | undefined {
  const { source, origin } = holder;

  const placeOf = placesIn(holder);
  const documents: Node[] = [];
  for (const { start, end } of splitDocuments(source)) {
    const { root, broken, template } = parse(source.slice(start, end));
    if (broken || template === 'structure') return undefined;
    if (root && !isNull(root))
      documents.push(placed(root, (span) => placeOf(start + span.start, start + span.end), origin?.path ?? ''));
  }
  return documents;
}

type Documents = readonly Node[] | undefined;

const known = new WeakMap<ScalarNode, Documents | (() => Documents)>();

/** For a string that is computed from another, whose documents have the better origins. */
export function defineDocuments(holder: ScalarNode, documents: () => Documents): void {
  known.set(holder, documents);
}

/**
 * The documents in a string that has an origin, or in the file that a generator made the string of.
 * Undefined if any is no valid YAML, or is a template.
 */
export function documentsIn(holder: ScalarNode): Documents {
  const defined = known.get(holder);
  if (known.has(holder) && typeof defined !== 'function') return defined;
  const documents = (typeof defined === 'function' ? defined() : undefined) ?? readDocuments(holder);
  known.set(holder, documents);
  return documents;
}
