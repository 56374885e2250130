// Cuts a file into pieces that parse alone. That keeps an edit cheap and a syntax error contained.
import { dialectOf } from './dialect';
import type { Span } from './nodes';
import { lineStartAt } from '../text/strings';

// What Go counts as white space, which kubectl trims from a separator line.
const ODD_SEPARATOR = /---(?:[^\S\n\ufeff]|\x85)*(?:#[^\n]*)?(?:\n|$)/y;
const PLAIN_SEPARATOR = /---(?:[ \t]+(?:#[^\n]*)?)?\r?(?:\n|$)/y;

function endOfMatch(pattern: RegExp, text: string, at: number): number | undefined {
  pattern.lastIndex = at;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

/**
 * Each document starts with its `---` line, if it has one, or with the `%` directives above that line.
 * A separator that only kubectl takes, such as `---# note`, belongs to no document. Nor does one that a byte order
 * mark follows, as in files that were joined with `cat`.
 */
export function splitDocuments(text: string): Span[] {
  const documents: Span[] = [];
  let start = text.startsWith('\uFEFF') ? 1 : 0;
  let afterDroppedSeparator = start;
  for (const { index } of text.matchAll(/\n---(?=[\s#\x85]|\{\{|$)/g)) {
    if (text[lineStartAt(text, index)] === '%') continue;
    const end = index + 1;
    if (end > start) documents.push({ start, end });
    start = endOfMatch(PLAIN_SEPARATOR, text, end) ? end : (endOfMatch(ODD_SEPARATOR, text, end) ?? end);
    // kubectl drops a separator that ends some text. The next line then starts a stream, which may have a byte order mark.
    if (end === afterDroppedSeparator) continue;
    afterDroppedSeparator = endOfMatch(ODD_SEPARATOR, text, end) ?? afterDroppedSeparator;
    if (afterDroppedSeparator > end && text[afterDroppedSeparator] === '\uFEFF') start = afterDroppedSeparator + 1;
  }
  if (text.length > start) documents.push({ start, end: text.length });
  return documents;
}

/** The objects of a JSON stream, as `jq '.items[]'` prints one. The last runs to the end of the text. */
export function splitJsonStream(document: string): Span[] {
  const values: Span[] = [];
  let start = 0;
  let depth = 0;
  if (/^(?:---.*\n)?\s*\{(?!\{)/.test(document) && /\}\s*\{/.test(document)) {
    for (const { 0: token, index } of document.matchAll(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\{|\}(?:\s*(?=\{))?/g)) {
      if (token === '{') depth++;
      if (token[0] !== '}' || --depth > 0 || document[index + token.length] !== '{') continue;
      values.push({ start, end: index + token.length });
      start = index + token.length;
    }
  }
  return [...values, { start, end: document.length }];
}

function usesAliases(text: string): boolean {
  if (!text.includes('*') || !text.includes('&')) return false;
  const anchors = new Set(text.match(/&(?<=[\s,[{]&)[^\s,[\]{}]+/g));
  const aliases = text.match(/\*(?<=[\s,[{]\*)[^\s,[\]{}]+/g) ?? [];
  return aliases.some((alias) => anchors.has(`&${alias.slice(1)}`));
}

// Indentation means nothing in JSON, so it is trusted only in a text too long to have been typed.
const PRINTED_JSON_LENGTH = 64 * 1024;

/** For a List on one line, as the API itself and `jq -c` print it. */
function compactItems(document: string): Span[] {
  const header = /^\s*\{(?:"\w+":(?:"[^"\\\n]*"|\{[^{}\n]*\}),){0,3}"items":\[(?=\{)/.exec(document);
  if (!header) return [];
  const items: Span[] = [];
  const token = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"|([{}])/g;
  let start = (token.lastIndex = header[0].length);
  let depth = 0;
  for (let found = token.exec(document); found; found = token.exec(document)) {
    if (found[1]) depth += found[1] === '{' ? 1 : -1;
    if (depth > 0) continue;
    const end = token.lastIndex;
    items.push({ start, end });
    if (!document.startsWith(',{', end)) return document[end] === ']' ? items : [];
    start = end + 1;
  }
  return [];
}

function jsonItems(document: string): Span[] {
  const header = /^\s*\{\r?\n([ \t]+)(?:"\w+": "[^"\n]*",\r?\n\1){0,2}"items": \[\r?\n([ \t]+)(?=\{)/.exec(document);
  if (!header) return compactItems(document);
  const items: Span[] = [];
  const itemEnd = new RegExp(`(\\n${header[2]}\\})(?:,\\r?\\n${header[2]}(?=\\{)|(?=\\r?\\n${header[1]}(\\])))`, 'g');
  let start = header[0].length;
  for (const { 0: gap, 1: closing = '', 2: listEnd, index } of document.matchAll(itemEnd)) {
    items.push({ start, end: index + closing.length });
    if (listEnd) return items;
    start = index + gap.length;
  }
  return [];
}

/** The entries of a top-level `items`, each from its dash or brace. None if they cannot stand alone. */
export function splitItems(document: string): Span[] {
  if (document.length > PRINTED_JSON_LENGTH && dialectOf(document) === 'json') return jsonItems(document);
  const items = blockItems(document);
  return items.length > 0 && usesAliases(document) ? [] : items;
}

/** The entries of a top-level `items` in block style, whether or not they share anchors. */
function blockItems(document: string): Span[] {
  const header = /^items:[ \t]*(?:#.*)?\r?\n/m.exec(document);
  if (!header) return [];
  const from = header.index + header[0].length;
  const content = /^( *)([^\s#].?)/gm;
  content.lastIndex = from;
  const [, indent, opening] = content.exec(document) ?? [];
  if (indent === undefined || opening?.trim() !== '-') return [];

  const starts = [from];
  let end = document.length;
  const outerLine = new RegExp(`\\n( {0,${indent.length}})(?:(-)(?=\\s|$)|[^ \\t\\r\\n#])`, 'g');
  outerLine.lastIndex = content.lastIndex - 1;
  for (let line = outerLine.exec(document); line; line = outerLine.exec(document)) {
    if (line[2] && line[1] === indent) {
      starts.push(startOfComments(document, line.index + 1, indent));
      continue;
    }
    // Anything but a list's next key is a template action, a mistake or the rest of an item, and needs its surroundings.
    if (!/^(?:apiVersion|kind|metadata):/.test(document.slice(line.index + 1, line.index + 40))) return [];
    end = line.index + 1;
    break;
  }
  return starts.map((start, index) => ({ start, end: starts[index + 1] ?? end }));
}

// Comments right above a dash, and no deeper than it, speak of that item.
function startOfComments(document: string, lineStart: number, indent: string): number {
  for (let start = lineStart; ;) {
    const above = lineStartAt(document, start - 1);
    if (
      !document
        .slice(above, above + indent.length + 1)
        .trimStart()
        .startsWith('#')
    )
      return start;
    start = above;
  }
}
