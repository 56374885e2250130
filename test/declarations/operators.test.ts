import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import Ajv from 'ajv';
import { readUserRows } from '../../server/src/derive/declarations/user-rows';
import { parseConfiguration } from '../../server/src/model/configuration';
import { findings, summaries } from '../builds/support';
import { diagnose, fixed, readJsonLines } from '../support/fixtures';
import { listed, release, resource } from './support';

const SPEC = '{accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 5Gi}}}';
const VOLSYNC = 'volsync.backube/v1alpha1';

// Each has one size of 5Gi, and gives these names.
const RESOURCES = [
  [VOLSYNC, 'ReplicationSource', 'sourcePVC: a\nrestic: {cacheCapacity: 5Gi}', ['volsync-src-db-cache']],
  [VOLSYNC, 'ReplicationSource', 'sourcePVC: a\nkopia: {cacheCapacity: 5Gi}', []],
  [VOLSYNC, 'ReplicationDestination', 'rsyncTLS: {capacity: 5Gi, accessModes: [ReadWriteOnce]}', ['volsync-db-dst']],
  ['postgresql.cnpg.io/v1', 'Cluster', 'instances: 2\nstorage: {size: 5Gi}', ['db-1', 'db-2']],
  ['postgresql.cnpg.io/v1', 'Cluster', `walStorage: {pvcTemplate: ${SPEC}}`, ['db-1-wal']],
  [
    'postgresql.cnpg.io/v1',
    'Cluster',
    'tablespaces: [{name: Cold_Rows, storage: {size: 5Gi}}]',
    ['db-1-tbs-cold-rows'],
  ],
  [
    'monitoring.coreos.com/v1',
    'Prometheus',
    `storage: {volumeClaimTemplate: {spec: ${SPEC}}}`,
    ['prometheus-db-db-prometheus-db-0'],
  ],
  [
    'monitoring.coreos.com/v1',
    'ThanosRuler',
    `storage: {volumeClaimTemplate: {metadata: {name: d}, spec: ${SPEC}}}`,
    ['d-thanos-ruler-db-0'],
  ],
  ['grafana.integreatly.org/v1beta1', 'Grafana', `persistentVolumeClaim: {spec: ${SPEC}}`, ['db-pvc']],
  [
    'kafka.strimzi.io/v1beta2',
    'Kafka',
    'kafka: {replicas: 1, storage: {type: jbod, volumes: [{id: 3, type: persistent-claim, size: 5Gi}]}}',
    ['data-3-db-kafka-0'],
  ],
  [
    'kafka.strimzi.io/v1',
    'KafkaNodePool',
    'replicas: 2\nstorage: {type: persistent-claim, size: 5Gi, class: fast}',
    ['?', '?'],
  ],
  [
    'elasticsearch.k8s.elastic.co/v1',
    'Elasticsearch',
    `nodeSets: [{name: a, count: 1, volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: ${SPEC}}]}]`,
    ['elasticsearch-data-db-es-a-0'],
  ],
  [
    'kubevirt.io/v1',
    'VirtualMachine',
    `dataVolumeTemplates: [{metadata: {name: root}, spec: {pvc: ${SPEC}}}]`,
    ['root'],
  ],
  ['cdi.kubevirt.io/v1beta1', 'DataVolume', 'storage: {resources: {requests: {storage: 5Gi}}}', ['db']],
  ['ceph.rook.io/v1', 'CephCluster', `mon: {volumeClaimTemplate: {spec: ${SPEC}}}`, ['?']],
  ['tekton.dev/v1', 'PipelineRun', `workspaces: [{name: w, volumeClaimTemplate: {spec: ${SPEC}}}]`, ['?']],
  ['argoproj.io/v1alpha1', 'Workflow', `volumeClaimTemplates: [{metadata: {name: w}, spec: ${SPEC}}]`, ['db-w']],
  [
    'argoproj.io/v1alpha1',
    'Rollout',
    `template: {spec: {volumes: [{name: w, ephemeral: {volumeClaimTemplate: {spec: ${SPEC}}}}]}}`,
    ['?'],
  ],
];

for (const [apiVersion, kind, spec, names] of RESOURCES) {
  test(`${kind} with ${spec.slice(0, 40).replaceAll('\n', '; ')}`, () => {
    const text = resource(apiVersion, kind, spec);
    assert.deepEqual(
      listed(text).map((item) => item.split(' ')[0]),
      names,
    );
    assert.deepEqual(diagnose(text), []);
    assert.deepEqual(
      diagnose(text.replace('5Gi', '5GB')).map(({ severity, under }) => `${severity} ${under}`),
      ['error 5GB'],
    );
  });
}

test("with node pools, Strimzi passes over a Kafka's own storage for brokers, but not for ZooKeeper", () => {
  const nodes = '{replicas: 1, storage: {type: persistent-claim, size: 5Gi}}';
  const kafka = resource('kafka.strimzi.io/v1beta2', 'Kafka', `kafka: ${nodes}\nzookeeper: ${nodes}`);
  const pooled = kafka.replace('name: db', 'name: db, annotations: {strimzi.io/node-pools: enabled}');
  assert.deepEqual(listed(pooled), ['data-db-zookeeper-0 5Gi ? ReadWriteOnce Kafka/db']);
});

test('a claim spec in an unknown kind is recognised by its shape', () => {
  const text = resource('example.com/v1', 'Queue', `nodes: [{disk: {spec: ${SPEC}}}]\nlimits: {storage: 1GB}`);
  assert.deepEqual(listed(text), ['? 5Gi fast ReadWriteOnce Queue/db']);
  assert.deepEqual(
    diagnose(text.replace('ReadWriteOnce', 'ReadWrite')).map(({ severity, under }) => `${severity} ${under}`),
    ['warning ReadWrite'],
  );
});

test('a policy about claims, and a resource in a dump, declare none', () => {
  assert.deepEqual(
    listed(resource('kyverno.io/v1', 'ClusterPolicy', `rules: [{generate: {data: {spec: ${SPEC}}}}]`)),
    [],
  );
  const cluster = resource('postgresql.cnpg.io/v1', 'Cluster', 'storage: {size: 5Gi}');
  assert.deepEqual(listed(cluster.replace('namespace: apps', 'uid: a-b')), []);
});

test('an Elasticsearch template of another name is fine once it is mounted', () => {
  const nodeSet = `nodeSets:\n- name: a\n  volumeClaimTemplates: [{metadata: {name: disk}, spec: ${SPEC}}]`;
  const codes = (spec) => summaries({ 'es.yaml': resource('elasticsearch.k8s.elastic.co/v1', 'Elasticsearch', spec) });
  assert.deepEqual(codes(nodeSet), ['es.yaml claim-template-not-mounted disk']);
  assert.deepEqual(codes(`${nodeSet}\n  podTemplate: {spec: {containers: [{volumeMounts: [{name: disk}]}]}}`), []);
});

test("a backup that names a StatefulSet is pointed at that one's claim", () => {
  const set = release('postgresql', 'fullnameOverride: pg', { repository: 'bitnami' });
  const backup = resource(VOLSYNC, 'ReplicationSource', 'sourcePVC: pg\nrestic: {copyMethod: Direct}');
  const options = { files: { 'db.yaml': set } };
  const after = fixed(backup, 'claim-names-statefulset', /./, options);
  assert.equal(after, backup.replace('sourcePVC: pg', 'sourcePVC: data-pg-0'));
  assert.deepEqual(diagnose(after, options), []);
});

const CASES = readJsonLines(new URL('../data/values-projects.jsonl', import.meta.url));

for (const { summary, files, expect } of CASES) {
  test(summary, () => {
    const found = findings(files).filter(({ severity }) => severity === 'error' || severity === 'warning');
    assert.equal(found.length, expect.flag ? 1 : 0, JSON.stringify(found.map(({ message }) => message)));
    for (const { file, range, message } of found) {
      assert.equal(file, expect.file);
      assert.ok(files[file].split('\n')[range.start.line].includes(expect.line_contains));
      for (const word of expect.mentions) assert.ok(message.includes(word), message);
    }
  });
}

test('naming a snapshot class, or marking a default, settles a snapshot that has none', () => {
  const { files } = CASES.find(({ expect }) => expect.line_contains === 'copyMethod: Snapshot');
  const options = { files: { 'classes.yaml': files['classes.yaml'] } };
  assert.match(
    fixed(files['destination.yaml'], 'no-default-snapshot-class', /./, options),
    /\n {4}volumeSnapshotClassName: disk-snaps\n/,
  );
  const mark = '  name: disk-snaps\n  annotations: {snapshot.storage.kubernetes.io/is-default-class: "true"}';
  assert.deepEqual(
    summaries({ ...files, 'classes.yaml': files['classes.yaml'].replace('  name: disk-snaps', mark) }),
    [],
  );
});

const userRowsIn = (text) => readUserRows(parseConfiguration(text).root.get('declarations'));
const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

test("the manual's rows work as it says", () => {
  const configuration = /```yaml\n(declarations:[^`]*)```/.exec(read('docs/declarations.md'))[1];
  const files = {
    '.kubestow.yaml': configuration,
    'app.yaml': release('wiki', 'disk: {amount: 2Gi, tier: fast}'),
    'queue.yaml': resource('queues.example.com/v1', 'Queue', 'nodes: 2\njournal: {bytes: 1Gi}'),
  };
  assert.deepEqual(userRowsIn(configuration).problems, []);
  assert.deepEqual(listed(files), [
    'db-journal-0 1Gi ? ReadWriteOnce Queue/db',
    'db-journal-1 1Gi ? ReadWriteOnce Queue/db',
    'shop-wiki-pages 2Gi fast ReadWriteOnce Deployment/shop-wiki',
  ]);
  assert.deepEqual(listed({ ...files, '.kubestow.yaml': '' }), []);
});

test('a mistake in a row is named, and only that row is left out', () => {
  const text = `declarations:
- {chart: a, claims: [{at: disk, sise: amount}]}
- {chart: b, claims: [{at: disk, name: {fullname}}]}
- {claims: []}
- {kind: C, claims: [{size: x}]}
- {kind: D}`;
  const { rows, problems } = userRowsIn(text);
  assert.deepEqual(rows, [{ kind: 'D' }]);
  assert.deepEqual(
    problems.map(({ start, end, message }) => `${text.slice(start, end)}: ${message}`),
    [
      'sise: "sise" is not a key of declarations[0].claims[0]. Did you mean size?',
      '{fullname}: declarations[1].claims[0].name must be text or a list. Put quotes around a pattern that starts with a brace.',
      'claims: declarations[2] must name one chart, kind or configMap.',
      'size: declarations[3].claims[0] needs the key at.',
    ],
  );
});

test('every row of the table has the documented form and a source, and is named in the manual', () => {
  const validate = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(read('schemas/declarations.schema.json')));
  const manual = read('docs/declarations.md') + read('docs/operators.md');
  for (const table of ['charts', 'drivers', 'operators']) {
    const rows = JSON.parse(read(`schemas/declarations-${table}.json`));
    assert.ok(validate(rows), JSON.stringify(validate.errors));
    for (const { source, chart, kind, configMap } of rows) {
      assert.match(source, /^[\w-]+\/[\w-]+ [0-9a-f]{7,}: /);
      for (const name of [chart ?? kind ?? configMap.name].flat())
        assert.ok(name === '*' || manual.includes(`\`${name}\``), name);
    }
  }
});
