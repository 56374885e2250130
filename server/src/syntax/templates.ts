// Helm and Go-template actions and shell-style variables: text whose final value is not known yet.
import type { ScalarNode, Span } from './nodes';

// A name with a dot, such as CSI's ${pvc.name}, is no variable.
const VARIABLE =
  /\$\{[A-Za-z_]\w{0,200}(?:[:\-=?+#%/^,][^{}\n]{0,500})?\}|\$\([A-Z_][A-Z0-9_]{0,200}\)|\$[A-Z_][A-Z0-9_]+/g;

export function placeholderIn(text: string): ScalarNode['placeholder'] {
  if (text.includes('{{') && !actionsIn(text).next().done) return 'action';
  return text.includes('$') && text.search(VARIABLE) >= 0 ? 'variable' : undefined;
}

function* actionsIn(text: string): Generator<Span> {
  for (let start = text.indexOf('{{'); start >= 0;) {
    const isComment = /^-?\s?\/\*/.test(text.slice(start + 2, start + 6));
    const body = isComment ? text.indexOf('*/', start) : start + 2;
    const close = body < 0 ? -1 : text.indexOf('}}', body);
    if (close < 0) return;
    yield { start, end: close + 2 };
    start = text.indexOf('{{', close + 2);
  }
}

/** Stands for a masked character. Private use, so that it reads as part of a plain scalar. */
export const FILLER = '\uE000';

export interface Masked {
  /** As long as the original, with the same line breaks. */
  readonly text: string;
  /** Some action stood on a line of its own, so it may add or remove keys. */
  readonly structural: boolean;
}

const CONTROL_ACTION = /^\{\{-?\s*(?:(?:if|else|end|range|with|define)\b|\/\*|\$\w+\s*:?=)/;
const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');

/** Replaces actions and variables by text that parses: filler inside a line, blanks for a whole line. */
export function maskPlaceholders(original: string): Masked {
  let filled = '';
  for (const { start, end } of actionsIn(original)) {
    const action = original.slice(start, end);
    const before = original.slice(filled.length, start);
    // A control action ahead of a line's text would otherwise become part of its key.
    const vanishes =
      CONTROL_ACTION.test(action) &&
      /(?:^|\n)[ \t]*$/.test(before.slice(-200)) &&
      (filled === '' || before.includes('\n'));
    filled += before + (vanishes ? blank(action) : action.replace(/[^\r\n]/g, FILLER));
  }
  filled = (filled + original.slice(filled.length)).replace(VARIABLE, (variable) => FILLER.repeat(variable.length));

  let structural = false;
  const originalLines = original.split('\n');
  const lines = filled.split('\n').map((line, index) => {
    if (line === originalLines[index]) return line;
    const code = line.split(' #', 1)[0] ?? '';
    const isWholeLine = code.replaceAll(FILLER, '').trim() === '';
    structural ||= isWholeLine || line.search(/\S/) !== originalLines[index]?.search(/\S/);
    return isWholeLine ? blank(line) : line;
  });
  return { text: lines.join('\n'), structural };
}
