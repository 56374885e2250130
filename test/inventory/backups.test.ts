import assert from 'node:assert/strict';
import { test } from 'node:test';
import { backupText } from '../../server/src/service';
import { fluxKustomization } from '../builds/support';
import { deployment, documents, pvc, sc, statefulSet } from '../support/storage';
import { claimsOf, resource } from './support';

const NONE = 'none in these files';
const namespace = 'shop';
const claim = (metadata = {}, spec = {}) => pvc('orders', { metadata: { namespace, ...metadata }, ...spec });
/** What backs up each claim that is not a backup tool's own, with each text in a file of its own. */
const backups = (...texts) =>
  claimsOf(Object.fromEntries(texts.map((text, index) => [`part-${index}/a.yaml`, text])))
    .filter(({ name }) => name && !name.startsWith('volsync-'))
    .map(backupText)
    .join(' | ');

const volSync = (spec, where = namespace) =>
  resource(
    'volsync.backube/v1alpha1',
    'ReplicationSource',
    { name: 'copy', namespace: where },
    { sourcePVC: 'orders', ...spec },
  );
const velero = (template, spec = {}) =>
  resource(
    'velero.io/v1',
    'Schedule',
    { name: 'daily', namespace: 'velero' },
    { schedule: '@daily', template, ...spec },
  );

test('VolSync backs up the claim that it names, in its own namespace, unless it is paused or only mirrors', () => {
  assert.equal(backups(claim()), NONE);
  assert.equal(backups(claim(), volSync({ restic: {} })), 'VolSync ReplicationSource copy');
  assert.match(backups(claim(), volSync({ trigger: { manual: 'once' } })), /if it is started by hand$/);
  for (const other of [
    volSync({}, 'wiki'),
    volSync({ sourcePVC: 'other' }),
    volSync({ paused: true }),
    volSync({ syncthing: {} }),
  ])
    assert.equal(backups(claim(), other), NONE, other);
});

test("a backup of one of a StatefulSet's claims is not one of the others", () => {
  const set = statefulSet('db', {}, { replicas: 2 }).replace('name: db', 'name: db\n  namespace: shop');
  assert.equal(backups(set, volSync({ sourcePVC: 'data-db-0' })), `VolSync ReplicationSource copy | ${NONE}`);
});

test('Velero chooses by namespace, kind and labels, and must copy the data', () => {
  const taking = [
    {},
    { includedNamespaces: ['*'] },
    { includedNamespaces: ['sh*'], includedResources: ['pvc', 'pv'] },
    { labelSelector: { matchLabels: { tier: 'gold' } } },
    { orLabelSelectors: [{ matchLabels: { a: 'b' } }, { matchLabels: { tier: 'gold' } }] },
    { snapshotVolumes: false, defaultVolumesToFsBackup: true },
  ];
  const leaving = [
    { includedNamespaces: ['wiki'] },
    { excludedNamespaces: ['shop'] },
    { includedResources: ['secrets'] },
    { excludedResources: ['persistentvolumeclaims'] },
    { excludedNamespaceScopedResources: ['*'] },
    { labelSelector: { matchLabels: { tier: 'tin' } } },
    { snapshotVolumes: false, defaultVolumesToFsBackup: false },
  ];
  const gold = claim({ labels: { tier: 'gold' } });
  for (const template of taking)
    assert.equal(backups(gold, velero(template)), 'Velero Schedule daily', velero(template));
  for (const template of leaving) assert.equal(backups(gold, velero(template)), NONE, velero(template));
  assert.equal(backups(gold, velero({}, { paused: true })), NONE);
  assert.equal(backups(claim({ labels: { 'velero.io/exclude-from-backup': 'true' } }), velero({})), NONE);
  assert.match(backups(gold, velero({ snapshotVolumes: false })), /if Velero copies the volume's files$/);
  assert.match(backups(gold, velero({ includedNamespaces: ['${WHICH}'] })), /if it includes the claim's namespace$/);
});

test('a pod that Velero selects brings its claim along', () => {
  const web = deployment('web', 'orders', { metadata: { namespace } }).replace(
    'template:',
    'template:\n    metadata: {labels: {app: web}}',
  );
  assert.equal(
    backups(claim(), web, velero({ labelSelector: { matchLabels: { app: 'web' } } })),
    'Velero Schedule daily',
  );
});

test("the schedules in the values of Velero's chart count", () => {
  const schedules = { nightly: { schedule: '@daily', template: {} }, old: { disabled: true, template: {} } };
  const spec = { chart: { spec: { chart: 'velero' } }, values: { schedules } };
  const release = resource('helm.toolkit.fluxcd.io/v2', 'HelmRelease', { name: 'velero' }, spec);
  assert.equal(backups(claim(), release), 'Velero Schedule nightly');
});

test('K8up takes the claims of its namespace that are not marked otherwise', () => {
  const k8up = (spec) => resource('k8up.io/v1', 'Schedule', { name: 'all', namespace }, spec);
  const nightly = k8up({ backup: { schedule: '@daily' } });
  const single = { accessModes: ['ReadWriteOncePod'] };
  assert.equal(backups(claim(), nightly), 'K8up Schedule all');
  assert.equal(backups(claim({ annotations: { 'k8up.io/backup': 'true' } }, single), nightly), 'K8up Schedule all');
  assert.equal(backups(claim({}, single), nightly), NONE);
  assert.equal(backups(claim({ annotations: { 'k8up.io/backup': 'false' } }), nightly), NONE);
  assert.equal(backups(claim(), k8up({ prune: { schedule: '@daily' } })), NONE);
  assert.equal(
    backups(claim(), k8up({ backup: { schedule: '@daily', labelSelectors: [{ matchLabels: { a: 'b' } }] } })),
    NONE,
  );
});

test("Longhorn's jobs find a volume by its group, its class or the labels of its claim", () => {
  const job = (spec) =>
    resource('longhorn.io/v1beta2', 'RecurringJob', { name: 'nightly' }, { task: 'backup', ...spec });
  const FOUND = 'Longhorn RecurringJob nightly';
  const onLonghorn = (labels?) => claim({ labels }, { storageClassName: 'longhorn' });
  const byDefault = job({ groups: ['default'] });
  const own = { 'recurring-job.longhorn.io/nightly': 'enabled' };
  const source = { 'recurring-job.longhorn.io/source': 'enabled' };
  assert.equal(backups(onLonghorn(), byDefault), FOUND);
  assert.equal(backups(onLonghorn(), job({ groups: ['default'], task: 'snapshot' })), NONE);
  assert.equal(backups(claim({}, { storageClassName: 'gp3' }), byDefault), NONE);
  assert.equal(backups(onLonghorn({ ...own, ...source }), job({})), FOUND);
  assert.equal(backups(onLonghorn(own), job({})), NONE);
  assert.equal(backups(onLonghorn({ ...source, 'recurring-job-group.longhorn.io/x': 'enabled' }), byDefault), NONE);
  const parameters = { recurringJobSelector: '[{"name": "gold", "isGroup": true}]' };
  const ofClass = [
    claim({}, { storageClassName: 'safe' }),
    sc('safe', { provisioner: 'driver.longhorn.io', parameters }),
  ];
  assert.equal(backups(...ofClass, job({ groups: ['gold'] })), FOUND);
  assert.equal(backups(...ofClass, byDefault), NONE);
});

test("a database operator's own backups cover the claims that it creates", () => {
  const metadata = { name: 'db', namespace };
  const cluster = resource('postgresql.cnpg.io/v1', 'Cluster', metadata, { instances: 1, storage: { size: '5Gi' } });
  const scheduled = (spec) =>
    resource('postgresql.cnpg.io/v1', 'ScheduledBackup', metadata, {
      schedule: '@daily',
      cluster: { name: 'db' },
      ...spec,
    });
  assert.equal(backups(cluster, scheduled({})), 'CloudNativePG ScheduledBackup db');
  assert.equal(backups(cluster, scheduled({ suspend: true })), NONE);
  const zalando = (enableLogicalBackup) =>
    resource('acid.zalan.do/v1', 'postgresql', metadata, {
      volume: { size: '5Gi', storageClass: 'fast' },
      enableLogicalBackup,
    });
  assert.deepEqual(claimsOf({ 'a.yaml': zalando(true) }).map(backupText), ['the schedule of postgresql db']);
  assert.deepEqual(claimsOf({ 'a.yaml': zalando(false) }).map(backupText), [NONE]);
});

test('a schedule counts only in the cluster that it is deployed to, and never from an archive', () => {
  const files = {
    'clusters/east/all.yaml': documents(
      ['apps', 'backup'].map((name) => fluxKustomization(name, { path: `./${name}` })),
    ),
    'clusters/west/all.yaml': fluxKustomization('apps', { path: './apps' }),
    'apps/claim.yaml': claim(),
    'backup/schedule.yaml': velero({}),
    'unused/schedule.yaml': velero({}).replace('daily\n', 'other\n'),
  };
  assert.deepEqual(claimsOf(files).map(backupText), ['Velero Schedule daily', NONE]);
  assert.deepEqual(claimsOf({ 'claim.yaml': claim(), '.archive/schedule.yaml': velero({}) }).map(backupText), [NONE]);
});
