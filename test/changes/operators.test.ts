// What an edit does to an operator's claims. Each expectation was read from the operator's source.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { routeLines } from '../../server/src/rules/routes/route';
import { resource } from '../declarations/support';
import { plan, storageClass, yaml } from './support';

const CLASSES = yaml(storageClass('fast', { allowVolumeExpansion: true }), storageClass('slow'));
const SPEC = '{accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: 5Gi}}}';

const RESOURCES = {
  cnpg: resource(
    'postgresql.cnpg.io/v1',
    'Cluster',
    'instances: 3\nstorage: {size: 5Gi, storageClass: fast}\nwalStorage: {size: 2Gi}',
  ),
  zalando: resource('acid.zalan.do/v1', 'postgresql', 'numberOfInstances: 3\nvolume: {size: 5Gi, storageClass: fast}'),
  crunchy: resource(
    'postgres-operator.crunchydata.com/v1',
    'PostgresCluster',
    `instances: [{name: a, replicas: 3, dataVolumeClaimSpec: ${SPEC}}]`,
  ),
  percona: resource(
    'pxc.percona.com/v1',
    'PerconaXtraDBCluster',
    `pxc: {size: 3, volumeSpec: {persistentVolumeClaim: ${SPEC}}}`,
  ),
  mongodb: resource(
    'mongodbcommunity.mongodb.com/v1',
    'MongoDBCommunity',
    `members: 3\nstatefulSet: {spec: {volumeClaimTemplates: [{metadata: {name: data-volume}, spec: ${SPEC}}]}}`,
  ),
  mariadb: resource('k8s.mariadb.com/v1alpha1', 'MariaDB', 'replicas: 3\nstorage: {size: 5Gi, storageClassName: fast}'),
  rabbitmq: resource(
    'rabbitmq.com/v1beta1',
    'RabbitmqCluster',
    'replicas: 3\npersistence: {storage: 5Gi, storageClassName: fast}',
  ),
  strimzi: resource(
    'kafka.strimzi.io/v1',
    'KafkaNodePool',
    'replicas: 3\nstorage: {type: persistent-claim, size: 5Gi, class: fast}',
  ),
  eck: resource(
    'elasticsearch.k8s.elastic.co/v1',
    'Elasticsearch',
    `nodeSets: [{name: a, count: 3, volumeClaimTemplates: [{metadata: {name: elasticsearch-data}, spec: ${SPEC}}]}]`,
  ),
  minio: resource(
    'minio.min.io/v2',
    'Tenant',
    `pools: [{name: a, servers: 3, volumesPerServer: 2, volumeClaimTemplate: {metadata: {name: data}, spec: ${SPEC}}}]`,
  ),
  prometheus: resource(
    'monitoring.coreos.com/v1',
    'Prometheus',
    `replicas: 3\nstorage: {volumeClaimTemplate: {spec: ${SPEC}}}`,
  ),
  tempo: resource(
    'tempo.grafana.com/v1alpha1',
    'TempoStack',
    'storageSize: 5Gi\nstorageClassName: fast\ntemplate: {ingester: {replicas: 3}}',
  ),
};

function troubleOf(before, after, more = {}) {
  const files = (text) => ({ 'classes.yaml': CLASSES, ...more, ...(text && { 'app.yaml': text }) });
  return plan(files(before), files(after)).entries.filter(({ verdict }) => verdict !== 'ok');
}

/** `lost`, `refused`, `warning` or `ok`. */
function resultOf(before, after, more) {
  const entries = troubleOf(before, after, more);
  const stopped = entries.filter(({ verdict }) => verdict === 'stop');
  if (stopped.length === 0) return entries.length > 0 ? 'warning' : 'ok';
  return stopped.some(({ action }) => action !== 'refused') ? 'lost' : 'refused';
}

function routeText(before, after, more) {
  const route = troubleOf(before, after, more).find((entry) => entry.route)?.route;
  return route ? routeLines(route).join('\n') : '';
}

const EDITS = [
  () => '',
  (text) => text.replace(/: 3\b/, ': 2'),
  (text) => text.replace('5Gi', '9Gi'),
  (text) => text.replace('5Gi', '1Gi'),
  (text) => text.replace('fast', 'slow'),
];

/** For removal, fewer instances, growth, shrinking and another class. */
const EXPECTED = {
  cnpg: 'lost ok ok refused warning',
  zalando: 'lost ok ok warning warning',
  crunchy: 'lost ok ok refused refused',
  percona: 'ok ok warning refused refused',
  mongodb: 'ok ok refused refused refused',
  mariadb: 'ok ok ok refused refused',
  rabbitmq: 'lost refused ok refused warning',
  strimzi: 'ok ok ok warning warning',
  eck: 'lost ok ok refused refused',
  minio: 'ok refused ok warning warning',
  prometheus: 'ok ok warning warning warning',
  tempo: 'ok ok warning warning warning',
};

for (const [name, text] of Object.entries(RESOURCES)) {
  test(`${name}: each kind of edit has the operator's effect, and no route deletes or copies a claim`, () => {
    assert.equal(EDITS.map((edit) => resultOf(text, edit(text))).join(' '), EXPECTED[name]);
    for (const edit of EDITS) assert.doesNotMatch(routeText(text, edit(text)), /delete pvc|copy-of/);
  });
}

const withSetting = (text, setting) => `${text}  ${setting}\n`;

test("the resource's own settings decide what its removal does", () => {
  const { percona, strimzi, eck, prometheus } = RESOURCES;
  assert.equal(
    resultOf(percona.replace('name: db', 'name: db, finalizers: [a.io/b, percona.com/delete-pxc-pvc]'), ''),
    'lost',
  );
  assert.equal(resultOf(strimzi.replace('class: fast', 'class: fast, deleteClaim: true'), ''), 'lost');
  assert.equal(resultOf(withSetting(eck, 'volumeClaimDeletePolicy: DeleteOnScaledownOnly'), ''), 'ok');
  const deleting = withSetting(prometheus, 'persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}');
  assert.equal(resultOf(deleting, ''), 'lost');
  assert.equal(resultOf(deleting, deleting.replace('5Gi', '9Gi')), 'lost');
});

test('an entry that goes is refused, migrated or stranded', () => {
  const { cnpg, eck, minio } = RESOURCES;
  assert.equal(resultOf(cnpg, cnpg.replace(/ *walStorage.*\n/, '')), 'refused');
  assert.equal(resultOf(eck, eck.replace('name: a', 'name: b')), 'ok');
  assert.equal(resultOf(minio, minio.replace(/\[\{name: a.*/, '[]')), 'warning');
});

test("a route finds an operator's claims by its labels, whatever their numbers are by now", () => {
  assert.match(routeText(RESOURCES.cnpg, ''), /for CLAIM in \$\(kubectl get pvc -n apps -l cnpg\.io\/cluster=db /);
});

test("the manual's row works as it says", () => {
  const [, row] = /```yaml\n(.*?)```/s.exec(readFileSync(new URL('../../docs/operators.md', import.meta.url), 'utf8'));
  const depot = (disk) => resource('files.example.com/v1', 'Depot', `disk: {${disk}}`);
  const configuration = { '.kubestow.yaml': row };
  assert.equal(resultOf(depot('size: 5Gi, keep: true'), '', configuration), 'ok');
  assert.match(routeText(depot('size: 5Gi'), '', configuration), /-l depot=db .*Export the files of db\./s);
});

test("OpenShift's monitoring declares its claims inside a ConfigMap", () => {
  const settings = (text) =>
    yaml({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: 'cluster-monitoring-config', namespace: 'openshift-monitoring' },
      data: { 'config.yaml': text },
    });
  const stored = settings(`prometheusK8s:\n  volumeClaimTemplate:\n    spec: ${SPEC}\n`);
  const built = { 'kustomization.yaml': 'resources: [app.yaml]\n' };
  for (const more of [{}, built]) {
    assert.deepEqual(
      troubleOf(stored, settings('prometheusK8s: {}\n'), more).map(({ name, action }) => `${name} ${action}`),
      ['prometheus-k8s-db-prometheus-k8s-0 left-behind', 'prometheus-k8s-db-prometheus-k8s-1 left-behind'],
    );
    assert.match(
      routeText(stored, stored.replace('5Gi', '9Gi'), more),
      /patch pvc prometheus-k8s-db-prometheus-k8s-"\$N"/,
    );
  }
});
