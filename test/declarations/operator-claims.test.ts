// How many claims each operator makes, and under what names. Each expectation was read from the operator's source.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { findings } from '../builds/support';
import { itemsOf, resource } from './support';

const SPEC = '{accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}';
const VOLUME = `volumeSpec: {persistentVolumeClaim: ${SPEC}}`;
const POSTGRES = `instances: [{name: a, replicas: 2, dataVolumeClaimSpec: ${SPEC}}]
backups: {pgbackrest: {repos: [{name: repo1, volume: {volumeClaimSpec: ${SPEC}}}]}}`;
const MONGODB = 'mongodbcommunity.mongodb.com/v1 MongoDBCommunity';
const RABBITMQ = 'rabbitmq.com/v1beta1 RabbitmqCluster';
const ELASTICSEARCH = 'elasticsearch.k8s.elastic.co/v1 Elasticsearch';
const LOKI = 'loki.grafana.com/v1 LokiStack';

const CASES = [
  ['acid.zalan.do/v1 postgresql', 'numberOfInstances: 2\nvolume: {size: 5Gi}', 'pgdata-db-0 5Gi, pgdata-db-1 5Gi'],
  ['postgres-operator.crunchydata.com/v1 PostgresCluster', POSTGRES, '? 5Gi, ? 5Gi, db-repo1 5Gi'],
  ['pgv2.percona.com/v2 PerconaPGCluster', POSTGRES, '? 5Gi, ? 5Gi, db-repo1 5Gi'],
  [
    'pxc.percona.com/v1 PerconaXtraDBCluster',
    `pxc: {size: 2, ${VOLUME}}\nproxysql: {enabled: false, ${VOLUME}}`,
    'datadir-db-pxc-0 5Gi, datadir-db-pxc-1 5Gi',
  ],
  [
    'psmdb.percona.com/v1 PerconaServerMongoDB',
    `replsets: [{name: rs0, size: 1, ${VOLUME}}]\nsharding: {enabled: true, configsvrReplSet: {size: 1, ${VOLUME}}}`,
    'mongod-data-db-cfg-0 5Gi, mongod-data-db-rs0-0 5Gi',
  ],
  [MONGODB, 'members: 1', 'data-volume-db-0 10G, logs-volume-db-0 2G'],
  [
    MONGODB,
    `members: 1\nstatefulSet: {spec: {volumeClaimTemplates: [{metadata: {name: data-volume}, spec: ${SPEC}}]}}`,
    'data-volume-db-0 5Gi, logs-volume-db-0 2G',
  ],
  ['k8s.mariadb.com/v1alpha1 MariaDB', 'replicas: 2\nstorage: {size: 5Gi}', 'storage-db-0 5Gi, storage-db-1 5Gi'],
  ['k8s.mariadb.com/v1alpha1 MariaDB', 'storage: {ephemeral: true}', ''],
  [RABBITMQ, 'replicas: 1', 'persistence-db-server-0 10Gi'],
  [RABBITMQ, 'persistence: {storage: "0"}', ''],
  [
    'minio.min.io/v2 Tenant',
    `pools: [{name: a, servers: 2, volumesPerServer: 2, volumeClaimTemplate: {metadata: {name: data}, spec: ${SPEC}}}]`,
    'data0-db-a-0 5Gi, data0-db-a-1 5Gi, data1-db-a-0 5Gi, data1-db-a-1 5Gi',
  ],
  [ELASTICSEARCH, 'nodeSets: [{name: a, count: 1}]', 'elasticsearch-data-db-es-a-0 1Gi'],
  [
    ELASTICSEARCH,
    'nodeSets: [{name: a, podTemplate: {spec: {volumes: [{name: elasticsearch-data, emptyDir: {}}]}}}]',
    '',
  ],
  [
    LOKI,
    'size: 1x.demo\nstorageClassName: fast',
    'storage-db-compactor-0 10Gi, storage-db-index-gateway-0 10Gi, storage-db-ingester-0 10Gi, wal-db-ingester-0 10Gi',
  ],
  [
    LOKI,
    'size: 1x.medium\nstorageClassName: fast\ntemplate: {ingester: {replicas: 1}}',
    'storage-db-compactor-0 10Gi, storage-db-index-gateway-0 50Gi, storage-db-index-gateway-1 50Gi, storage-db-ingester-0 10Gi, wal-db-ingester-0 150Gi',
  ],
  ['tempo.grafana.com/v1alpha1 TempoStack', 'storageSize: 5Gi', 'data-tempo-db-ingester-0 5Gi'],
];

const filesOf = (type, spec) => ({ 'app.yaml': resource(...type.split(' '), spec) });
const problemsIn = (files) => findings(files).filter(({ severity }) => severity === 'error' || severity === 'warning');

for (const [type, spec, expected] of CASES) {
  test(`${type} with ${spec.slice(0, 40).replaceAll('\n', ' ')}`, () => {
    const files = filesOf(type, spec);
    const claims = itemsOf(files).map(({ name, size }) => `${name ?? '?'} ${size}`);
    assert.equal(claims.sort().join(', '), expected);
    assert.deepEqual(problemsIn(files), []);
  });
}

test("MongoDB's claim templates have no effect inside the pod template", () => {
  const spec = `statefulSet: {spec: {template: {spec: {volumeClaimTemplates: [{spec: ${SPEC}}]}}}}`;
  const [{ message }] = problemsIn(filesOf(MONGODB, spec));
  assert.match(message, /It reads spec\.statefulSet\.spec\.volumeClaimTemplates/);
});

test("an override replaces RabbitMQ's claim template, so it needs a spec of its own", () => {
  const spec =
    'persistence: {storage: 5Gi}\noverride: {statefulSet: {spec: {volumeClaimTemplates: [{metadata: {name: persistence}}]}}}';
  assert.match(
    problemsIn(filesOf(RABBITMQ, spec))
      .map(({ message }) => message)
      .join(),
    /persistence/,
  );
});
