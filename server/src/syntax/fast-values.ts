// The values that the short cut reads. Each function gives undefined where it leaves the text to the library.
import type { Entry, Node } from './nodes';
import { keyText, readPlain } from './scalars';
import { FILLER } from './templates';
import { placeholderNode, scalarNode } from './tree';

export const MAX_DEPTH = 40;
const MAX_INDENT = 200;

const isQuoted = (text: string): boolean => text[0] === '"' || text[0] === "'";

export function keyOf(written: string): string | undefined {
  if (written.length >= 1000 || /[$<{\\]/.test(written)) return undefined;
  const typed = isQuoted(written) ? written : readPlain(written);
  if (typed !== written) return typed === null ? undefined : keyText(written, typed);
  return isQuoted(written) ? written.slice(1, -1) : written;
}

function scalar(text: string, start: number): Node {
  const end = start + text.length;
  if (!isQuoted(text)) return scalarNode(readPlain(text), text, 'plain', start, end);
  const isDouble = text[0] === '"';
  const inner = isDouble && text.includes('\\') ? (JSON.parse(text) as string) : text.slice(1, -1);
  return scalarNode(inner, inner, isDouble ? 'double' : 'single', start, end);
}

// Only the escapes that mean the same in YAML and in JSON.
const FLOW_TOKEN =
  / *(?:\r?\n *)*("[^"\\\r\n]*(?:\\(?:["\\nrt]|u00[\da-f]{2})[^"\\\r\n]*)*"|'[^'\r\n]*'|\w[\w./-]*|: |[^]|$)/y;
const FLOW_SCALAR = /^(?:\w|["'].)/;

/** Brackets and braces, with single words and quoted text in them. That takes in most JSON. */
class FlowReader {
  private token = '';
  private start = 0;
  private end = 0;

  constructor(
    private readonly text: string,
    private readonly offset: number,
  ) {}

  whole(): Node | undefined {
    this.advance();
    const node = this.value(0);
    return this.advance() === '' ? node : undefined;
  }

  private advance(): string {
    FLOW_TOKEN.lastIndex = this.end;
    this.token = FLOW_TOKEN.exec(this.text)?.[1] ?? '';
    this.end = FLOW_TOKEN.lastIndex;
    this.start = this.offset + this.end - this.token.length;
    return this.token;
  }

  private value(depth: number): Node | undefined {
    if (FLOW_SCALAR.test(this.token)) return scalar(this.token, this.start);
    if (depth > MAX_DEPTH) return undefined;
    if (this.token === '[') return this.list(depth);
    return this.token === '{' ? this.map(depth) : undefined;
  }

  /** Whether all was read, up to `closing`. */
  private each(closing: string, read: () => unknown): boolean {
    if (this.advance() === closing) return true;
    for (; read(); this.advance()) if (this.advance() !== ',') return this.token === closing;
    return false;
  }

  private list(depth: number): Node | undefined {
    const { start } = this;
    const items: Node[] = [];
    const isWhole = this.each(']', () => {
      const item = this.value(depth + 1);
      return item && items.push(item);
    });
    return isWhole ? { type: 'list', items: items.slice(), flow: true, start, end: this.start + 1 } : undefined;
  }

  private map(depth: number): Node | undefined {
    const first = this.start;
    const entries = new Map<string, Entry>();
    const isWhole = this.each('}', () => {
      const { token, start } = this;
      const key = FLOW_SCALAR.test(token) ? keyOf(token) : undefined;
      const colon = this.advance();
      const hasColon = (colon === ': ' || (colon === ':' && isQuoted(token))) && this.start === start + token.length;
      if (key === undefined || entries.has(key) || !hasColon) return false;
      this.advance();
      const value = this.value(depth + 1);
      return value && entries.set(key, { key, value, start, end: start + token.length });
    });
    return isWhole
      ? { type: 'map', entries: [...entries.values()], flow: true, start: first, end: this.start + 1 }
      : undefined;
  }
}

/** A text that is all one map in braces. */
export const flowDocument = (text: string): Node | undefined => new FlowReader(text, 0).whole();

/** `original` is given where the text is a template whose actions are masked. */
export function inlineValue(text: string, start: number, original: string | undefined): Node | undefined {
  const isMasked = original !== undefined && text.includes(FILLER);
  if (text[0] === '[' || text[0] === '{') return isMasked ? undefined : new FlowReader(text, start).whole();
  if (!isMasked) return scalar(text, start);
  const quote = Number(isQuoted(text));
  const end = start + text.length;
  const quotedStyle = text[0] === '"' ? 'double' : 'single';
  const style = quote === 0 ? 'plain' : quotedStyle;
  return placeholderNode(original.slice(start + quote, end - quote), style, start, end);
}

/** A literal block, or a folded one whose lines all start in one column. `column` is that of its key or dash. */
export function blockValue(text: string, header: string, start: number, column: number): Node | undefined {
  const from = start + header.length + 1;
  const indent = /^ */.exec(text.slice(from, from + MAX_INDENT))?.[0] ?? '';
  const isFolded = header[0] === '>';
  const line = `${indent}${isFolded ? '' : ' *'}[^ \\r\\n][^\\r\\n]*\\n`;
  const body = new RegExp(`${line}(?:\\n*${line})*(?=\\n*(?: {0,${column}}[^ \\r\\n]|$))`, 'y');
  body.lastIndex = from;
  const lines = indent.length > column && indent.length < MAX_INDENT ? body.exec(text)?.[0] : undefined;
  if (lines === undefined || /\s/.test(lines.at(-2) ?? '')) return undefined;
  const literal = lines.slice(indent.length, -1).replaceAll(`\n${indent}`, '\n');
  const joined = isFolded ? literal.replace(/\n+/g, (breaks) => breaks.slice(1) || ' ') : literal;
  const content = header.endsWith('-') ? joined : `${joined}\n`;
  return scalarNode(content, content, 'block', start, from + lines.length - 1);
}

/** A block scalar with an action in it, whose value is unknown whatever its layout. */
export function templatedBlock(text: string, original: string, start: number, column: number): Node | undefined {
  const body = new RegExp(`.*(?:(?:\\r?\\n *)*\\r?\\n {${column + 1},}[^ \\r\\n].*)+`, 'y');
  body.lastIndex = start;
  const written = body.test(text) ? original.slice(start, body.lastIndex) : '';
  return written.includes('{{') ? placeholderNode(written, 'block', start, start + written.length) : undefined;
}
