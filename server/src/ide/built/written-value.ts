// The value under the pointer, and the field of a resource that it is meant to set.
import { documentsIn, documentsOf } from '../../derive/kustomize/embedded';
import type { Chunk } from '../../model/chunk';
import { Field } from '../../model/field';
import type { Node, ScalarNode } from '../../syntax/nodes';

/** One step down a tree. A list's item goes by its name where it has one, since a patch may move it. */
type Step = string | { readonly index: number; readonly name: string | undefined };

export interface WrittenValue {
  /** With its origin. */
  readonly node: ScalarNode;
  /** Its path in its own document. */
  readonly path: string;
  /** Its document stands inside a string, as an inline patch does. */
  readonly isEmbedded: boolean;
  /** Undefined for a document that names no resource, such as a values file. */
  readonly target?: { readonly kind: string; readonly name: string | undefined; readonly steps: readonly Step[] };
}

export const rootField = (node: Node | undefined): Field => Field.root(node, undefined, false);

const itemName = (item: Field): string | undefined => item.get('name').string ?? item.at('metadata.name').string;

function stepsDownTo(field: Field): Step[] {
  const { parent, key } = field;
  if (!parent || key === undefined) return [];
  return [...stepsDownTo(parent), typeof key === 'number' ? { index: key, name: itemName(field) } : key];
}

export function follow(root: Field, steps: readonly Step[]): Field {
  return steps.reduce<Field>((field, step) => {
    if (typeof step === 'string') return field.node?.type === 'list' ? field.item(Number(step)) : field.get(step);
    const named = step.name === undefined ? undefined : field.items.find((item) => itemName(item) === step.name);
    return named ?? field.item(step.index);
  }, root);
}

/** `selector` is the `target` beside an inline patch. */
function targetOf(root: Field, field: Field, selector: Field | undefined): WrittenValue['target'] {
  const steps = stepsDownTo(field);
  const kind = selector?.get('kind').string ?? root.get('kind').string;
  const name = selector?.present ? selector.get('name').string : root.at('metadata.name').string;
  if (kind === undefined) return undefined;
  const [operation, part, ...below] = steps;
  if (typeof operation !== 'object') return { kind, name, steps };
  const pointer = root.item(operation.index).get('path').string;
  if (part !== 'value' || pointer === undefined) return undefined;
  const keys = pointer.split('/').map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'));
  return { kind, name, steps: [...keys.slice(1), ...below] };
}

function valueIn(documents: readonly Node[] | undefined, offset: number, holder?: Field): WrittenValue | undefined {
  for (const root of documents?.map(rootField) ?? []) {
    const { field, on } = root.find(offset) ?? {};
    const node = field?.node;
    if (!field || on !== 'value' || node?.type !== 'scalar' || node.value === null) continue;
    if (node.source.includes('\n')) return valueIn(documentsIn(node), offset, field);
    if (field.path === 'kind' || field.path === 'apiVersion') return undefined;
    const target = targetOf(root, field, holder?.parent?.get('target'));
    return { node, path: field.path, isEmbedded: holder !== undefined, target };
  }
  return undefined;
}

/** `offset` counts from the start of the chunk. */
export const writtenValueAt = (chunk: Chunk, offset: number): WrittenValue | undefined =>
  valueIn(documentsOf([chunk]), offset);
