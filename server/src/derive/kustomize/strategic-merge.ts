// Strategic merge as kustomize does it, which is not quite as the API server does.
import { KIND_INFO } from '../../catalog/kinds';
import type { Entry, ListNode, MapNode, Node, Span } from '../../syntax/nodes';
import { idOf } from './resources';
import { asString, entryOf, isNull, textAt, withoutKey } from './trees';

/** kustomize would stop at this place of a patch. */
export class PatchFailure extends Error {
  constructor(
    readonly at: Span,
    message: string,
  ) {
    super(message);
  }
}

/** Which lists below a place are merged. All others are replaced. */
interface Schema {
  /** For a list: the fields that identify an item. None for a list of scalars. */
  readonly keys?: readonly string[];
  /** Of the map, or of each item of the list. */
  readonly fields?: Readonly<Record<string, Schema>>;
}

const by = (...keys: string[]): Schema => ({ keys });

const CONTAINERS: Schema = {
  keys: ['name'],
  fields: {
    env: by('name'),
    ports: by('containerPort', 'protocol'),
    volumeMounts: by('mountPath'),
    volumeDevices: by('devicePath'),
  },
};

const METADATA: Schema = { fields: { finalizers: by(), ownerReferences: by('uid') } };

const POD_SPEC: Schema = {
  fields: {
    containers: CONTAINERS,
    initContainers: CONTAINERS,
    ephemeralContainers: CONTAINERS,
    volumes: by('name'),
    imagePullSecrets: by('name'),
    hostAliases: by('ip'),
    topologySpreadConstraints: by('topologyKey', 'whenUnsatisfiable'),
  },
};

const below = (path: readonly string[], schema: Schema): Schema =>
  path.reduceRight((inner, key): Schema => ({ fields: { metadata: METADATA, [key]: inner } }), schema);

const OTHER_KINDS: Readonly<Record<string, Schema>> = {
  Service: below(['spec', 'ports'], by('port', 'protocol')),
  CSINode: below(['spec', 'drivers'], by('name')),
  ServiceAccount: below(['secrets'], by('name')),
  MutatingWebhookConfiguration: below(['webhooks'], by('name')),
  ValidatingWebhookConfiguration: below(['webhooks'], by('name')),
};

// kustomize's schema is that of Kubernetes 1.21, so it has neither snapshots nor attributes classes.
const KNOWN_TYPE =
  /^(?:\/v1|apps\/v1|batch\/v1|batch\/v1beta1|(?:storage|admissionregistration)\.k8s\.io\/v1(?:beta1)?) (?!VolumeAttributesClass)/;

function schemaOf(node: MapNode): Schema | undefined {
  const { group, version, kind } = idOf(node);
  if (!KNOWN_TYPE.test(`${group}/${version} ${kind}`)) return undefined;
  const podSpec = KIND_INFO.get(kind)?.podSpec;
  if (podSpec) return below(podSpec.split('.'), POD_SPEC);
  return Object.hasOwn(OTHER_KINDS, kind) ? OTHER_KINDS[kind] : below(['metadata'], METADATA);
}

export const hasBuiltInSchema = (node: MapNode): boolean => schemaOf(node) !== undefined;

const fieldOf = (schema: Schema | undefined, key: string): Schema | undefined =>
  schema?.fields && Object.hasOwn(schema.fields, key) ? schema.fields[key] : undefined;

function directiveOf(node: Node | undefined): string | undefined {
  const entry = entryOf(node, '$patch');
  const directive = entry && textAt(entry.value);
  if (entry && !['delete', 'replace', 'merge'].includes(directive ?? ''))
    throw new PatchFailure(entry.value, '$patch must be delete, replace or merge.');
  return directive;
}

function mergeMaps(target: MapNode | undefined, patch: MapNode | undefined, schema?: Schema): MapNode | undefined {
  const directive = directiveOf(patch);
  if (directive === 'delete') return undefined;
  const own = patch && directive ? withoutKey(patch, '$patch') : patch;
  const kept = directive === 'replace' ? undefined : target;
  const changes = new Map(own?.entries.map((entry) => [entry.key, entry]));
  const entries: Entry[] = [];
  const add = (old: Entry | undefined, change: Entry | undefined, key: string): void => {
    const inner = fieldOf(schema, key);
    const value = merge(old?.value, change?.value, inner);
    const isMerged =
      old && (!change || (old.value.type === 'map' && directiveOf(change.value) !== 'replace') || inner?.keys);
    const entry = isMerged ? old : change;
    if (value && entry) entries.push(value === entry.value ? entry : { ...entry, value });
  };
  for (const entry of kept?.entries ?? []) {
    add(entry, changes.get(entry.key), entry.key);
    changes.delete(entry.key);
  }
  for (const entry of changes.values()) add(undefined, entry, entry.key);
  const base = kept ?? own;
  const isSame = base?.entries.length === entries.length && entries.every((entry, at) => entry === base.entries[at]);
  return !base || isSame ? base : { ...base, entries };
}

/** The patch's items come first, then those that it leaves alone. */
function mergeLists(target: ListNode | undefined, patch: ListNode, schema: Schema): ListNode | undefined {
  const marker = patch.items.find((item) => item.type === 'map' && item.entries.length === 1 && directiveOf(item));
  // Where the resource has no such list, kustomize keeps the marker and drops the items.
  if (marker && !target) return { ...patch, items: [marker] };
  const directive = directiveOf(marker);
  if (directive === 'delete') return undefined;
  const [first, second] = schema.keys ?? [];
  const keyOf = (item: Node): string => (first ? textAt(item, first) : textAt(item));
  const isTwin = (one: Node, other: Node): boolean => {
    const [mine, theirs] = second ? [textAt(one, second), textAt(other, second)] : [];
    return keyOf(one) === keyOf(other) && (!mine || !theirs || mine === theirs);
  };
  const kept = directive === 'replace' ? undefined : target;
  const changes = patch.items.filter(
    (item, index) => item !== marker && patch.items.findIndex((other) => isTwin(item, other)) === index,
  );
  const keyless = first && changes.find((item) => !entryOf(item, first));
  if (keyless) throw new PatchFailure(keyless, `this item needs "${first}", by which the list is merged.`);
  const changed = changes.flatMap(
    (item) =>
      merge(
        kept?.items.find((old) => isTwin(old, item)),
        item,
        schema,
      ) ?? [],
  );
  const untouched = (kept?.items ?? []).filter((old) => !changes.some((item) => isTwin(old, item)));
  return {
    ...(kept ?? patch),
    items: [...changed, ...untouched.map((item) => merge(item, undefined, schema) ?? item)],
  };
}

function withoutEmptyValues(target: Node, schema: Schema | undefined): Node | undefined {
  if (target.type === 'map') return mergeMaps(target, undefined, schema);
  if (target.type === 'scalar') return target.value === null && target.source === '' ? undefined : target;
  return schema?.keys
    ? { ...target, items: target.items.map((item) => merge(item, undefined, schema) ?? item) }
    : target;
}

/** Undefined where the field is deleted. */
function merge(target: Node | undefined, patch: Node | undefined, schema: Schema | undefined): Node | undefined {
  if (!patch) return target && withoutEmptyValues(target, schema);
  if (isNull(patch)) return undefined;
  const old = isNull(target) ? undefined : target;
  if (old && old.type !== patch.type)
    throw new PatchFailure(patch, `the patch has a ${patch.type} where the resource has a ${old.type}.`);
  if (patch.type === 'map') return mergeMaps(old as MapNode | undefined, patch, schema);
  if (patch.type === 'list') return schema?.keys ? mergeLists(old as ListNode | undefined, patch, schema) : patch;
  if (old?.type !== 'scalar' || (old.style === 'plain' && !old.inheritsQuotes)) return patch;
  return { ...asString(patch), inheritsQuotes: true };
}

/** Undefined if the patch deletes the resource. Throws a PatchFailure. */
export const mergeStrategically = (target: MapNode, patch: MapNode): MapNode | undefined =>
  mergeMaps(target, patch, schemaOf(target));
