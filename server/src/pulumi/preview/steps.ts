// What `pulumi preview --json` prints -> one step for each Kubernetes resource.
import { groupOf } from '../../catalog/structure';
import type { Chunk } from '../../model/chunk';
import { Field } from '../../model/field';
import { derivedObjects, type KubeObject } from '../../model/objects';
import { isKubernetesResource, isPatchResource, isPulumiSecret, propertiesOf } from '../../model/pulumi-state';

export const RELEASE_TYPE = 'kubernetes:helm.sh/v3:Release';

export type StepOperation = 'same' | 'create' | 'import' | 'update' | 'replace' | 'delete';

/** A refresh, a read and their like change nothing in the cluster, so they are not here. */
const OPERATIONS = new Map<string | undefined, StepOperation>([
  ['same', 'same'],
  ['create', 'create'],
  ['import', 'import'],
  ['update', 'update'],
  ['replace', 'replace'],
  ['create-replacement', 'replace'],
  ['delete-replaced', 'replace'],
  ['import-replacement', 'replace'],
  ['delete', 'delete'],
]);
/** Of several steps for one resource, the gravest counts. */
const GRAVITY: readonly StepOperation[] = ['same', 'create', 'import', 'update', 'delete', 'replace'];

/** A resource before or after a step. */
export interface ResourceState {
  /** As Pulumi prints it, with its options and its place in the program. */
  readonly raw: Field;
  readonly inputs: Field;
  /** What the cluster last returned, or else the inputs. */
  readonly latest: Field;
  /** Undefined for a Release, which is no Kubernetes object. */
  readonly object: KubeObject | undefined;
}

export interface PreviewStep {
  readonly op: StepOperation;
  readonly urn: string;
  /** Where it stands in the preview. */
  readonly at: Field;
  readonly old: ResourceState | undefined;
  readonly new: ResourceState | undefined;
  readonly isPatch: boolean;
  /** The paths that make it a replacement. */
  readonly replaceReasons: readonly string[];
  readonly changedPaths: readonly string[];
}

export interface StepFailure {
  readonly urn: string | undefined;
  readonly at: Field;
  readonly message: string;
  /** The API server and Helm quote the values that they refuse, and Pulumi does not hide secret ones there. */
  readonly mayQuoteSecret: boolean;
}

export interface Preview {
  readonly steps: readonly PreviewStep[];
  readonly failures: readonly StepFailure[];
  /** It lists the unchanged resources too, as --show-sames does. */
  readonly showsAll: boolean;
}

/** A URN reads like `urn:pulumi:dev::shop::PARENT$kubernetes:core/v1:PersistentVolumeClaim::orders`. */
export function partsOfUrn(urn: string): { readonly stack: string; readonly type: string; readonly name: string } {
  const [stack = '', , types = '', ...name] = urn.split('::');
  return { stack: stack.slice('urn:pulumi:'.length), type: types.split('$').at(-1) ?? '', name: name.join('::') };
}

/** The engine then gives `id` as the reason, which is no input. */
export const isReplacedOnRequest = ({ replaceReasons }: PreviewStep): boolean => replaceReasons.join() === 'id';

export interface StepIdentity {
  readonly group: string;
  readonly kind: string;
  readonly namespace: string | undefined;
  readonly name: string;
}

const metadataOf = (urn: string, state: ResourceState | undefined): Field | undefined =>
  partsOfUrn(urn).type === RELEASE_TYPE ? state?.latest : state?.latest.get('metadata');

/** A name that is secret, or not known yet, gives way to the resource's id or its logical name. */
export function identityOf(urn: string, state: ResourceState | undefined): StepIdentity {
  const { type, name: logicalName } = partsOfUrn(urn);
  const [, apiVersion = '', kind = ''] = type.split(':');
  const metadata = metadataOf(urn, state);
  const [idName, idNamespace] = state?.raw.get('id').string?.split('/').reverse() ?? [];
  return {
    group: groupOf(apiVersion).replace(/^core$/, ''),
    kind: state?.object?.kind ?? kind,
    namespace: metadata?.get('namespace').string ?? idNamespace,
    name: metadata?.get('name').string ?? (idName || logicalName),
  };
}

/** The same, to be printed. An id holds a secret name in plain text. */
export function shownIdentityOf(urn: string, state: ResourceState | undefined): StepIdentity {
  const identity = identityOf(urn, state);
  const isSecret = (key: string): boolean => isPulumiSecret(metadataOf(urn, state)?.get(key).node);
  return {
    ...identity,
    namespace: isSecret('namespace') ? undefined : identity.namespace,
    name: isSecret('name') ? partsOfUrn(urn).name : identity.name,
  };
}

function stateOf(raw: Field, chunk: Chunk): ResourceState | undefined {
  if (!isKubernetesResource(raw)) return undefined;
  const inputs = propertiesOf(raw.get('inputs'));
  const outputs = propertiesOf(raw.get('outputs'));
  const latest = outputs?.entries.length ? outputs : inputs;
  const [object] = latest ? derivedObjects(latest, chunk, {}) : [];
  return { raw, inputs: Field.root(inputs, undefined, false), latest: Field.root(latest, undefined, false), object };
}

function stepAt(at: Field, chunk: Chunk, earlier: PreviewStep | undefined): PreviewStep | undefined {
  const op = OPERATIONS.get(at.get('op').string);
  const old = stateOf(at.get('oldState'), chunk) ?? earlier?.old;
  const fresh = stateOf(at.get('newState'), chunk) ?? earlier?.new;
  const state = fresh ?? old;
  if (!op || !state) return earlier;
  return {
    op: earlier && GRAVITY.indexOf(earlier.op) > GRAVITY.indexOf(op) ? earlier.op : op,
    urn: at.get('urn').string ?? '',
    at: earlier?.at ?? at,
    old,
    new: fresh,
    isPatch: isPatchResource(state.raw),
    replaceReasons: [...new Set([...(earlier?.replaceReasons ?? []), ...at.get('replaceReasons').strings])],
    changedPaths: [...(earlier?.changedPaths ?? []), ...at.get('detailedDiff').entries.map(({ name }) => name)],
  };
}

const holdsSecret = (field: Field): boolean => isPulumiSecret(field.node) || field.children.some(holdsSecret);

/** Without a step, the preview does not show which of the resource's values are secret. */
function mayHaveSecret(urn: string, step: PreviewStep | undefined): boolean {
  const { type } = partsOfUrn(urn);
  if (!type.startsWith('kubernetes:')) return false;
  return !step || type.endsWith(':Secret') || [step.old, step.new].some((state) => state && holdsSecret(state.inputs));
}

function failureAt(at: Field, steps: ReadonlyMap<string | undefined, PreviewStep>): StepFailure {
  const { node } = at.get('message');
  const message = (node?.type === 'scalar' ? node.source : '').replace(/^error: (?:Preview failed: )?/, '').trim();
  // The engine names a protected resource only in its message.
  const urn = at.get('urn').string ?? /"(urn:pulumi:[^"]+)"/.exec(message)?.[1];
  return { urn, at, message, mayQuoteSecret: urn !== undefined && mayHaveSecret(urn, steps.get(urn)) };
}

export function readPreview(root: Field, chunk: Chunk): Preview {
  const printed = root.get('steps').items;
  const byUrn = new Map<string | undefined, PreviewStep>();
  for (const at of printed) {
    const urn = at.get('urn').string;
    const step = stepAt(at, chunk, byUrn.get(urn));
    if (step) byUrn.set(urn, step);
  }
  const errors = root.get('diagnostics').items.filter((each) => each.get('severity').string === 'error');
  const shownSames = printed.filter((step) => step.get('op').string === 'same').length;
  return {
    steps: [...byUrn.values()],
    failures: errors.map((at) => failureAt(at, byUrn)),
    showsAll: shownSames >= (root.at('changeSummary.same').integer ?? 0),
  };
}
