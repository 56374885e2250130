// Definitions of the snapshot kinds for a test server. The structure is the catalog's, so the recorded verdicts
// are what proves that part; here a real server shows how custom resources treat nulls, formats and metadata.
import { setTimeout as sleep } from 'node:timers/promises';
import { KINDS } from '../../server/src/catalog/structure';

const exactlyOne = (a, b) => ({ 'x-kubernetes-validations': [{ rule: `has(self.${a}) != has(self.${b})` }] });
const NUMBER = '([0-9]+(\\.[0-9]*)?|\\.[0-9]+)';

const EXTRAS = {
  'VolumeSnapshotSpec.source': exactlyOne('persistentVolumeClaimName', 'volumeSnapshotContentName'),
  'VolumeSnapshotSpec.volumeSnapshotClassName': { 'x-kubernetes-validations': [{ rule: 'size(self) > 0' }] },
  'VolumeSnapshotContentSpec.source': exactlyOne('volumeHandle', 'snapshotHandle'),
  'VolumeSnapshotContentSpec.volumeSnapshotRef': {
    'x-kubernetes-validations': [{ rule: 'has(self.name) && has(self.__namespace__)' }],
  },
  'VolumeSnapshotContentStatus.restoreSize': { minimum: 0 },
};

const LEAVES = {
  string: { type: 'string' },
  boolean: { type: 'boolean' },
  int64: { type: 'integer', format: 'int64' },
  time: { type: 'string', format: 'date-time' },
  quantity: {
    anyOf: [{ type: 'integer' }, { type: 'string' }],
    pattern: `^[-+]?${NUMBER}([KMGTPE]i|[numkMGTPE]|[eE][-+]?${NUMBER})?$`,
    'x-kubernetes-int-or-string': true,
  },
};

function schemaOf(shape) {
  if (shape.kind === 'map') return { type: 'object', additionalProperties: schemaOf(shape.element) };
  if (shape.kind !== 'object') return LEAVES[shape.kind];
  if (shape.type.name === 'ObjectMeta') return { type: 'object' };
  const fields = [...shape.type.fields.values()];
  const propertyOf = (spec) => ({
    ...schemaOf(spec.shape),
    enum: spec.open ? undefined : spec.values?.map(({ value }) => value),
    ...EXTRAS[spec.id],
  });
  return {
    type: 'object',
    required: fields.filter((spec) => spec.required).map((spec) => spec.name),
    properties: Object.fromEntries(fields.map((spec) => [spec.name, propertyOf(spec)])),
  };
}

export async function installSnapshotKinds(cluster) {
  for (const { name, plural, group, namespaced, type } of [...KINDS.values()].filter((kind) => kind.custom)) {
    const schema = { openAPIV3Schema: schemaOf({ kind: 'object', type }) };
    const created = await cluster.request('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {
      metadata: { name: `${plural}.${group}`, annotations: { 'api-approved.kubernetes.io': 'unapproved, for tests' } },
      spec: {
        group,
        names: { kind: name, plural },
        scope: namespaced ? 'Namespaced' : 'Cluster',
        versions: [
          {
            name: 'v1',
            served: true,
            storage: true,
            schema,
            subresources: type.fields.has('status') ? { status: {} } : {},
          },
        ],
      },
    });
    if (!created.ok) throw new Error(created.body.message);
    for (let tries = 0; tries < 100 && !(await cluster.request('GET', `/apis/${group}/v1/${plural}`)).ok; tries++)
      await sleep(200);
  }
  // For its first five seconds a definition makes the server delay each create.
  await sleep(5000);
}
