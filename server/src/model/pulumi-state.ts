// The Kubernetes objects in what `pulumi preview --json` and `pulumi stack export` print.
import type { MapNode, Node, ScalarNode } from '../syntax/nodes';
import type { Field } from './field';

/** What a preview prints for a value that is not known until `pulumi up`. */
const UNKNOWN = '04da6b54-80e4-46f7-96ec-b56ff0331ba9';
const HIDDEN_SECRET = '[secret]';
/** The key that marks a map of an export as a secret, an asset or a reference. */
const SIGNATURE = '4dabf18193072939515e22adb298388d';

const isUrn = (field: Field): boolean => field.string?.startsWith('urn:pulumi:') === true;

export function isPulumiPreview(root: Field): boolean {
  if (root.get('kind').present) return false;
  // A program that fails at once has no steps.
  const hasSummary =
    root.get('duration').present && (root.get('changeSummary').present || root.get('diagnostics').present);
  return hasSummary || isUrn(root.get('steps').item(0).get('urn'));
}

/** The file of a local backend holds the same as an export, under other keys. */
const resourcesOfExport = (root: Field): Field[] =>
  [root.at('deployment.resources'), root.at('checkpoint.latest.resources')].flatMap((list) =>
    isUrn(list.item(0).get('urn')) ? list.items : [],
  );

export const isPulumiExport = (root: Field): boolean => resourcesOfExport(root).length > 0;

function unknownAt({ start, end }: Node, text: string): ScalarNode {
  return { type: 'scalar', value: text, source: text, style: 'double', placeholder: 'variable', start, end };
}

/** Whether the node is a secret value, as Pulumi prints it or as `propertiesOf` leaves it. */
export function isPulumiSecret(node: Node | undefined): boolean {
  if (node?.type === 'scalar') return node.value === HIDDEN_SECRET;
  return node?.type === 'map' && node.entries.some(({ key }) => key === SIGNATURE);
}

export const mayHoldPulumiSecret = (text: string): boolean => text.includes(SIGNATURE) || text.includes(HIDDEN_SECRET);

/** An export that was made with --show-secrets has them in plain text, which is dropped here. */
function withUnknowns(node: Node): Node {
  if (isPulumiSecret(node)) return unknownAt(node, HIDDEN_SECRET);
  if (node.type === 'list') return { ...node, items: node.items.map(withUnknowns) };
  if (node.type === 'scalar') return node.value === UNKNOWN ? unknownAt(node, '[unknown]') : node;
  return { ...node, entries: node.entries.map((entry) => ({ ...entry, value: withUnknowns(entry.value) })) };
}

/** The `inputs` or `outputs` of a resource, without the provider's own keys, such as `__inputs`. */
export function propertiesOf({ node }: Field): MapNode | undefined {
  if (node?.type !== 'map') return undefined;
  const own = withUnknowns({ ...node, entries: node.entries.filter(({ key }) => !key.startsWith('__')) });
  return own.type === 'map' ? own : undefined;
}

/** A component only groups other resources. */
export const isKubernetesResource = (state: Field): boolean =>
  state.get('custom').boolean !== false && state.get('type').string?.startsWith('kubernetes:') === true;

export const isPatchResource = (state: Field): boolean => {
  const kind = state.at('inputs.kind').string;
  return kind !== undefined && state.get('type').string?.endsWith(`:${kind}Patch`) === true;
};

export interface PulumiManifest {
  readonly node: MapNode;
  readonly patch: boolean;
}

/** The object as the cluster last returned it, or else as the program gives it. */
function manifestOf(state: Field): PulumiManifest[] {
  const isLive = state.at('outputs.kind').present;
  const properties = state.get(isLive ? 'outputs' : 'inputs');
  const node = isKubernetesResource(state) && properties.get('kind').present ? propertiesOf(properties) : undefined;
  return node ? [{ node, patch: !isLive && isPatchResource(state) }] : [];
}

/** The objects of a preview are those that the stack will have after it. Undefined for any other document. */
export function pulumiManifestsIn(root: Field): PulumiManifest[] | undefined {
  if (root.get('kind').present) return undefined;
  if (isPulumiExport(root)) {
    const resources = resourcesOfExport(root).filter((state) => state.get('delete').boolean !== true);
    // A patch's outputs are the whole object, which the stack may hold as well.
    return resources.filter((state) => !isPatchResource(state)).flatMap(manifestOf);
  }
  if (!isPulumiPreview(root)) return undefined;
  // One resource may have several steps, of which the last with a new state counts.
  const states = new Map<string | undefined, Field>();
  for (const step of root.get('steps').items) {
    const op = step.get('op').string;
    const isAsBefore =
      op === 'same' && step.at('oldState.outputs.kind').present && !isPatchResource(step.get('oldState'));
    const state = step.get(isAsBefore ? 'oldState' : 'newState');
    if (state.present && op !== 'refresh') states.set(step.get('urn').string, state);
  }
  return [...states.values()].flatMap(manifestOf);
}
