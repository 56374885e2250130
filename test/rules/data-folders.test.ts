// Data that never reaches its volume.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { stringify } from 'yaml';
import rows from '../../schemas/images.json';
import { databaseImageFor } from '../../server/src/catalog/images';
import { diagnose } from '../support/fixtures';
import { documents, pvc, sc } from '../support/storage';

function pod(image, mountPath, rest = {}, otherMounts = []) {
  const volumeMounts = [
    { name: 'data', mountPath },
    ...otherMounts.map((path) => ({ name: 'other', mountPath: path })),
  ];
  const volumes = [
    { name: 'data', persistentVolumeClaim: { claimName: 'db' } },
    { name: 'other', emptyDir: {} },
  ];
  const spec = { containers: [{ name: 'db', image, volumeMounts, ...rest }], volumes };
  return stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name: 'db' }, spec });
}
const found = (...args) => diagnose(pod(...args)).map(({ severity, code }) => `${severity} ${code}`);
const LOST = ['warning data-outside-volume'];
const UNSURE = ['info data-outside-volume'];
const env = (name, value) => ({ env: [{ name, value }] });

/** An image, the mount that its own documentation gives, and whether a mount one folder above keeps the data too. */
const IMAGES = [
  ['postgres:18.1-alpine', '/var/lib/postgresql', false],
  ['docker.io/library/postgres:16', '/var/lib/postgresql/data', false],
  ['mysql:8.4', '/var/lib/mysql', false],
  ['public.ecr.aws/docker/library/mariadb:11.4', '/var/lib/mysql', false],
  ['mongo:7.0@sha256:0a1b', '/data/db', false],
  ['redis:7', '/data', true],
  ['docker.elastic.co/elasticsearch/elasticsearch:8.15.0', '/usr/share/elasticsearch/data', true],
  ['bitnami/postgresql:16', '/bitnami/postgresql', false],
  ['bitnamilegacy/mysql:8.0', '/bitnami/mysql', true],
  ['bitnami/mariadb', '/bitnami/mariadb', true],
  ['bitnami/mongodb:7.0', '/bitnami/mongodb', true],
  ['bitnami/redis:7.2', '/bitnami/redis/data', true],
  ['bitnami/elasticsearch:8', '/bitnami/elasticsearch/data', true],
  ['registry.redhat.io/rhel9/postgresql-16', '/var/lib/pgsql/data', true],
  ['quay.io/sclorg/mysql-80-c9s', '/var/lib/mysql/data', true],
  ['registry.redhat.io/rhel8/mariadb-103:1', '/var/lib/mysql/data', true],
  ['centos/mongodb-34-centos7', '/var/lib/mongodb/data', false],
  ['quay.io/fedora/redis-7', '/var/lib/redis/data', false],
];

describe("a database's claim", () => {
  test('each row has an image here', () =>
    assert.deepEqual(
      IMAGES.map(([image]) => databaseImageFor(image).source + databaseImageFor(image).mountAt),
      rows.map(({ source, mountAt }) => source + mountAt),
    ));

  for (const [image, path, isAboveSafe] of IMAGES) {
    test(image, () => {
      assert.deepEqual([found(image, path), found(image, `${path}/`)], [[], []]);
      assert.deepEqual(found(image, '/srv/db'), LOST);
      assert.deepEqual(found(image, path.slice(0, path.lastIndexOf('/')) || path), isAboveSafe ? [] : LOST);
      assert.ok(diagnose(pod(image, '/srv/db'))[0].message.endsWith(`mount the claim at ${path}.`));
    });
  }

  test('PostgreSQL moved its folder in 18', () => {
    assert.deepEqual(
      ['postgres:17', 'postgres:18', 'postgres:latest'].map((image) => found(image, '/var/lib/postgresql/data')),
      [[], LOST, UNSURE],
    );
    assert.deepEqual(
      found('postgres:18', '/var/lib/postgresql/data', env('PGDATA', '/var/lib/postgresql/data/pg')),
      [],
    );
  });

  test('a variable or an option moves the folder', () => {
    assert.deepEqual(found('postgres:16', '/pg', env('PGDATA', '/pg/data')), []);
    assert.deepEqual(found('postgres:16', '/var/lib/postgresql', env('PGDATA', '/var/lib/postgresql/pg')), []);
    assert.deepEqual(found('postgres:16', '/var/lib/postgresql/data', env('PGDATA', '/pg')), LOST);
    assert.deepEqual(found('mysql:8', '/db', { args: ['--datadir=/db/mysql'] }), []);
    assert.deepEqual(found('mongo:7', '/db', { command: ['mongod', '--dbpath', '/db'] }), []);
  });

  test('what may move the folder unseen makes it information', () => {
    assert.deepEqual(found('postgres:16', '/pg', { envFrom: [{ configMapRef: { name: 'pg' } }] }), UNSURE);
    assert.deepEqual(found('redis:7', '/db', { args: ['redis-server', '/conf/redis.conf'] }), UNSURE);
    assert.deepEqual(found('mysql:8', '/db', {}, ['/etc/mysql/conf.d']), UNSURE);
  });

  test('nothing is said of a client, a script, another image, a backup folder or data that is scratch on purpose', () => {
    const fromSecret = { env: [{ name: 'PGDATA', valueFrom: { secretKeyRef: { name: 'pg', key: 'dir' } } }] };
    assert.deepEqual(
      [
        found('postgres:16', '/out', { args: ['pg_dump'] }),
        found('postgres:16', '/pg', { command: ['sh', '-c', 'start'] }),
        found('postgres:16', '/pg', fromSecret),
        found('postgres:${VERSION}', '/pg'),
        found('example.com/team/postgres:16', '/pg'),
        found('postgres:16', '/backups'),
        found('postgres:16', '/a', { volumeMounts: [{ name: 'data', mountPath: '/seed', readOnly: true }] }),
        found('redis:7', '/state', { args: ['--sentinel'] }),
        found('redis:7', '/shared', { args: ['--save', '', '--appendonly', 'no'] }),
        found('mongo:7', '/data/configdb', { args: ['--configsvr'] }),
        found('postgres:16', '/pg', {}, ['/var/lib/postgresql/data']),
      ].flat(),
      [],
    );
  });
});

test('a Redis that keeps only its log of writes still needs its folder', () =>
  assert.deepEqual(found('redis:7', '/db', { args: ['--save', '', '--appendonly', 'yes'] }), LOST));

test('a claim whose path does not suggest data gets only a hint', () =>
  assert.deepEqual(found('redis:7', '/mnt/reports'), ['hint data-outside-volume']));

test('only a CSI driver clones a claim', () => {
  const cloning = (provisioner) => {
    const clone = pvc('copy', { storageClassName: 'fast', dataSource: { kind: 'PersistentVolumeClaim', name: 'db' } });
    const text = documents(sc('fast', { provisioner }), pvc('db', { storageClassName: 'fast' }), clone);
    return diagnose(text).flatMap(({ severity, code }) => (severity === 'warning' ? code : []));
  };
  assert.deepEqual([cloning('rancher.io/local-path'), cloning('disk.csi.example.com')], [['clone-mismatch'], []]);
});

describe('a subPathExpr', () => {
  const mounting = (subPathExpr, rest = {}) =>
    found('app', '/a', { volumeMounts: [{ name: 'data', mountPath: '/a', subPathExpr }], ...rest });

  test("needs its variables in the container's env", () => {
    assert.deepEqual(mounting('$(POD)/$(NODE)', env('POD', 'a')), ['warning undefined-subpath-variable']);
    assert.deepEqual(mounting('$(POD)', env('POD', 'a')), []);
  });

  test('may get them from envFrom or a Service, or escape them', () => {
    assert.deepEqual(mounting('$(POD)', { envFrom: [{ configMapRef: { name: 'a' } }] }), []);
    assert.deepEqual(mounting('$(DB_SERVICE_HOST)/$$(POD)'), []);
  });
});

test("fsGroup is a field of the pod's securityContext only", () => {
  assert.deepEqual(found('app', '/a', { securityContext: { fsGroup: 1 } }), ['error unknown-field']);
  assert.deepEqual(found('app', '/a', { securityContext: { runAsGroup: 1 } }), []);
});
