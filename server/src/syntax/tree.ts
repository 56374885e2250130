// The YAML library's nodes -> ours, with types, aliases and merges settled as kubectl settles them.
import { CST, isAlias, isMap, isScalar, isSeq, type Alias, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import { withStandardEscapes } from './dialect';
import { LIMITS } from '../text/limits';
import type { Entry, MapNode, Node, Problem, ScalarNode, Span } from './nodes';
import { keyText, readPlain, readTagged } from './scalars';
import { FILLER, placeholderIn } from './templates';

const STYLES = {
  PLAIN: 'plain',
  QUOTE_SINGLE: 'single',
  QUOTE_DOUBLE: 'double',
  BLOCK_LITERAL: 'block',
  BLOCK_FOLDED: 'block',
} as const;

/** Stands for a character that the library would take for punctuation, and kubectl does not. */
export const PLAIN_MARK = '\uE001';

export function scalarNode(
  value: ScalarNode['value'],
  source: string,
  style: ScalarNode['style'],
  start: number,
  end: number,
): ScalarNode {
  const node: ScalarNode = { type: 'scalar', value, source, style, start, end };
  const placeholder = placeholderIn(source);
  return placeholder ? { ...node, placeholder } : node;
}

/** A scalar that was parsed from masked text. `written` is the same stretch of the original, without quotes. */
export function placeholderNode(written: string, style: ScalarNode['style'], start: number, end: number): ScalarNode {
  // An action that goes on over several lines does not end within its scalar.
  const placeholder = placeholderIn(written) ?? 'action';
  return { type: 'scalar', value: written, source: written, style, start, end, placeholder };
}

export const nullAt = (offset: number): ScalarNode => scalarNode(null, '', 'plain', offset, offset);

/** One line break in a plain scalar reads as a space, and each further one as itself. */
const folded = (blanks: string): string => '\n'.repeat(blanks.split('\n').length - 2) || ' ';

export class TreeBuilder {
  readonly problems: Problem[] = [];
  /** A null stands for an anchor whose value is still being read. */
  private readonly anchors = new Map<string, { node: Node; size: number } | null>();
  private size = 0;
  private expanded = 0;

  constructor(
    private readonly text: string,
    private readonly original: string,
  ) {}

  build(source: ParsedNode): Node {
    if (isAlias(source)) return this.alias(source);
    const sizeBefore = this.size++;
    if (source.anchor) this.anchors.set(source.anchor, null);
    const node = this.content(source);
    if (source.anchor) this.anchors.set(source.anchor, { node, size: this.size - sizeBefore });
    return node;
  }

  private content(source: Exclude<ParsedNode, Alias.Parsed>): Node {
    if (isScalar(source)) return this.scalar(source);
    if (isMap(source)) return this.map(source);
    const [start, end] = source.range;
    const items = isSeq<ParsedNode>(source) ? source.items.map((item) => this.build(item)) : [];
    const flow = source.flow ?? false;
    const last = items.at(-1);
    return { type: 'list', items, flow, start, end: flow || !last ? end : (last.alias ?? last).end };
  }

  private refuse(span: Span, message: string, kind: Problem['kind'] = 'syntax'): void {
    this.problems.push({ kind, message, start: span.start, end: span.end });
  }

  private alias(source: Alias.Parsed): Node {
    const alias = { start: source.range[0], end: source.range[1] };
    const anchor = this.anchors.get(source.source);
    if (!anchor) {
      const cause =
        anchor === null ? 'stands inside its own anchor' : `has no anchor &${source.source} above it in this document`;
      this.refuse(alias, `The alias *${source.source} ${cause}.`);
      return nullAt(alias.start);
    }
    this.expanded += anchor.size;
    if (this.expanded > LIMITS.aliasExpansion) {
      const message = `Aliases here stand for more than ${LIMITS.aliasExpansion} values, which is Kubestow's limit, so the document is not checked.`;
      this.refuse(alias, message, 'limit');
      return nullAt(alias.start);
    }
    this.size += anchor.size;
    return { ...anchor.node, alias };
  }

  private scalar(scalar: Scalar.Parsed): ScalarNode {
    const start = scalar.range[0];
    const style = STYLES[scalar.type ?? 'PLAIN'];
    const end = style === 'block' ? start + this.text.slice(start, scalar.range[1]).trimEnd().length : scalar.range[1];
    const isAsParsed = this.text === this.original && !(style === 'double' && scalar.source.includes("\\'"));
    const source = isAsParsed ? scalar.source : this.unmasked(scalar, style);
    if (!isAsParsed && scalar.source.includes(FILLER)) return placeholderNode(source, style, start, end);
    const block = !isAsParsed && style === 'block' ? this.original.slice(start, scalar.range[1]) : '';
    if (block.includes('{{')) return placeholderNode(block, style, start, end);
    let value = style === 'plain' ? readPlain(source) : source;
    if (scalar.tag) {
      const tagged = readTagged(source, scalar.tag);
      if (tagged === undefined)
        this.refuse({ start, end }, `This value does not fit its tag !!${scalar.tag.split(':').pop()}.`);
      else value = tagged;
    }
    return scalarNode(value, source, style, start, end);
  }

  /** The scalar as its author wrote it, where it was parsed from masked or joined text. */
  private unmasked(scalar: Scalar.Parsed, style: ScalarNode['style']): string {
    const written = this.original.slice(scalar.range[0], scalar.range[1]);
    if (style === 'block' || (scalar.source.includes(FILLER) && style === 'plain'))
      return scalar.source.includes(FILLER) ? written : scalar.source;
    if (style === 'plain')
      return written.includes('{{') ? scalar.source : written.replace(/(?<![ \t])[ \t]*\r?\n\s*/g, folded);
    const type = style === 'single' ? 'single-quoted-scalar' : 'double-quoted-scalar';
    return CST.resolveAsScalar(
      { type, source: style === 'double' ? withStandardEscapes(written) : written, offset: 0, indent: 0 },
      false,
      () => undefined,
    ).value;
  }

  private map(source: YAMLMap.Parsed): MapNode {
    const entries = new Map<string, Entry>();
    const written = new Set<string>();
    let end = source.range[0];
    for (const pair of source.items) {
      const key = this.build(pair.key);
      const at = key.alias ?? key;
      const value = pair.value ? this.build(pair.value) : nullAt(at.end);
      end = (value.alias ?? value).end;
      if (key.type !== 'scalar' || key.value === null) {
        this.refuse(
          at,
          `A key must be text, and this one is ${key.type === 'scalar' ? 'null. Put it in quotes' : `a ${key.type}`}.`,
        );
      } else if (key.value === '<<' && key.style === 'plain') {
        for (const entry of this.merged(value)) entries.set(entry.key, entry);
      } else {
        const name = keyText(key.source, key.value);
        if (written.has(name) && !key.placeholder) {
          this.refuse(
            at,
            `The key "${name}" is repeated. kubectl keeps this value and drops the earlier one.`,
            'duplicate-key',
          );
        }
        written.add(name);
        const entry = { key: name, value, start: at.start, end: at.end };
        entries.set(name, key.placeholder ? { ...entry, placeholder: true } : entry);
      }
    }
    const flow = source.flow ?? false;
    return {
      type: 'map',
      entries: [...entries.values()],
      flow,
      start: source.range[0],
      end: flow ? source.range[1] : end,
    };
  }

  /** What a `<<` brings in. Of several maps the first wins, so it comes last. */
  private merged(value: Node): Entry[] {
    const maps = value.type === 'list' && !value.alias ? value.items.toReversed() : [value];
    return maps.flatMap((map) => {
      if (map.type === 'map') return map.entries.map((entry) => (map.alias ? { ...entry, alias: map.alias } : entry));
      this.refuse(map.alias ?? map, 'The merge key << needs a map, or a list of maps.');
      return [];
    });
  }
}

function findNonFinite(node: Node): ScalarNode | undefined {
  if (node.type === 'scalar') return typeof node.value === 'number' && !Number.isFinite(node.value) ? node : undefined;
  for (const child of node.type === 'list' ? node.items : node.entries.map((entry) => entry.value)) {
    const found = findNonFinite(child);
    if (found) return found;
  }
  return undefined;
}

/** `text` is what was parsed: `original`, or a masked copy of the same length. */
export function buildTree(
  contents: ParsedNode | null,
  text: string,
  original: string,
): { root?: Node; problems: Problem[] } {
  const builder = new TreeBuilder(text, original);
  const root = contents ? builder.build(contents) : undefined;
  const nonFinite = root && /\.(?:inf|nan)/i.test(text) ? findNonFinite(root) : undefined;
  if (nonFinite) {
    const message = `kubectl reads ${nonFinite.source} as a number that JSON cannot hold. Put it in quotes.`;
    builder.problems.push({ kind: 'syntax', message, start: nonFinite.start, end: nonFinite.end });
  }
  return { root, problems: builder.problems };
}
