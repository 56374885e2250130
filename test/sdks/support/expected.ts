// What a program has to register, worked out from the manifest without the converter.
import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { hasDoubt } from '../../../server/src/model/certainty';
import { SourceFile } from '../../../server/src/model/source-file';

const SERVER_FIELDS = [
  'creationTimestamp',
  'deletionGracePeriodSeconds',
  'deletionTimestamp',
  'generation',
  'managedFields',
  'ownerReferences',
  'resourceVersion',
  'selfLink',
  'uid',
];
const SECRET_MARK = '4dabf18193072939515e22adb298388d';
const HOLDS_DATA =
  /^(?:PersistentVolume(?:Claim)?|Volume(?:Group)?Snapshot(?:Content)?|Namespace|CustomResourceDefinition)$/;
const CONFIG_GROUP = 'kubernetes:yaml/v2:ConfigGroup';

/** What the mocks answer as each kind's status. */
export const STATUSES = {
  PersistentVolumeClaim: { phase: 'Bound' },
  PersistentVolume: { phase: 'Available' },
  VolumeAttachment: { attached: true },
};

function json(field, isPatch) {
  const { node, shape, parent } = field;
  if (!field.present) return isPatch || (parent.shape?.kind ?? 'object') === 'object' ? undefined : '';
  if (node.type === 'list') return field.items.map((item) => json(item, isPatch));
  if (node.type === 'map')
    return Object.fromEntries(
      field.entries.map((entry) => [entry.name, json(entry, isPatch)]).filter(([, value]) => value !== undefined),
    );
  if (shape?.kind === 'quantity' || /^(?:limits|requests)$/.test(parent.name)) return field.quantityText;
  return shape?.kind === 'string' && typeof node.value !== 'string' ? node.source : node.value;
}

export const objectsIn = (file, { all }) =>
  file.objects.filter(({ role }) => role === 'storage' || (all && (role === 'workload' || role === 'foreign')));

/** One SDK marks a whole map as a secret where another marks a value in it. Either way, a secret reads `secret(hidden)`. */
function withSecrets(value, isMarked = false) {
  if (value?.[SECRET_MARK]) return withSecrets(value.value, true);
  if (Array.isArray(value)) return value.map((item) => withSecrets(item, isMarked));
  if (value && typeof value === 'object')
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withSecrets(inner, isMarked)]));
  return isMarked && String(value).endsWith('hidden') ? `secret(${value})` : value;
}

/** A patch is not awaited, takes its fields over, and keeps them unless they are all metadata. */
function asPatch(inputs, object) {
  const { apiVersion: _, kind, metadata, ...rest } = inputs;
  const { name: __, namespace: ___, ...more } = metadata;
  const holdsValue = (value) => (value?.constructor === Object ? Object.values(value).some(holdsValue) : true);
  const isAwaited =
    object.role === 'storage' ? kind.startsWith('Persistent') : !inputs.apiVersion.includes('example.com');
  const added = {
    ...(isAwaited && { 'pulumi.com/skipAwait': 'true' }),
    ...(holdsValue({ rest, more }) && { 'pulumi.com/patchForce': 'true' }),
  };
  if (holdsValue(added)) metadata.annotations = { ...metadata.annotations, ...added };
  return holdsValue(rest);
}

const identity = (type, { metadata }) =>
  JSON.stringify([type, metadata.namespace, metadata.name, metadata.generateName]);

function expectation(object, options) {
  const isPatch = hasDoubt(object, 'patch', 'fragment') || options.patch === true;
  const { status, ...inputs } = {
    ...json(object.root, isPatch),
    apiVersion: object.apiVersion.replace(/^\//, ''),
    kind: object.kind,
  };
  for (const field of SERVER_FIELDS) delete inputs.metadata[field];
  for (const template of inputs.spec?.volumeClaimTemplates ?? []) delete template.status;
  const retainOnDelete = isPatch && asPatch(inputs, object);
  if (object.kind === 'Secret')
    for (const data of [inputs.data ?? {}, inputs.stringData ?? {}])
      for (const key of Object.keys(data)) data[key] &&= 'secret(hidden)';
  const isAdopted = options.import && !isPatch;
  if (isAdopted && object.kindSpec.namespaced) inputs.metadata.namespace ??= 'default';
  const { name, namespace } = inputs.metadata;
  const deletesClaims = inputs.spec?.persistentVolumeClaimRetentionPolicy?.whenDeleted === 'Delete';
  return {
    type: `kubernetes:${inputs.apiVersion === 'v1' ? 'core/v1' : inputs.apiVersion}:${object.kind}${isPatch ? 'Patch' : ''}`,
    inputs,
    retainOnDelete,
    protect: options.protect !== false && !isPatch && (HOLDS_DATA.test(object.kind) || deletesClaims),
    importId: isAdopted && name ? [...(object.kindSpec.namespaced ? [namespace] : []), name].join('/') : '',
    hasStatus: object.role === 'storage' && status !== undefined,
  };
}

/** A ConfigGroup stands for the one object in it, which it cannot import. */
function unwrapped(registration) {
  if (registration.type !== CONFIG_GROUP) return registration;
  assert.equal(registration.inputs.objs.length, 1);
  const [inputs] = registration.inputs.objs;
  return {
    ...registration,
    inputs,
    type: `kubernetes:${inputs.apiVersion === 'v1' ? 'core/v1' : inputs.apiVersion}:${inputs.kind}`,
    isGroup: true,
  };
}

/** Each resource is in the namespace that Flux gives it, and also answers to its name without one. */
function assertDeployed({ expected }, { resources }) {
  const sent = resources.map((resource) => {
    const { apiVersion: _, kind: __, metadata, compat: ___, ...inputs } = withSecrets(unwrapped(resource).inputs);
    const name = metadata?.name ?? inputs.name;
    assert.equal(metadata?.namespace ?? inputs.namespace, 'shop');
    if (metadata)
      assert.ok(
        [resource.name, ...resource.aliases].some((each) => each.replace(/^Widget.*?\//, '') === name),
        `${name} has no alias`,
      );
    return [name, inputs];
  });
  assert.deepEqual(Object.fromEntries(sent), expected);
  return sent.length;
}

/** `recorded` is `{ resources, outputs }`; each resource has `type`, `name`, `inputs`, and its options. */
export function assertRegistered(program, recorded) {
  if (program.expected) return assertDeployed(program, recorded);
  const { label, sources, options, dependencies, conversion } = program;
  const expected = sources
    .flatMap(({ text }) => objectsIn(new SourceFile(text, { everything: true }), options))
    .map((object) => expectation(object, options));
  const resources = recorded.resources.map(unwrapped);
  const byIdentity = new Map(resources.map((resource) => [identity(resource.type, resource.inputs), resource]));
  assert.equal(resources.length, expected.length, `${label}: the number of resources`);
  assert.equal(
    new Set(recorded.resources.map(({ type, name }) => `${type} ${name}`)).size,
    expected.length,
    `${label}: logical names clash`,
  );
  for (const { type, inputs, protect, retainOnDelete, importId } of expected) {
    const found = byIdentity.get(identity(type, inputs));
    assert.ok(found, `${label}: ${identity(type, inputs)} was not registered`);
    assert.deepEqual(
      {
        inputs: withSecrets(found.inputs),
        protect: found.protect,
        retainOnDelete: found.retainOnDelete,
        importId: found.importId,
      },
      { inputs, protect, retainOnDelete, importId: found.isGroup ? '' : importId },
    );
    if (importId && type.endsWith(':PersistentVolumeClaim') && !inputs.spec.volumeName)
      assert.ok(found.ignoreChanges.includes('spec.volumeName'));
  }

  const short = ({ type, inputs }) => `${type.split(':').at(-1)} ${inputs.metadata.name}`;
  const byUrn = new Map(resources.map((resource) => [resource.urn, resource]));
  const edges = resources.flatMap((resource) =>
    [...new Set(resource.dependsOn)].map((urn) => `${short(resource)} -> ${short(byUrn.get(urn))}`),
  );
  if (dependencies) assert.deepEqual(edges.sort(), dependencies.toSorted(), `${label}: dependencies`);

  // An untyped resource has no status to export, and a note has to say so.
  const notes = conversion.messages.filter(({ message }) => message.includes('no typed status output'));
  const untyped = notes.reduce((sum, { message }) => sum + 1 + Number(/in (\d+) more/.exec(message)?.[1] ?? 0), 0);
  const outputs = Object.values(recorded.outputs);
  assert.equal(
    outputs.length,
    expected.filter(({ hasStatus }) => hasStatus).length - untyped,
    `${label}: the number of exports`,
  );
  for (const output of outputs) {
    const filled = Object.fromEntries(
      Object.entries(output ?? {}).filter(
        ([, value]) => value && Object.keys(value).length + Number(value === true) > 0,
      ),
    );
    assert.ok(
      Object.values(STATUSES).some((status) => isDeepStrictEqual(filled, status)),
      `${label}: exported ${JSON.stringify(output)}`,
    );
  }
  return expected.length;
}
