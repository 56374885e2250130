// kubectl lets brackets and quotes continue at any indentation, where YAML itself asks for a deeper one.

const OPENING = /(?<=(?:^|[:-][ \t])[ \t]{0,80}(?:[&!]\S{1,80} )?)["'[{]|(?<=^|\s)#.*/gm;
const INSIDE = /"(?:[^"\\]+(?=["\\])|\\[^])*"|(?<=^|[\s,:[{])'[^']*(?:''[^']*)*'|(?<=\s)#.*|[[\]{}]/g;

function closingOf(text: string, start: number): { end: number; comments: number[] } | undefined {
  const comments: number[] = [];
  let depth = 0;
  INSIDE.lastIndex = start;
  for (let token = INSIDE.exec(text); token; token = INSIDE.exec(text)) {
    if (depth === 0 && token.index !== start) return undefined;
    if (token[0].startsWith('#')) comments.push(token.index);
    depth += token[0] === '[' || token[0] === '{' ? 1 : token[0] === ']' || token[0] === '}' ? -1 : 0;
    if (depth === 0) return { end: INSIDE.lastIndex, comments };
  }
  return undefined;
}

/** `text` at the same length, with each bracketed or quoted value on one line. */
export function joinLooseLines(text: string): string {
  let joined = '';
  OPENING.lastIndex = 0;
  for (let opening = OPENING.exec(text); opening; opening = OPENING.exec(text)) {
    if (opening[0].startsWith('#')) continue;
    const closing = closingOf(text, opening.index);
    if (!closing) break;
    const { index } = opening;
    const comments = new Set(closing.comments);
    const value = text
      .slice(index, closing.end)
      .replace(/#.*/g, (comment, at: number) => (comments.has(index + at) ? ' '.repeat(comment.length) : comment));
    joined += text.slice(joined.length, index) + value.replace(/[\r\n]/g, ' ');
    OPENING.lastIndex = closing.end;
  }
  return joined + text.slice(joined.length);
}
