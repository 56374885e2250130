import assert from 'node:assert/strict';
import { test } from 'node:test';
import { backupText } from '../../server/src/service';
import { documents } from '../support/storage';
import { claimsOf, resource } from './support';

const NONE = 'none in these files';
const namespace = 'shop';
const database = (type, spec) => resource(...type.split(' '), { name: 'db', namespace }, spec);
const ofDatabase = (...texts) => claimsOf({ 'a.yaml': documents(texts) }).map(backupText);
const claimSpec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '5Gi' } } };

test("CloudNativePG's schedule counts if the Cluster is set up for its method", () => {
  const answer = (setUp, schedule) =>
    ofDatabase(
      database('postgresql.cnpg.io/v1 Cluster', { instances: 1, storage: { size: '5Gi' }, ...setUp }),
      database('postgresql.cnpg.io/v1 ScheduledBackup', { schedule: '@daily', cluster: { name: 'db' }, ...schedule }),
    );
  const FOUND = ['CloudNativePG ScheduledBackup db'];
  const barman = { backup: { barmanObjectStore: { destinationPath: 's3://db' } } };
  const plugins = [{ name: 'barman-cloud.cloudnative-pg.io' }];
  assert.deepEqual(answer(barman, {}), FOUND);
  assert.deepEqual(answer({ plugins }, { method: 'plugin' }), FOUND);
  assert.deepEqual(answer({ backup: { volumeSnapshot: {} } }, { method: 'volumeSnapshot' }), FOUND);
  assert.deepEqual(answer(barman, { suspend: true }), [NONE]);
  assert.deepEqual(answer(barman, { method: 'volumeSnapshot' }), [NONE]);
  assert.deepEqual(answer({ plugins }, {}), [NONE]);
});

test("MariaDB's Backup counts if it has a schedule, and may name a database in another namespace", () => {
  const mariaDb = database('k8s.mariadb.com/v1alpha1 MariaDB', { storage: { size: '5Gi' } });
  const answer = (spec) =>
    ofDatabase(mariaDb, database('k8s.mariadb.com/v1alpha1 Backup', { mariaDbRef: { name: 'db' }, ...spec }))[0];
  const schedule = { cron: '@daily' };
  assert.equal(answer({ schedule }), 'MariaDB Backup db');
  assert.equal(answer({}), NONE);
  assert.equal(answer({ schedule, mariaDbRef: { name: 'db', namespace: 'wiki' } }), NONE);
  assert.match(answer({ schedule, databases: ['orders'] }), /only of the databases that it lists$/);
});

test("a schedule in a database's own resource counts if it is switched on", () => {
  const schedule = '@daily';
  const mongo = (enabled, task) =>
    database('psmdb.percona.com/v1 PerconaServerMongoDB', {
      replsets: [{ name: 'rs0', size: 1, volumeSpec: { persistentVolumeClaim: claimSpec } }],
      backup: { enabled, tasks: [{ schedule, enabled: task }] },
    });
  const mysql = (enabled) =>
    database('mysql.oracle.com/v2 InnoDBCluster', {
      datadirVolumeClaimTemplate: claimSpec,
      backupSchedules: [{ schedule, enabled }],
    });
  const zalando = (enableLogicalBackup) =>
    database('acid.zalan.do/v1 postgresql', { volume: { size: '5Gi' }, enableLogicalBackup });
  const stackGres = (cronSchedule) =>
    database('stackgres.io/v1 SGCluster', {
      pods: { persistentVolume: { size: '5Gi', storageClass: 'fast' } },
      configurations: { backups: [{ cronSchedule }] },
    });
  for (const on of [mongo(true, true), mysql(true), zalando(true), stackGres(schedule)])
    assert.match(ofDatabase(on).join(), /^the schedule of \w+ db$/, on);
  for (const off of [
    mongo(true, undefined),
    mongo(undefined, true),
    mysql(undefined),
    zalando(false),
    stackGres(undefined),
  ])
    assert.deepEqual(ofDatabase(off), [NONE], off);
});

test("pgBackRest's repository is not backed up itself, and is no sure backup if it is a claim of the database", () => {
  const answer = (repository, rest = {}) =>
    ofDatabase(
      database('postgres-operator.crunchydata.com/v1beta1 PostgresCluster', {
        instances: [{ name: 'a', dataVolumeClaimSpec: claimSpec }],
        backups: { pgbackrest: { repos: [{ name: 'repo1', schedules: { full: '@daily' }, ...repository }] } },
        ...rest,
      }),
    );
  const FOUND = 'the schedule of PostgresCluster db';
  const s3 = { bucket: 'db' };
  assert.deepEqual(answer({ s3 }), [FOUND]);
  assert.deepEqual(answer({ s3 }, { standby: { enabled: true } }), [NONE]);
  assert.deepEqual(answer({ volume: { volumeClaimSpec: claimSpec } }), [
    `${FOUND}, but only to one of the database's own claims`,
    NONE,
  ]);
});
