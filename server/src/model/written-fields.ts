// From a field of a built or declared object back to the text in which it is written.
import type { Steps } from '../catalog/kinds';
import type { ChunkText, Node, Span } from '../syntax/nodes';
import { parse, type Parsed } from '../syntax/parse';
import { lineEndAt } from '../text/strings';
import { Chunk } from './chunk';
import { Field } from './field';
import { stepsTo } from './field-steps';

export const topOf = (field: Field): Field => (field.parent ? topOf(field.parent) : field);

/** Tells a written node from all others. An alias has the same one as its anchor. */
export const nodeId = ({ type, start }: Node): string => `${type} ${start}`;

interface FieldIndex {
  readonly byKey: Map<number, Field>;
  readonly byNode: Map<string, Field>;
  readonly blocks: Node[];
}

/** The YAML of a chunk, or that inside one of its `|` strings, such as an inline patch. Offsets count from the chunk. */
export class WrittenYaml {
  private static readonly known = new WeakMap<ChunkText, WrittenYaml>();
  private readonly inner = new Map<Span, WrittenYaml>();
  private knownIndex: FieldIndex | undefined;
  readonly text: string;
  readonly parsed: Parsed;

  static of(chunk: ChunkText): WrittenYaml {
    const yaml = WrittenYaml.known.get(chunk) ?? new WrittenYaml(chunk);
    WrittenYaml.known.set(chunk, yaml);
    return yaml;
  }

  constructor(
    readonly chunk: ChunkText,
    readonly block?: Node,
  ) {
    const from = block ? lineEndAt(chunk.text, block.start) : 0;
    this.text = chunk.text.slice(0, from).replace(/[^\r\n]/g, ' ') + chunk.text.slice(from, block?.end);
    this.parsed = !block && chunk instanceof Chunk ? chunk : parse(this.text);
  }

  private get index(): FieldIndex {
    if (this.knownIndex) return this.knownIndex;
    const index: FieldIndex = { byKey: new Map(), byNode: new Map(), blocks: [] };
    const visit = (field: Field): void => {
      const { node, entry } = field;
      if (!node || entry?.alias) return;
      if (entry) index.byKey.set(entry.start, field);
      if (node.alias) return;
      index.byNode.set(nodeId(node), field);
      if (node.type === 'scalar' && node.style === 'block' && this.text[node.start] === '|') index.blocks.push(node);
      field.children.forEach(visit);
    };
    visit(Field.root(this.parsed.root, undefined, false));
    return (this.knownIndex = index);
  }

  fieldWithKey({ start }: Span): Field | undefined {
    return this.index.byKey.get(start);
  }

  fieldWithValue(node: Node): Field | undefined {
    return this.index.byNode.get(nodeId(node));
  }

  /** The innermost YAML that holds an offset. */
  at(offset: number): WrittenYaml {
    const block = this.index.blocks.find(({ start, end }) => start < offset && offset <= end);
    if (!block) return this;
    const yaml = this.inner.get(block) ?? new WrittenYaml(this.chunk, block);
    this.inner.set(block, yaml);
    return yaml;
  }

  /** From the top of this YAML, where a List's item has its own top. */
  stepsTo(place: Field): Steps | undefined {
    const { node } = topOf(place);
    const top = node === this.parsed.root ? topOf(place) : node && this.fieldWithValue(node);
    return top && [...stepsTo(top), ...stepsTo(place)];
  }

  /** For a place of `other`, which is the same text read with other branches of its template. Undefined if it is in none of these. */
  stepsToTwin(place: Field, other: WrittenYaml): Steps | undefined {
    const { node, entry, parent, key } = place;
    if (node === other.parsed.root) return [];
    if (node) {
      const twin = entry ? this.fieldWithKey(entry) : this.fieldWithValue(node);
      return twin && stepsTo(twin);
    }
    const above = parent && this.stepsToTwin(parent, other);
    return above && key !== undefined ? [...above, key] : undefined;
  }

  commentsIn({ start, end }: Span): Span[] {
    return this.parsed.comments.filter((comment) => start <= comment.start && comment.start < end);
  }
}

export interface WrittenField {
  readonly yaml: WrittenYaml;
  /** The same field, among the keys that are written around it. */
  readonly place: Field;
}

/** Undefined where it is reached through an alias, or is computed from what is written. */
export function writtenValue(chunk: ChunkText, field: Field): WrittenField | undefined {
  const { node, parent } = field;
  if (field.alias) return undefined;
  if (!node) {
    const above = parent && typeof field.key === 'string' ? writtenValue(chunk, parent) : undefined;
    return above && { yaml: above.yaml, place: above.place === parent ? field : above.place.get(field.name) };
  }
  if (!node.origin) return { yaml: WrittenYaml.of(chunk), place: field };
  const yaml = WrittenYaml.of(node.origin.chunk).at(node.start);
  const place = node.origin.editable ? yaml.fieldWithValue(node) : undefined;
  const isSame = node.type !== 'scalar' || (place?.node?.type === 'scalar' && place.node.source === node.source);
  return place && isSame ? { yaml, place } : undefined;
}

/** Undefined also where the key is written under another name, as in a chart's values. */
export function writtenKey(chunk: ChunkText, field: Field): WrittenField | undefined {
  const { entry } = field;
  if (!entry || entry.alias || field.parent?.alias) return undefined;
  if (!entry.origin) return { yaml: WrittenYaml.of(chunk), place: field };
  const yaml = WrittenYaml.of(entry.origin.chunk).at(entry.start);
  const place = entry.origin.editable ? yaml.fieldWithKey(entry) : undefined;
  return place?.key === field.key && place ? { yaml, place } : undefined;
}
