// A short cut for the YAML and JSON that kubectl prints and most people write. It is several times faster than the YAML library.
// It gives up on anything else, and on any mistake; a property test holds it to the library's result.
import { LIMITS } from '../text/limits';
import { blockValue, flowDocument, inlineValue, keyOf, MAX_DEPTH, templatedBlock } from './fast-values';
import type { Entry, Node, Span } from './nodes';
import { FILLER } from './templates';
import { nullAt, placeholderNode } from './tree';

const PLAIN = String.raw`(?:[^-?:,[\]{}#&*!|>'"%@\x60 \r\n]|--?(?=\w))[^ :\r\n]*(?:(?::(?=[^ \r\n])| +(?=[^ #:\r\n]))[^ :\r\n]*)*`;
const QUOTED = String.raw`"[^"\\\r\n]*"|'[^'\r\n]*'`;
const FLOW = String.raw`[[{](?:${QUOTED}|[\w ,:./[\]{}-])*[\]}]`;
const VALUE = String.raw`${PLAIN}|${QUOTED}|${FLOW}|\*[\w-]+|[|>]-?(?=\n)`;
const SPACE = String.raw`(?: +|(?=[\r\n]|$))`;
/** Matches `  - name: &first data # a comment`, and any line that has only some of these parts. */
const LINE = new RegExp(
  [
    String.raw`(?<indent> *)`,
    String.raw`(?<dash>-${SPACE})?`,
    String.raw`(?:(?<key>${PLAIN}|"[\w./ -]+")(?<colon>:${SPACE}))?`,
    String.raw`(?<anchorText>&[\w-]+${SPACE})?`,
    String.raw`(?:(?<written>${VALUE}) *)?`,
    String.raw`(?:(?<![^ \n])(?<comment>#[^\r\n]*))?`,
    String.raw`(?:\r?\n|$)`,
  ].join(''),
  'y',
);
const UNUSUAL = /[\t\u0085\u2028\u2029\ufeff]|^(?:\.\.\.|%)/m;
const MAX_LENGTH = 200_000;
const LONG_MAP = 16;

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
  readonly anchor: string | undefined;
  /** Text is the name in an alias. */
  readonly value: Node | string | undefined;
  readonly valueStart: number;
}

function readBlock(text: string, header: string, start: number, column: number, original?: string): Node | undefined {
  const block =
    (original ? templatedBlock(text, original, start, column) : undefined) ?? blockValue(text, header, start, column);
  return original && block?.type === 'scalar' && block.source.includes(FILLER)
    ? placeholderNode(original.slice(start, block.end), 'block', start, block.end)
    : block;
}

function readLines(text: string, comments: Span[], original: string | undefined): Line[] | undefined {
  const lines: Line[] = [];
  for (let start = /^---\r?\n/.exec(text)?.[0].length ?? 0; start < text.length;) {
    LINE.lastIndex = start;
    const match = LINE.exec(text);
    if (!match) return undefined;
    const { indent = '', dash = '', key, colon = '', anchorText, written, comment } = match.groups ?? {};
    const keyStart = start + indent.length + dash.length;
    const valueStart = keyStart + (key?.length ?? 0) + colon.length + (anchorText?.length ?? 0);
    const first = written?.[0];
    const isBlock = first === '|' || first === '>';
    let value: Line['value'];
    if (written !== undefined) {
      if (isBlock) value = readBlock(text, written, valueStart, key ? keyStart - start : indent.length, original);
      else value = first === '*' ? written.slice(1) : inlineValue(written, valueStart, original);
      if (!value) return undefined;
    }
    if (comment) {
      const at = start + match[0].lastIndexOf(comment);
      comments.push({ start: at, end: at + comment.trimEnd().length });
    }
    const anchor = anchorText?.slice(1).trimEnd();
    if (key ?? value ?? anchor ?? dash)
      lines.push({ indent: indent.length, dash: dash.length, start, key, keyStart, anchor, value, valueStart });
    start = isBlock ? (value as Node).end + 1 : start + match[0].length;
  }
  return lines;
}

class Nester {
  next = 0;
  /** `size` is no less than the number of values that the node stands for. */
  private readonly anchors = new Map<string, { node: Node; size: number }>();
  private expanded = 0;

  constructor(
    private readonly lines: readonly Line[],
    private readonly masking: Masking | undefined,
  ) {}

  collection(first: Line, depth: number): Node | undefined {
    if (depth > MAX_DEPTH) return undefined;
    return first.dash > 0 ? this.list(first, depth) : this.map(first, depth);
  }

  /** What follows the key or dash at `column`, on its line or below it. */
  private value(line: Line, column: number, depth: number): Node | undefined {
    const { anchor, value, key, valueStart } = line;
    const below = this.lines[++this.next];
    if (typeof value === 'string') return anchor ? undefined : this.alias(value, valueStart);
    const hasBlock = !value && below && (below.indent > column || (key && below.indent === column && below.dash > 0));
    if (!anchor)
      return hasBlock ? this.collection(below, depth + 1) : (value ?? (key ? nullAt(valueStart) : undefined));
    const before = this.expanded;
    const node = hasBlock ? this.collection(below, depth + 1) : value;
    if (!node || this.anchors.has(anchor)) return undefined;
    this.anchors.set(anchor, { node, size: 2 * (node.end - node.start) + this.expanded - before });
    return node;
  }

  private alias(name: string, start: number): Node | undefined {
    const anchor = this.anchors.get(name);
    if (!anchor || (this.expanded += anchor.size) > LIMITS.aliasExpansion) return undefined;
    return { ...anchor.node, alias: { start, end: start + name.length + 1 } };
  }

  private list({ indent, start }: Line, depth: number): Node | undefined {
    const items: Node[] = [];
    let end = start;
    for (let line = this.lines[this.next]; line?.indent === indent && line.dash > 0; line = this.lines[this.next]) {
      line.indent += line.dash;
      line.dash = 0;
      const item = line.key ? this.collection(line, depth + 1) : this.value(line, indent, depth);
      if (!item) return undefined;
      items.push(item);
      end = (item.alias ?? item).end;
    }
    return { type: 'list', items, flow: false, start: start + indent, end };
  }

  private map({ indent, keyStart }: Line, depth: number): Node | undefined {
    const entries: Entry[] = [];
    let places: Map<string, number> | undefined;
    let end = keyStart;
    for (let line = this.lines[this.next]; line?.indent === indent && line.dash === 0; line = this.lines[this.next]) {
      const value = line.key ? this.value(line, indent, depth) : undefined;
      if (!value || !line.key) return undefined;
      end = (value.alias ?? value).end;
      if (line.key === '<<' && entries.length === 0 && value.type === 'map' && value.alias) {
        for (const entry of value.entries) entries.push({ ...entry, alias: value.alias });
        continue;
      }
      const plain = keyOf(line.key);
      if (plain === undefined) return undefined;
      const start = line.keyStart;
      const keyEnd = start + line.key.length;
      const written =
        this.masking && line.key.includes(FILLER) ? this.masking.original.slice(start, keyEnd) : undefined;
      const key = written ?? plain;
      if (entries.length >= LONG_MAP) places ??= new Map(entries.map((entry, index) => [entry.key, index]));
      const earlier = places ? (places.get(key) ?? -1) : entries.findIndex((entry) => entry.key === key);
      // A key may replace one that was merged in.
      if (earlier >= 0 && !entries[earlier]?.alias && !this.masking?.mayRepeatKeys) return undefined;
      const entry = { key, value, start, end: keyEnd };
      const place = earlier < 0 ? entries.length : earlier;
      places?.set(key, place);
      entries[place] = written === undefined ? entry : { ...entry, placeholder: true };
    }
    return { type: 'map', entries, flow: false, start: keyStart, end };
  }
}

export function fastParse(text: string, masking?: Masking): { root: Node; comments: Span[] } | undefined {
  if (text.length > MAX_LENGTH || UNUSUAL.test(text) || /\.(?:inf|nan)\b/i.test(text)) return undefined;
  const comments: Span[] = [];
  const flow = !masking && /^\s*\{/.test(text) ? flowDocument(text) : undefined;
  if (flow) return { root: flow, comments };
  const lines = readLines(text, comments, masking?.original);
  if (!lines?.[0]) return undefined;
  const nester = new Nester(lines, masking);
  const root = nester.collection(lines[0], 0);
  // A line that no collection took is indented wrongly, or continues a scalar.
  return root && nester.next === lines.length ? { root, comments } : undefined;
}
