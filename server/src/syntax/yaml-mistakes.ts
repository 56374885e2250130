// The parser says what it could not do. This says what the author did, and how to fix it.
// Fixes for indentation need the kind's fields, so diagnostics/indentation adds them.
import type { YAMLError } from 'yaml';
import { lineEndAt, lineStartAt } from '../text/strings';
import { quoted } from '../text/wording';
import { tabProblem } from './dialect';
import type { Problem, TextFix } from './nodes';

interface Line {
  readonly start: number;
  /** Before any comment and trailing blanks. */
  readonly end: number;
  readonly indent: number;
  /** Where the key stands, after any dashes. */
  readonly column: number;
  readonly key: string | undefined;
  readonly value: string;
}

/** Matches `  - name: data`. Every part may be missing. */
const LINE = /^( *)((?:- +)*)(?:([\w./"'-]{1,300}):(?: +|$))?(.*)/;
const NO_BREAK_SPACE = /^[ -]*(?:\w[\w./-]*:)?\u00a0/;
const IS_PLAIN = /^[^"'[{&*!|>]/;
const MAX_LINES_AROUND = 500;

function lineAt(text: string, offset: number): Line {
  const start = lineStartAt(text, offset);
  const code = text
    .slice(start, lineEndAt(text, start))
    .replace(/(?:^|[ \t])#.*/, '')
    .trimEnd();
  const [, indent = '', dashes = '', key, value = ''] = LINE.exec(code) ?? [];
  return { start, end: start + code.length, indent: indent.length, column: indent.length + dashes.length, key, value };
}

/** The lines with content above or below a line, the nearest first. */
function linesFrom(text: string, { start }: Line, direction: 'up' | 'down'): Line[] {
  const lines: Line[] = [];
  for (let at = start; lines.length < MAX_LINES_AROUND;) {
    if (direction === 'up' ? at === 0 : !text.includes('\n', at)) break;
    at = direction === 'up' ? lineStartAt(text, at - 1) : text.indexOf('\n', at) + 1;
    const line = lineAt(text, at);
    if (line.end > line.start) lines.push(line);
  }
  return lines;
}

/** The lines right below one that are indented by at least `indent`. */
function blockBelow(text: string, line: Line, indent: number): Line[] {
  const below = linesFrom(text, line, 'down');
  const after = below.findIndex((other) => other.indent < indent);
  return after < 0 ? below : below.slice(0, after);
}

function onKey({ start, column, key, end }: Line, message: string, fix?: TextFix): Problem {
  return { kind: 'syntax', message, start: start + column, end: key ? start + column + key.length : end, fix };
}

function needsQuotes(text: string, line: Line): Problem | undefined {
  const { key, value, column, indent } = line;
  const mark = IS_PLAIN.test(value) ? /^[@`%]|:(?: |$)/.exec(value)?.[0] : undefined;
  if (!mark || (key === undefined && (mark.startsWith(':') || column === indent))) return undefined;
  const subject = key ? `The value of ${key}` : 'This value';
  const why = mark.startsWith(':')
    ? `has ${quoted(mark)} in it, which YAML takes for the end of a key`
    : `starts with ${quoted(mark)}, which YAML reserves`;
  const rest = blockBelow(text, line, column + 1);
  const start = line.end - value.length;
  const end = (rest.at(-1) ?? line).end;
  const written = text.slice(start, end);
  // Quotes would swallow the keys or comments below.
  const fix = /\n *(?:[\w./-]+:\s|- )|\s#/.test(written)
    ? undefined
    : { title: 'Put the value in quotes', edits: [{ start, end, text: `'${written.replaceAll("'", "''")}'` }] };
  return { kind: 'syntax', message: `${subject} ${why}. Put the value in quotes.`, start, end: line.end, fix };
}

function tooDeep(text: string, line: Line): Problem | undefined {
  const [above] = linesFrom(text, line, 'up');
  if (!line.key || !above?.key || line.indent <= above.column || line.column > line.indent) return undefined;
  if (!/^(?:[^"'[{&!|>].*|".*"|'.*'|\[.*\]|\{.*\})$/.test(above.value)) return undefined;
  const message = `${line.key} is indented deeper than ${above.key}, which has a value already and so cannot hold keys. Line it up with ${above.key}.`;
  return onKey(line, message);
}

function outOfLine(text: string, line: Line): Problem | undefined {
  const above = linesFrom(text, line, 'up');
  const outer = above.findIndex(({ indent }) => indent <= line.indent);
  const parent = above[outer];
  const inner = above.slice(0, Math.max(0, outer)).toSorted((a, b) => a.indent - b.indent)[0];
  if (!parent || !inner || parent.indent === line.indent || parent.column === line.indent) return undefined;
  const message = `${line.key ?? 'This line'} lines up with nothing above it: it is indented by ${line.indent}, between ${parent.indent} and ${inner.indent}.`;
  return onKey(line, message);
}

function lacksColon(text: string, line: Line): Problem | undefined {
  const [, key, colon] = line.key === undefined ? (/^([\w./-]{1,300})(?:(:)\S|$| )/.exec(line.value) ?? []) : [];
  if (key === undefined || line.column > line.indent) return undefined;
  const [above] = linesFrom(text, line, 'up');
  if (above?.value && line.indent > above.column) return undefined;
  const at = line.start + line.column + key.length + (colon ? 1 : 0);
  const [message, title] = colon
    ? [`A space is missing after "${key}:".`, 'Add a space after the colon']
    : [`A colon is missing after ${quoted(key)}.`, 'Add the missing colon'];
  return onKey({ ...line, key }, message, { title, edits: [{ start: at, end: at, text: colon ? ' ' : ':' }] });
}

const PLAIN_WORDS: readonly (readonly [RegExp, string])[] = [
  [/^Missing closing .?quote/, 'a quote is not closed'],
  [/^Flow (?:map|sequence).* end with a (.)/, 'a "$1" is missing'],
  [/^Missing , (?:or : )?between flow/, 'a comma is missing'],
  [
    /^Block collections are not allowed within flow/,
    'a comma or a closing bracket is missing, or a value needs quotes',
  ],
  [
    /^(?:Nested mappings|Implicit (?:map )?keys|All mapping items)/,
    'this line is not a "key: value" in line with those around it',
  ],
  [
    /^A block sequence may not|^All sequence items|^Sequence item without/,
    'this line is not a list item in line with those around it',
  ],
  [/^Unexpected block-seq-ind/, 'a list must start on the line below its key'],
  [/^Unexpected .*/, 'this cannot stand here. Check the indentation and the quotes'],
];

function inPlainWords({ message }: YAMLError): string {
  const [pattern, words] = PLAIN_WORDS.find(([known]) => known.test(message)) ?? [];
  if (pattern && words) return words.replace('$1', pattern.exec(message)?.[1] ?? '');
  return message.slice(0, 200).replace(/^[A-Z](?=[a-z ])/, (first) => first.toLowerCase());
}

export function describeError(error: YAMLError, text: string): Problem {
  const start = Math.min(error.pos[0], text.trimEnd().length);
  const line = lineAt(text, start);
  const tab = /^ *\t+(?=[ \t]*[^\s#])/m.exec(text);
  if (tab && (error.code === 'TAB_AS_INDENT' || (tab.index <= error.pos[1] + 1 && tab.index >= line.start)))
    return tabProblem({ start: tab.index, end: tab.index + tab[0].length });
  const lookAlike = NO_BREAK_SPACE.exec(text.slice(line.start, line.start + 400));
  if (lookAlike) {
    const end = line.start + lookAlike[0].length;
    const message =
      'This is a no-break space (U+00A0), as web pages and chat programs write. YAML needs a plain space here.';
    return { kind: 'syntax', message, start: end - 1, end };
  }
  // The parser stumbles where a value starts, which may be a line above the mistake.
  const [next] = linesFrom(text, line, 'down');
  const isInBrackets = /flow|quote/i.test(error.message);
  const known = isInBrackets
    ? undefined
    : (needsQuotes(text, line) ??
      tooDeep(text, line) ??
      outOfLine(text, line) ??
      lacksColon(text, line) ??
      (next && tooDeep(text, next)));
  if (known) return known;
  const message = `This is not valid YAML: ${inPlainWords(error)}.`;
  if (start >= line.end)
    return {
      kind: 'syntax',
      message,
      start: line.start + line.indent,
      end: Math.max(line.end, line.start + line.indent),
    };
  return { kind: 'syntax', message, start, end: Math.min(Math.max(error.pos[1], start + 1), line.end) };
}
