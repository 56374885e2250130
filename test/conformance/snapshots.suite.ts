// Every field of every served version of the real snapshot CRDs, given right and wrong values, on a real API server.
// The cases come from the CRDs, so a field that the catalog lacks is tried too.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stringify } from 'yaml';
import { NEWEST_SERVER, startCluster } from '../../scripts/lib/cluster.mjs';
import { KINDS } from '../../server/src/catalog/structure';
import { diagnose } from '../support/fixtures';
import { judgeWith } from './apiserver-judge';
import { installSnapshotKinds, needsSnapshotCrds, snapshotCrds } from './apiserver-snapshots';

const CLASS = { driver: 'csi.example.com', deletionPolicy: 'Retain' };
const REFERENCE = { name: 'nightly', namespace: 'default' };
const BODIES = {
  VolumeSnapshot: { spec: { source: { persistentVolumeClaimName: 'data' } } },
  VolumeSnapshotContent: { spec: { ...CLASS, source: { volumeHandle: 'v' }, volumeSnapshotRef: REFERENCE } },
  VolumeSnapshotClass: CLASS,
  VolumeGroupSnapshot: { spec: { source: { selector: { matchLabels: { app: 'db' } } } } },
  VolumeGroupSnapshotContent: {
    spec: { ...CLASS, source: { volumeHandles: ['v'] }, volumeGroupSnapshotRef: REFERENCE },
  },
  VolumeGroupSnapshotClass: CLASS,
};
const VALUES = [undefined, null, '', 'Some text', 7, -1, 1.5, true, [], [null], ['a'], {}, { unknown: 'a' }];

// The server's validator lets a list pass for a timestamp, which no controller can then decode; we report it.
// An empty string for the whole status is never sent to the status subresource.
const NOT_COMPARED = /"(?:creationTime|time)":\[|"status":""/;

function sampleOf(schema) {
  if (schema.properties)
    return Object.fromEntries((schema.required ?? []).map((key) => [key, sampleOf(schema.properties[key])]));
  if (schema.type === 'array') return [sampleOf(schema.items)];
  if (schema.format === 'date-time') return '2024-01-01T10:00:00Z';
  return schema.enum?.[0] ?? { string: 'name', integer: 1, boolean: true, object: { a: 'b' } }[schema.type] ?? '1Gi';
}

/** Copies of `value` that each differ from it in one place. */
function* variantsOf(value, schema) {
  if (schema.items) for (const item of variantsOf(value[0], schema.items)) yield [item];
  if (schema.additionalProperties) for (const other of VALUES) yield { key: other };
  for (const [key, inner] of Object.entries(schema.properties ?? {})) {
    if (['apiVersion', 'kind', 'metadata'].includes(key) && schema.properties.metadata) continue;
    const sample = value[key] ?? sampleOf(inner);
    for (const other of [sample, ...VALUES, ...variantsOf(sample, inner)]) yield { ...value, [key]: other };
    // Where one of several is wanted, the others must make way.
    if (!(key in value) && schema['x-kubernetes-validations'])
      for (const other of [sample, ...VALUES, ...variantsOf(sample, inner)]) yield { [key]: other };
  }
}

const servedVersions = ({ spec }) => spec.versions.filter(({ served }) => served);

function pathsOfSchema(schema, path = '') {
  const { properties = {} } = schema.items ?? schema;
  return Object.entries(properties).flatMap(([key, inner]) => [path + key, ...pathsOfSchema(inner, `${path}${key}.`)]);
}

function pathsOfShape(shape, apiVersion, path = '') {
  const { type } = shape.element ?? shape;
  return [...(type && type.name !== 'ObjectMeta' ? type.fields.values() : [])]
    .filter(({ apiVersions }) => apiVersions?.includes(apiVersion) ?? true)
    .flatMap(({ name, shape: inner }) => [path + name, ...pathsOfShape(inner, apiVersion, `${path}${name}.`)]);
}

test('the catalog has the kinds, versions and fields of the CRDs', needsSnapshotCrds, () => {
  const crds = snapshotCrds();
  assert.deepEqual(crds.map(({ spec }) => spec.names.kind).sort(), Object.keys(BODIES).sort());
  for (const crd of crds) {
    const { group, names, scope } = crd.spec;
    const kind = KINDS.get(names.kind);
    assert.deepEqual([kind.plural, kind.namespaced], [names.plural, scope === 'Namespaced']);
    assert.deepEqual(
      kind.versions.flatMap(({ apiVersion, until }) => (until === Infinity ? apiVersion : [])).sort(),
      servedVersions(crd)
        .map(({ name }) => `${group}/${name}`)
        .sort(),
    );
    for (const { name, schema } of servedVersions(crd))
      assert.deepEqual(pathsOfShape(kind, `${group}/${name}`).sort(), pathsOfSchema(schema.openAPIV3Schema).sort());
  }
});

test('snapshots and group snapshots get the verdict of the API server', needsSnapshotCrds, async (t) => {
  const cluster = await startCluster();
  t.after(() => cluster.stop());
  await installSnapshotKinds(cluster);
  const counts = { accepted: 0, refused: 0 };
  const disagreements = [];

  async function compare(object, judge) {
    const text = stringify(object, { aliasDuplicateObjects: false });
    const findings = diagnose(text, { release: NEWEST_SERVER });
    const errors = findings.filter(({ severity }) => severity === 'error').map(({ message }) => message);
    const { accepted, warnings, message } = await judge(object);
    counts[accepted ? 'accepted' : 'refused']++;
    const isDeprecated = warnings.some((warning) => warning.includes('deprecated'));
    const saysDeprecated = findings.some(({ code }) => code === 'deprecated-api-version');
    if (accepted === errors.length > 0 || (accepted && isDeprecated !== saysDeprecated))
      disagreements.push(`${JSON.stringify(object)}\n  server: ${message || warnings}\n  ours: ${errors}`);
  }

  for (const crd of snapshotCrds()) {
    const { kind } = crd.spec.names;
    for (const { name, schema } of servedVersions(crd)) {
      const valid = { apiVersion: `${crd.spec.group}/${name}`, kind, metadata: { name: 'nightly' }, ...BODIES[kind] };
      const judge = judgeWith(cluster, [valid]);
      const cases = new Set([...variantsOf(valid, schema.openAPIV3Schema)].map((object) => JSON.stringify(object)));
      const pending = cases.values();
      const work = async () => {
        for (const text of pending) if (!NOT_COMPARED.test(text)) await compare(JSON.parse(text), judge);
      };
      await Promise.all([work(), work(), work(), work()]);
      // The next version stores an object of the same name to take its statuses.
      const scope = crd.spec.scope === 'Namespaced' ? '/namespaces/default' : '';
      await cluster.request('DELETE', `/apis/${valid.apiVersion}${scope}/${crd.spec.names.plural}`);
    }
  }

  t.diagnostic(`the server accepted ${counts.accepted} and refused ${counts.refused}`);
  assert.ok(Math.min(counts.accepted, counts.refused) > 300, 'the cases must fall on both sides');
  assert.equal(disagreements.length, 0, disagreements.join('\n'));
});
