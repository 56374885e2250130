// A short cut for the simple block style that kubectl prints, and for `[a, b]`. It is several times faster than the YAML library.
// It gives up on anything else, and on any mistake; a property test holds it to the library's result.
import type { Entry, Node, Span } from './nodes';
import { keyText, readPlain } from './scalars';
import { nullAt, scalarNode } from './tree';

const PLAIN = String.raw`[^-?:,[\]{}#&*!|>'"%@\x60 \r\n][^ :\r\n]*(?:(?::(?=[^ \r\n])| +(?=[^ #:\r\n]))[^ :\r\n]*)*`;
const WORD = String.raw`[A-Za-z][\w./-]*`;
const VALUE = String.raw`${PLAIN}|"[^"\\\r\n]*"|'[^'\r\n]*'|\[(?:${WORD}(?:, ${WORD})*)?\]|\{\}|\|-?(?=\n)`;
const LINE = new RegExp(
  String.raw`( *)(- +)?(?:(${PLAIN})(:(?: +|(?=[\r\n]|$))))?(?:(${VALUE}) *)?(?:(?<![^ \n])(#[^\r\n]*))?(?:\r?\n|$)`,
  'y',
);
const UNUSUAL = /[\t\u0085\u2028\u2029\ufeff]|^(?:\.\.\.|%)/m;
const LONGEST = 200_000;
const DEEPEST = 40;

interface Line {
  /** The column of the dash, until a list has taken it; then, or without one, that of the content. */
  indent: number;
  dash: number;
  readonly start: number;
  readonly key: string | undefined;
  readonly keyStart: number;
  readonly value: Node | undefined;
  readonly valueStart: number;
}

function inlineValue(text: string, start: number): Node {
  const end = start + text.length;
  if (text[0] === '[')
    return {
      type: 'list',
      items: Array.from(text.matchAll(/[\w./-]+/g), (word) => inlineValue(word[0], start + word.index)),
      flow: true,
      start,
      end,
    };
  if (text === '{}') return { type: 'map', entries: [], flow: true, start, end };
  if (text[0] !== '"' && text[0] !== "'") return scalarNode(readPlain(text), text, 'plain', start, end);
  const inner = text.slice(1, -1);
  return scalarNode(inner, inner, text[0] === '"' ? 'double' : 'single', start, end);
}

/** A literal block without empty lines, such as the last applied configuration. */
function blockValue(text: string, header: string, start: number, keyColumn: number): Node | undefined {
  const from = start + header.length + 1;
  const indent = /^ */.exec(text.slice(from, from + 200))?.[0] ?? '';
  const body = new RegExp(`(?:${indent} *[^ \\r\\n][^\\r\\n]*\\n)+(?= {0,${keyColumn}}[^ \\r\\n]|$)`, 'y');
  body.lastIndex = from;
  const lines = indent.length > keyColumn && indent.length < 200 ? body.exec(text)?.[0] : undefined;
  if (lines === undefined || /\s/.test(lines.at(-2) ?? '')) return undefined;
  const content = lines.slice(indent.length, header === '|' ? undefined : -1).replaceAll(`\n${indent}`, '\n');
  return scalarNode(content, content, 'block', start, from + lines.length - 1);
}

function readLines(text: string, comments: Span[]): Line[] | undefined {
  const lines: Line[] = [];
  for (let start = /^---\r?\n/.exec(text)?.[0].length ?? 0; start < text.length;) {
    LINE.lastIndex = start;
    const match = LINE.exec(text);
    if (!match) return undefined;
    const { 1: indent = '', 2: dash = '', 3: key, 4: colon = '', 5: written, 6: comment } = match;
    const keyStart = start + indent.length + dash.length;
    const valueStart = keyStart + (key?.length ?? 0) + colon.length;
    const isBlock = written?.[0] === '|';
    const value =
      written === undefined
        ? undefined
        : isBlock
          ? blockValue(text, written, valueStart, keyStart - start)
          : inlineValue(written, valueStart);
    if (isBlock ? !value || !key : dash && !key && !value) return undefined;
    if (comment) {
      const at = start + match[0].lastIndexOf(comment);
      comments.push({ start: at, end: at + comment.trimEnd().length });
    }
    if (key ?? value) lines.push({ indent: indent.length, dash: dash.length, start, key, keyStart, value, valueStart });
    start = isBlock && value ? value.end + 1 : start + match[0].length;
  }
  return lines;
}

class Nester {
  next = 0;

  constructor(private readonly lines: readonly Line[]) {}

  collection(first: Line, depth: number): Node | undefined {
    if (depth > DEEPEST) return undefined;
    return first.dash > 0 ? this.list(first, depth) : this.map(first, depth);
  }

  private list({ indent, start }: Line, depth: number): Node | undefined {
    const items: Node[] = [];
    let end = start;
    for (let line = this.lines[this.next]; line?.indent === indent && line.dash > 0; line = this.lines[this.next]) {
      line.indent += line.dash;
      line.dash = 0;
      if (!line.key) this.next++;
      const item = line.key ? this.collection(line, depth + 1) : line.value;
      if (!item) return undefined;
      items.push(item);
      end = item.end;
    }
    // A copy has no spare room, which a grown array keeps.
    return { type: 'list', items: items.slice(), flow: false, start: start + indent, end };
  }

  private map({ indent, keyStart }: Line, depth: number): Node | undefined {
    const entries: Entry[] = [];
    const keys = new Set<string>();
    let end = keyStart;
    for (let line = this.lines[this.next]; line?.indent === indent && line.dash === 0; line = this.lines[this.next]) {
      const typed = line.key && line.key.length < 1000 && !/[$<{]/.test(line.key) ? readPlain(line.key) : null;
      if (typed === null || !line.key) return undefined;
      const key = keyText(line.key, typed);
      const below = this.lines[++this.next];
      const hasBlock = !line.value && below && (below.indent > indent || (below.indent === indent && below.dash > 0));
      const value = hasBlock ? this.collection(below, depth + 1) : (line.value ?? nullAt(line.valueStart));
      if (!value || keys.has(key)) return undefined;
      keys.add(key);
      entries.push({ key, value, start: line.keyStart, end: line.keyStart + line.key.length });
      end = value.end;
    }
    return { type: 'map', entries: entries.slice(), flow: false, start: keyStart, end };
  }
}

export function fastParse(text: string): { root: Node; comments: Span[] } | undefined {
  if (text.length > LONGEST || UNUSUAL.test(text) || /\.(?:inf|nan)\b/i.test(text)) return undefined;
  const comments: Span[] = [];
  const lines = readLines(text, comments);
  if (!lines?.[0]) return undefined;
  const nester = new Nester(lines);
  const root = nester.collection(lines[0], 0);
  // A line that no collection took is indented wrongly, or continues a scalar.
  return root && nester.next === lines.length ? { root, comments } : undefined;
}
