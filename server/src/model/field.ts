import type { FieldSpec, Shape } from '../catalog/structure';
import type { Entry, Node, ScalarNode, Span } from '../syntax/nodes';
import { Quantity } from '../catalog/quantity';
import { numberText } from '../syntax/scalars';

// Paths are written in our source, so there are few, and each is followed for every object.
const SPLIT_PATHS = new Map<string, readonly string[]>();

function stepsOf(path: string): readonly string[] {
  const known = SPLIT_PATHS.get(path);
  if (known) return known;
  const steps = path.split('.');
  SPLIT_PATHS.set(path, steps);
  return steps;
}

// Scanning a map this long for each of its keys would be quadratic.
const LONG_MAP = 64;
type Keyed = { byKey: Map<string, Entry>; hasUnknownKey: boolean };
const keyedMaps = new WeakMap<readonly Entry[], Keyed>();

function keyed(entries: readonly Entry[]): Keyed {
  const known = keyedMaps.get(entries);
  if (known) return known;
  const found = {
    byKey: new Map(entries.map((entry) => [entry.key, entry])),
    hasUnknownKey: entries.some(({ placeholder }) => placeholder),
  };
  keyedMaps.set(entries, found);
  return found;
}

export function pathBelow(above: string, key: string | number): string {
  if (typeof key === 'number' || (above && !/^[\w-]+$/.test(key))) return `${above}[${key}]`;
  return above ? `${above}.${key}` : key;
}

const step = (field: Field, key: string): Field => field.get(key);

/**
 * A place in an object, whether or not anything is written there.
 *
 * A place is `present`, `absent`, or neither: a template, a patch or a mistake further up leaves it
 * unknown. The typed getters give undefined for all that is unknown or of another type, so a rule
 * that tests for a definite answer stays quiet when unsure.
 */
export class Field {
  private constructor(
    readonly node: Node | undefined,
    /** What the catalog expects here. */
    readonly shape: Shape | undefined,
    /** What is not written may still come from elsewhere. */
    readonly partial: boolean,
    readonly parent?: Field,
    readonly key?: string | number,
    readonly entry?: Entry,
    /** The catalog's field. Elements of a list or map share that of their collection. */
    readonly spec?: FieldSpec,
  ) {}

  static root(node: Node | undefined, shape: Shape | undefined, partial: boolean): Field {
    return new Field(node, shape, partial);
  }

  /** The same place under a shape, for a part of an object that the catalog does not describe as a whole. */
  withShape(shape: Shape): Field {
    return new Field(this.node, shape, this.partial, this.parent, this.key, this.entry);
  }

  get(key: string): Field {
    const { node } = this;
    if (node?.type !== 'map') return this.child(key, undefined, this.present);
    if (node.entries.length > LONG_MAP) {
      const { byKey, hasUnknownKey } = keyed(node.entries);
      return this.child(key, byKey.get(key), hasUnknownKey && !byKey.has(key));
    }
    let hasUnknownKey = false;
    for (const entry of node.entries) {
      if (entry.key === key) return this.child(key, entry, false);
      hasUnknownKey ||= entry.placeholder === true;
    }
    return this.child(key, undefined, hasUnknownKey);
  }

  /** Follows keys joined by dots. Use `get` for a key that holds a dot or comes from a manifest. */
  at(path: string): Field {
    return stepsOf(path).reduce(step, this);
  }

  item(index: number): Field {
    const node = this.node?.type === 'list' ? this.node.items[index] : undefined;
    const shape = this.shape?.kind === 'list' ? this.shape.element : undefined;
    return new Field(node, shape, this.partial, this, index, undefined, this.spec);
  }

  get items(): Field[] {
    return this.node?.type === 'list' ? this.node.items.map((_, index) => this.item(index)) : [];
  }

  get entries(): Field[] {
    return this.node?.type === 'map' ? this.node.entries.map((entry) => this.child(entry.key, entry, false)) : [];
  }

  get children(): Field[] {
    return this.node?.type === 'list' ? this.items : this.entries;
  }

  private child(key: string, entry: Entry | undefined, mayHide: boolean): Field {
    const { shape } = this;
    const specOfMap = shape?.kind === 'map' ? this.spec : undefined;
    const spec = shape?.kind === 'object' ? shape.type.fields.get(key) : specOfMap;
    const childShape = shape?.kind === 'map' ? shape.element : spec?.shape;
    return new Field(entry?.value, childShape, this.partial || mayHide, this, key, entry, spec);
  }

  /** The key as text; for a list's item, its index. */
  get name(): string {
    return String(this.key ?? '');
  }

  /** Something other than null is written here, though its value may be unknown. */
  get present(): boolean {
    return this.node !== undefined && (this.node.type !== 'scalar' || this.node.value !== null);
  }

  /** Certainly unset: null or not written, in a complete object. */
  get absent(): boolean {
    return !this.present && !this.partial;
  }

  /** Certainly unset, `""`, `[]` or `{}`. */
  get empty(): boolean {
    const { node } = this;
    if (node?.type === 'map' || node?.type === 'list') {
      return !this.partial && (node.type === 'map' ? node.entries : node.items).length === 0;
    }
    return this.absent || this.string === '';
  }

  /** The value holds a template action or a variable. */
  get isPlaceholder(): boolean {
    return this.node?.type === 'scalar' && this.node.placeholder !== undefined;
  }

  private get value(): ScalarNode['value'] | undefined {
    return this.node?.type === 'scalar' && !this.node.placeholder ? this.node.value : undefined;
  }

  get string(): string | undefined {
    const { value } = this;
    return typeof value === 'string' ? value : undefined;
  }

  /** The string, or `""` where it is certainly unset, as the server reads it. */
  get text(): string | undefined {
    return this.absent ? '' : this.string;
  }

  /** The known strings of a list. */
  get strings(): string[] {
    return this.items.map((item) => item.string).filter((text) => text !== undefined);
  }

  get boolean(): boolean | undefined {
    const { value } = this;
    return typeof value === 'boolean' ? value : undefined;
  }

  get integer(): number | undefined {
    const { value } = this;
    return typeof value === 'number' && Number.isInteger(value) ? value : undefined;
  }

  /** A string, or a number with the digits that kubectl sends. */
  get quantityText(): string | undefined {
    const { value, node } = this;
    return typeof value === 'number' && node?.type === 'scalar' ? numberText(node.source, value) : this.string;
  }

  get quantity(): Quantity | undefined {
    const text = this.quantityText;
    const quantity = text === undefined ? undefined : Quantity.parse(text);
    return quantity instanceof Quantity ? quantity : undefined;
  }

  /** Such as `spec.accessModes[0]` or `metadata.labels[example.com/team]`. */
  get path(): string {
    if (!this.parent) return '';
    const above = this.parent.path;
    return pathBelow(above, this.key ?? '');
  }

  /** The outermost alias that this place is reached through. Its text is then elsewhere, and shared. */
  get alias(): Span | undefined {
    return this.parent?.alias ?? this.entry?.alias ?? this.node?.alias;
  }

  /** The key; for a place that is not written, the nearest key above; at the root, the `kind` entry. */
  get keySpan(): Span {
    const { node, entry, parent } = this;
    const alias = parent?.alias ?? entry?.alias ?? (entry ? undefined : node?.alias);
    if (alias ?? entry) return (alias ?? entry) as Span;
    if (node?.type === 'map' && node.entries[0]) {
      const first = (!parent && node.entries.find(({ key }) => key === 'kind')) || node.entries[0];
      return (
        first.alias ??
        (first.key === 'kind' && first.value.type === 'scalar' && !first.value.alias
          ? { ...first, end: first.value.origin?.chunk === first.origin?.chunk ? first.value.end : first.end }
          : first)
      );
    }
    if (node && node.end > node.start) return node;
    return parent?.keySpan ?? { start: 0, end: 0 };
  }

  /** The value where it is written in line; else the key. */
  get span(): Span {
    const { node } = this;
    if (!node || !this.parent) return this.keySpan;
    const isInline = node.type === 'scalar' ? node.style !== 'block' && node.end > node.start : node.flow;
    return this.alias ?? (isInline ? node : this.keySpan);
  }

  /** The innermost written place at `offset`, and whether the offset is on its key or its value. */
  find(offset: number): { field: Field; on: 'key' | 'value' } | undefined {
    const holds = (span: Span | undefined): boolean => span !== undefined && span.start <= offset && offset <= span.end;
    for (const child of this.children) {
      if (child.entry?.alias) continue;
      if (holds(child.entry)) return { field: child, on: 'key' };
      if (!holds(child.node?.alias ?? child.node)) continue;
      return (child.node?.alias ? undefined : child.find(offset)) ?? { field: child, on: 'value' };
    }
    return undefined;
  }
}

/** Follows a JSON pointer, such as `/spec/accessModes/0`, which is how ajv names the place of an error. */
export function fieldAtPointer(top: Field, pointer: string): Field {
  const steps = pointer.split('/').slice(1);
  return steps.reduce(
    (field, step) =>
      field.node?.type === 'list'
        ? field.item(Number(step))
        : field.get(step.replaceAll('~1', '/').replaceAll('~0', '~')),
    top,
  );
}
