// Where the cursor will stand once a key is accepted, to tell whether there is anything to offer there.
import type { Shape } from '../../catalog/structure';
import { Field } from '../../model/field';
import type { Node } from '../../syntax/nodes';
import { scalarNode } from '../../syntax/tree';
import { MARKER, type CompletionPlace } from './target';

function replaced(node: Node, steps: readonly (string | number)[], key: string, value: Node): Node {
  const [step, ...rest] = steps;
  if (node.type === 'list')
    return {
      ...node,
      items: node.items.map((item, index) => (index === step ? replaced(item, rest, key, value) : item)),
    };
  if (node.type !== 'map') return node;
  const entries = node.entries.map((entry) => {
    if (entry.key !== step) return entry;
    return rest.length === 0 ? { ...entry, key, value } : { ...entry, value: replaced(entry.value, rest, key, value) };
  });
  return { ...node, entries };
}

const rootOf = (field: Field): Field => (field.parent ? rootOf(field.parent) : field);

/** A value of this shape that holds just the marker, and the steps from the value down to the marker. */
function markerAs(shape: Shape | undefined): { value: Node; stepsBelow: (string | number)[] } {
  const marker = scalarNode(MARKER, MARKER, 'plain', 0, 0);
  const nowhere = { start: 0, end: 0, flow: false };
  if (shape?.kind === 'list') return { value: { ...nowhere, type: 'list', items: [marker] }, stepsBelow: [0] };
  if (shape?.kind !== 'map') return { value: marker, stepsBelow: [] };
  const entries = [{ start: 0, end: 0, key: MARKER, value: marker }];
  return { value: { ...nowhere, type: 'map', entries }, stepsBelow: [MARKER] };
}

/** `place` is the key being typed, and `shape` that of the value of `key`. */
export function placeAfter(
  { object, field, ...rest }: CompletionPlace,
  key: string,
  shape: Shape | undefined,
): CompletionPlace {
  const top = object?.root ?? rootOf(field);
  const steps: (string | number)[] = [];
  for (let at: Field | undefined = field; at && at.node !== top.node; at = at.parent) steps.unshift(at.key ?? '');
  const { value, stepsBelow } = markerAs(shape);
  const root = Field.root(top.node && replaced(top.node, steps, key, value), top.shape, top.partial);
  const next = [...steps.slice(0, -1), key, ...stepsBelow].reduce(
    (at: Field, step) => (typeof step === 'number' ? at.item(step) : at.get(step)),
    root,
  );
  return { ...rest, object: object && { ...object, root }, field: next, on: shape?.kind === 'map' ? 'key' : 'value' };
}
