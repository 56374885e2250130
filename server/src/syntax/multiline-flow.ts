// kubectl lets brackets and quotes continue at any indentation, where YAML itself asks for a deeper one.
import type { Span } from './nodes';

const OPENING = /(?<=(?:^|[:-][ \t])[ \t]{0,80}(?:[&!]\S{1,80} )?)["'[{]|(?<=^|\s)#.*/gm;
const INSIDE = /"(?:[^"\\]+(?=["\\])|\\[^])*"|(?<=^|[\s,:[{])'[^']*(?:''[^']*)*'|(?<=\s)#.*|[[\]{}]/g;

function closingOf(text: string, start: number): { end: number; comments: number[] } | undefined {
  const comments: number[] = [];
  let depth = 0;
  INSIDE.lastIndex = start;
  for (let token = INSIDE.exec(text); token; token = INSIDE.exec(text)) {
    if (depth === 0 && token.index !== start) return undefined;
    if (token[0].startsWith('#')) comments.push(token.index);
    if (token[0] === '[' || token[0] === '{') depth++;
    if (token[0] === ']' || token[0] === '}') depth--;
    if (depth === 0) return { end: INSIDE.lastIndex, comments };
  }
  return undefined;
}

/** The bracketed and quoted values that open inside `within`, up to the first that never closes. */
function* enclosedValues(text: string, within: Span): Generator<Span & { comments: number[] }> {
  const searched = text.slice(0, within.end);
  OPENING.lastIndex = within.start;
  for (let opening = OPENING.exec(searched); opening; opening = OPENING.exec(searched)) {
    if (opening[0].startsWith('#')) continue;
    const closing = closingOf(text, opening.index);
    if (!closing) return;
    yield { start: opening.index, ...closing };
    OPENING.lastIndex = closing.end;
  }
}

/** Whether a value opens inside `piece` and closes after it, at the end of a line. */
export function runsPast(text: string, piece: Span): boolean {
  for (const { end } of enclosedValues(text, piece))
    if (end > piece.end) return /^[ \t]*(?:[#\r\n]|$)/.test(text.slice(end, end + 200));
  return false;
}

/** `text` at the same length, with each bracketed or quoted value on one line. */
export function joinMultilineFlow(text: string): string {
  let joined = '';
  for (const { start, end, comments } of enclosedValues(text, { start: 0, end: text.length })) {
    // A key must stay on one line for kubectl too.
    if (/^[ \t]*:/.test(text.slice(end, end + 200))) continue;
    const starts = new Set(comments);
    const value = text
      .slice(start, end)
      .replace(/#.*/g, (comment, at: number) => (starts.has(start + at) ? ' '.repeat(comment.length) : comment));
    joined += text.slice(joined.length, start) + value.replace(/[\r\n]/g, ' ');
  }
  return joined + text.slice(joined.length);
}
