// Seeded changes to valid manifests, guided by the catalog so that they reach every field.
import { existsIn } from '../../server/src/catalog/releases';
import { KINDS, objectType } from '../../server/src/catalog/structure';
import { SourceFile } from '../../server/src/model/source-file';
import { toJson } from '../../server/src/syntax/nodes';
import { readJsonLines } from '../support/fixtures';

const POOLS = {
  string: [
    '',
    'a',
    'A',
    'data',
    'a.b',
    'a..b',
    'a.-b',
    'a-',
    '-a',
    'a_b',
    'a b',
    'é',
    'a/b',
    'a/b/c',
    '/a',
    'a/',
    '/',
    '/a/../b',
    '/.',
    '..',
    'v1',
    'apps/v1',
    'example.com/a',
    'Example.com/A',
    'kubernetes.io/a',
    'a:1',
    '[::1]:1',
    'metadata.name',
    'orphan',
    'foregroundDeletion',
    'Event',
    'PersistentVolumeClaim',
    'VolumeSnapshot',
    'snapshot.storage.k8s.io',
    'https://a',
    '/subscriptions/a',
    'iqn.2020-01.a.b:c',
    'eui.0123456789abcdef',
    'failure-domain.beta.kubernetes.io/zone',
    'beta.kubernetes.io/arch',
    'node-role.kubernetes.io/master',
    '5',
    ...[58, 63, 64, 65, 128, 129, 192, 193, 253, 254, 256, 257, 1024, 1025].map((length) => 'x'.repeat(length)),
  ],
  boolean: [true, false],
  int32: [0, 1, -1, 9, 10, 255, 256, 2 ** 31 - 1, 2 ** 31, -(2 ** 31) - 1, 1.5],
  int64: [0, 1, -1, 9, 10, 599, 600, 2 ** 32, 2 ** 32 + 1, 2 ** 53, 1e19, 0.5],
  quantity: [
    '1Gi',
    '0',
    '-1',
    '-0',
    '1',
    1,
    0,
    -5,
    1.5,
    1e21,
    '1.5Gi',
    '0.1Gi',
    '500m',
    '1e3',
    '1E3',
    '1E',
    '1e',
    '1e-10',
    '1e1.5',
    '1e+',
    '1n',
    '0.0000000001',
    '1Ki',
    '1ki',
    '1K',
    '1k',
    '9Ei',
    '1GB',
    ' 1Gi',
    '1Gi ',
    '1 Gi',
    '\t1',
    '',
    ' ',
    'Gi',
    'Pi',
    'Ei',
    'n',
    'e3',
    'e-12',
    '.',
    '+',
    '-',
    '+.',
    '.Ti',
    '1..2',
    '1.2.3',
    '--1',
    '01Gi',
    '1Gi1',
    '1i',
  ],
  time: [
    '2024-02-29T10:00:00Z',
    '2023-02-29T10:00:00Z',
    '2024-01-01t10:00:00z',
    '2024-01-01T9:00:00Z',
    '2024-01-01T24:00:00Z',
    '2024-01-01T10:00:60Z',
    '2024-01-01T10:00:00.5+02:00',
    '2024-01-01T10:00:00,5Z',
    '2024-01-01T10:00:00+24:00',
    '2024-01-01T10:00:00+25:00',
    '2024-01-01T10:00:00+02:60',
    '2024-01-01T10:00:00+0200',
    '2024-01-01T10:00:00',
    '2024-01-01 10:00:00Z',
    '2024-1-1T10:00:00Z',
    '0000-01-01T00:00:00Z',
    '2024-01-01',
    '',
  ],
  json: [{}, { 'f:a': {} }],
};
const ANY_TYPE = [null, null, null, {}, [], '', 'text', 1, true, [null], ['a'], { a: 'b' }];
const KEYS = [
  'storage',
  'storage',
  'storage',
  'Storage',
  'cpu',
  '',
  'a',
  'A',
  'a b',
  'example.com/a',
  'Example.com/a',
  'kubernetes.io/a',
  'a.k8s.io',
  'x'.repeat(64),
  'beta.kubernetes.io/os',
  'volume.beta.kubernetes.io/storage-class',
  'volume.beta.kubernetes.io/mount-options',
];
// A namespace chooses the URL. A resourceVersion says that the object exists, which a create refuses and a dump is not to be blamed for.
const UNTOUCHED = ['ObjectMeta.namespace', 'ObjectMeta.resourceVersion'];

const recorded = readJsonLines(new URL('../data/apiserver-1.34.jsonl', import.meta.url)).filter(
  ({ yaml }) => yaml.length < 3000 && !/\$\{[A-Z]|\{\{/.test(yaml),
);
const rootOf = ({ yaml }) => new SourceFile(yaml).objects[0]?.root;
const copy = (value) => JSON.parse(JSON.stringify(value));

export const VALID = recorded
  .filter(({ accepted }) => accepted)
  .map((recordedCase) => copy(toJson(rootOf(recordedCase).node)))
  .filter(({ apiVersion }) => apiVersion !== '/v1');

/** Values that the recorded cases give to each field, valid or not. */
const seen = new Map();
function collect(field) {
  if (field.spec && field.parent.shape?.kind === 'object') {
    seen.set(field.spec.id, (seen.get(field.spec.id) ?? new Set()).add(JSON.stringify(toJson(field.node))));
  }
  field.children.forEach(collect);
}
recorded.map(rootOf).forEach((root) => root && collect(root));

const podWith = (volumes) => ({ containers: [{ name: 'app', image: 'app' }], volumes });
const labelled = (spec) => ({
  selector: { matchLabels: { app: 'a' } },
  template: { metadata: { labels: { app: 'a' } }, spec },
});
const workload = (apiVersion, kind, spec) => ({ apiVersion, kind, metadata: { name: 'app' }, spec });
const ephemeral = (volumeClaimTemplate) => podWith([{ name: 'scratch', ephemeral: { volumeClaimTemplate } }]);

const HOSTS = [
  [
    'PersistentVolumeClaim',
    (template) =>
      workload('apps/v1', 'StatefulSet', {
        serviceName: 'a',
        ...labelled(podWith([])),
        volumeClaimTemplates: [template],
      }),
  ],
  ['PersistentVolumeClaimTemplate', (template) => workload('v1', 'Pod', ephemeral(template))],
  ['PersistentVolumeClaimTemplate', (template) => workload('apps/v1', 'Deployment', labelled(ephemeral(template)))],
];

/** `random` gives numbers from 0 up to 1. With `knownFieldsOnly`, no key is unknown to `release`: servers before 1.25 cannot be asked about those. */
export function mutator(random, release, knownFieldsOnly) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  const chance = (probability) => random() < probability;
  const some = (make) => Array.from({ length: pick([0, 1, 1, 1, 2, 3]) }, make);
  const fieldsOf = (type) =>
    [...type.fields.values()].filter(
      (spec) =>
        !UNTOUCHED.includes(spec.id) &&
        !(KINDS.has(type.name) && ['kind', 'apiVersion'].includes(spec.name)) &&
        (existsIn(spec, release) || (!knownFieldsOnly && chance(0.2))),
    );

  function generate(shape, spec) {
    if (chance(0.04)) return copy(pick(knownFieldsOnly ? ANY_TYPE.slice(0, -1) : ANY_TYPE));
    if (!knownFieldsOnly && shape === spec?.shape && seen.has(spec.id) && spec.name !== 'metadata' && chance(0.4))
      return JSON.parse(pick([...seen.get(spec.id)]));
    if (shape.kind === 'list') return some(() => generate(shape.element, spec));
    if (shape.kind === 'map') return Object.fromEntries(some(() => [pick(KEYS), generate(shape.element, spec)]));
    if (shape.kind === 'object') {
      const chosen = fieldsOf(shape.type).filter((field) =>
        chance(field.required ? 0.95 : 1.5 / shape.type.fields.size),
      );
      return Object.fromEntries(chosen.map((field) => [field.name, generate(field.shape, field)]));
    }
    if (spec?.values && chance(0.8)) return pick(spec.values).value;
    return shape.kind === 'string' && chance(0.4) ? 'name' : pick(POOLS[shape.kind]);
  }

  function placesIn(value, shape, spec) {
    if (typeof value !== 'object' || value === null || Array.isArray(value) !== (shape.kind === 'list')) return [];
    const below = (key) => (shape.kind === 'object' ? shape.type.fields.get(key) : spec);
    const inner = Object.keys(value).flatMap((key) => {
      const innerShape = shape.element ?? (shape.kind === 'object' ? below(key)?.shape : undefined);
      return innerShape ? placesIn(value[key], innerShape, below(key)) : [];
    });
    return shape.element || shape.kind === 'object' ? [{ value, shape, spec }, ...inner] : [];
  }

  function change(root, type) {
    const places = placesIn(root, { kind: 'object', type });
    const { value, shape, spec } = pick(chance(0.7) && places.length > 2 ? places.slice(2) : places);
    if (shape.kind === 'list') {
      if (value.length > 0 && chance(0.3)) value.push(copy(pick(value)));
      else
        value.splice(
          Math.floor(random() * (value.length + 1)),
          pick([0, 1]),
          ...some(() => generate(shape.element, spec)).slice(0, 1),
        );
    } else if (shape.kind === 'map') {
      value[pick(chance(0.5) && Object.keys(value).length > 0 ? Object.keys(value) : KEYS)] = generate(
        shape.element,
        spec,
      );
    } else {
      const fields = fieldsOf(shape.type);
      const written = fields.filter(({ name }) => name in value);
      const field = pick(written.length > 0 && chance(0.5) ? written : fields);
      if (!field) return;
      if (chance(0.15)) delete value[field.name];
      else
        value[!knownFieldsOnly && chance(0.03) ? field.name.toUpperCase() : field.name] = generate(field.shape, field);
    }
  }

  const isServed = ({ kind, apiVersion }) =>
    KINDS.get(kind).versions.some((version) => version.apiVersion === apiVersion && existsIn(version, release));
  const kinds = [...new Set(VALID.filter(isServed).map(({ kind }) => kind))].filter(
    (kind) => !knownFieldsOnly || !KINDS.get(kind).custom,
  );
  const byKind = new Map(kinds.map((kind) => [kind, VALID.filter((object) => object.kind === kind)]));
  const hosts = release >= 21 ? HOSTS : HOSTS.slice(0, 1);

  return () => {
    const [templateType, host] = chance(0.2) ? pick(hosts) : [];
    const kind = host
      ? 'PersistentVolumeClaim'
      : pick([...kinds, 'PersistentVolumeClaim', 'PersistentVolume', 'PersistentVolume', 'VolumeAttachment']);
    let object = copy(pick(byKind.get(kind)));
    if (host)
      object = templateType === kind ? { metadata: { name: 'data' }, spec: object.spec } : { spec: object.spec };
    for (let count = pick([1, 1, 1, 2, 3]); count > 0; count--) change(object, objectType(templateType ?? kind));
    return host ? host(object) : object;
  };
}
