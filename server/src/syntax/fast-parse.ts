// A short cut for the simple block style that kubectl prints, and for `[a, b]`. It is several times faster than the YAML library.
// It gives up on anything else, and on any mistake; a property test holds it to the library's result.
import { interned } from '../text/strings';
import type { Entry, Node, Span } from './nodes';
import { keyText, readPlain } from './scalars';
import { FILLER } from './templates';
import { nullAt, placeholderNode, scalarNode } from './tree';

const PLAIN = String.raw`(?:[^-?:,[\]{}#&*!|>'"%@\x60 \r\n]|--?(?=\w))[^ :\r\n]*(?:(?::(?=[^ \r\n])| +(?=[^ #:\r\n]))[^ :\r\n]*)*`;
const WORD = String.raw`(?:[A-Za-z][\w./-]*|"[\w./ -]*"|'[\w./ -]*')`;
const VALUE = String.raw`${PLAIN}|"[^"\\\r\n]*"|'[^'\r\n]*'|\[(?:${WORD}(?:, ${WORD})*)?\]|\{\}|\|-?(?=\n)`;
const LINE = new RegExp(
  String.raw`( *)(- +)?(?:(${PLAIN})(:(?: +|(?=[\r\n]|$))))?(?:(${VALUE}) *)?(?:(?<![^ \n])(#[^\r\n]*))?(?:\r?\n|$)`,
  'y',
);
const UNUSUAL = /[\t\u0085\u2028\u2029\ufeff]|^(?:\.\.\.|%)/m;
const MAX_LENGTH = 200_000;
const MAX_DEPTH = 40;
const LONG_MAP = 16;
const MAX_KNOWN_KEYS = 5000;

const knownKeys = new Map<string, string>();

/** The same few keys fill every manifest. */
function keyOf(written: string): string | undefined {
  const known = knownKeys.get(written);
  if (known !== undefined) return known;
  const typed = written.length < 1000 && !/[$<{]/.test(written) ? readPlain(written) : null;
  if (typed !== written) return typed === null ? undefined : keyText(written, typed);
  const name = interned(written);
  if (knownKeys.size < MAX_KNOWN_KEYS) knownKeys.set(name, name);
  return name;
}

/** Given where the text is a template whose actions are masked. */
interface Masking {
  readonly original: string;
  readonly mayRepeatKeys: boolean;
}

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
      items: Array.from(text.matchAll(/"[^"]*"|'[^']*'|[\w./-]+/g), (word) => inlineValue(word[0], start + word.index)),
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

/** A block scalar with an action in it, whose value is unknown whatever its layout. */
function templatedBlock(text: string, original: string, start: number, column: number): Node | undefined {
  const body = new RegExp(`.*(?:(?:\\r?\\n *)*\\r?\\n {${column + 1},}[^ \\r\\n].*)+`, 'y');
  body.lastIndex = start;
  const written = body.test(text) ? original.slice(start, body.lastIndex) : '';
  return written.includes('{{') ? placeholderNode(written, 'block', start, start + written.length) : undefined;
}

function unmasked(node: Node, original: string): Node {
  if (node.type !== 'scalar' || !node.source.includes(FILLER)) return node;
  const { style, start, end } = node;
  const quote = Number(style === 'single' || style === 'double');
  return placeholderNode(original.slice(start + quote, end - quote), style, start, end);
}

function readLines(text: string, comments: Span[], original: string | undefined): Line[] | undefined {
  const lines: Line[] = [];
  for (let start = /^---\r?\n/.exec(text)?.[0].length ?? 0; start < text.length;) {
    LINE.lastIndex = start;
    const match = LINE.exec(text);
    if (!match) return undefined;
    const { 1: indent = '', 2: dash = '', 3: key, 4: colon = '', 5: written, 6: comment } = match;
    const keyStart = start + indent.length + dash.length;
    const valueStart = keyStart + (key?.length ?? 0) + colon.length;
    const isBlock = written?.[0] === '|';
    const parsed =
      written === undefined
        ? undefined
        : isBlock
          ? ((original
              ? templatedBlock(text, original, valueStart, key ? keyStart - start : indent.length)
              : undefined) ?? (key ? blockValue(text, written, valueStart, keyStart - start) : undefined))
          : inlineValue(written, valueStart);
    const value = parsed && original ? unmasked(parsed, original) : parsed;
    if (isBlock ? !value : dash && !key && !value) return undefined;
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

  constructor(
    private readonly lines: readonly Line[],
    private readonly masking: Masking | undefined,
  ) {}

  collection(first: Line, depth: number): Node | undefined {
    if (depth > MAX_DEPTH) return undefined;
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
    let places: Map<string, number> | undefined;
    let end = keyStart;
    for (let line = this.lines[this.next]; line?.indent === indent && line.dash === 0; line = this.lines[this.next]) {
      const plain = line.key ? keyOf(line.key) : undefined;
      if (plain === undefined || !line.key) return undefined;
      const start = line.keyStart;
      const keyEnd = start + line.key.length;
      const written =
        this.masking && line.key.includes(FILLER) ? this.masking.original.slice(start, keyEnd) : undefined;
      const key = written ?? plain;
      const below = this.lines[++this.next];
      const hasBlock = !line.value && below && (below.indent > indent || (below.indent === indent && below.dash > 0));
      const value = hasBlock ? this.collection(below, depth + 1) : (line.value ?? nullAt(line.valueStart));
      if (entries.length === LONG_MAP) places ??= new Map(entries.map((entry, index) => [entry.key, index]));
      const earlier = places ? (places.get(key) ?? -1) : entries.findIndex((entry) => entry.key === key);
      if (!value || (earlier >= 0 && !this.masking?.mayRepeatKeys)) return undefined;
      const entry = { key, value, start, end: keyEnd };
      const place = earlier < 0 ? entries.length : earlier;
      places?.set(key, place);
      entries[place] = written === undefined ? entry : { ...entry, placeholder: true };
      end = value.end;
    }
    return { type: 'map', entries: entries.slice(), flow: false, start: keyStart, end };
  }
}

export function fastParse(text: string, masking?: Masking): { root: Node; comments: Span[] } | undefined {
  if (text.length > MAX_LENGTH || UNUSUAL.test(text) || /\.(?:inf|nan)\b/i.test(text)) return undefined;
  const comments: Span[] = [];
  const lines = readLines(text, comments, masking?.original);
  if (!lines?.[0]) return undefined;
  const nester = new Nester(lines, masking);
  const root = nester.collection(lines[0], 0);
  // A line that no collection took is indented wrongly, or continues a scalar.
  return root && nester.next === lines.length ? { root, comments } : undefined;
}
