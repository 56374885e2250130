/** The text that spans count from: one document of a file, or one item of a List. */
export interface ChunkText {
  readonly uri: string;
  readonly text: string;
}

/** Where a key or value is written, for an object that is put together from several places. */
export interface Origin {
  readonly chunk: ChunkText;
  /** Its path as written, such as `spec.values.persistence.size`. */
  readonly path: string;
  /** False where the value is computed from the text there, so that replacing that text would not set it. */
  readonly editable: boolean;
  /** Set where the value comes from a Secret. The node then holds a stand-in: see `model/secrets.ts`. */
  readonly secret?: { readonly name: string; readonly value: Node };
}

/** Offsets into the text of one chunk; `end` is excluded. */
export interface Span {
  readonly start: number;
  readonly end: number;
  /** Names the chunk. Without it, the chunk is that of the object at hand. */
  readonly origin?: Origin;
}

interface Located extends Span {
  /** Where the alias stands that this node was reached through. The node's own span is the anchor's. */
  readonly alias?: Span;
  /** The value is a chart's default, which the user did not write. */
  readonly isChartDefault?: true;
}

export interface ScalarNode extends Located {
  readonly type: 'scalar';
  /** What kubectl makes of the text. */
  readonly value: string | number | boolean | null;
  /** The text before it was given a type: `0770` or `on`, with quotes and escapes undone. */
  readonly source: string;
  readonly style: 'plain' | 'single' | 'double' | 'block';
  /** Set where the text holds a template action or `${VARIABLE}`, so that its final value is unknown. */
  readonly placeholder?: 'action' | 'variable';
  /** kustomize prints a patch's value with the quotes of the value that it replaced, and hands them on to the next patch. */
  readonly inheritsQuotes?: true;
}

export interface Entry extends Located {
  /** The span of the entry is that of its key. */
  readonly key: string;
  readonly value: Node;
  /** The key holds a template action or a variable. */
  readonly placeholder?: boolean;
}

export interface MapNode extends Located {
  readonly type: 'map';
  /** In written order, after merges, with the last of any duplicates. */
  readonly entries: readonly Entry[];
  readonly flow: boolean;
}

export interface ListNode extends Located {
  readonly type: 'list';
  readonly items: readonly Node[];
  readonly flow: boolean;
}

export type Node = ScalarNode | MapNode | ListNode;

export interface TextFix {
  readonly title: string;
  readonly edits: readonly (Span & { readonly text: string })[];
}

export interface Problem extends Span {
  readonly kind: 'syntax' | 'tab' | 'limit' | 'duplicate-key' | 'unread' | 'template';
  readonly message: string;
  readonly fix?: TextFix;
}

/** The value that kubectl would send. */
export function toJson(node: Node): unknown {
  if (node.type === 'scalar') return node.value;
  if (node.type === 'list') return node.items.map(toJson);
  const object: Record<string, unknown> = {};
  for (const { key, value } of node.entries) {
    if (key === '__proto__') Object.defineProperty(object, key, { value: toJson(value), enumerable: true });
    else object[key] = toJson(value);
  }
  return object;
}
