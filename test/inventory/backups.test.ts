import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stringify } from 'yaml';
import { backupText } from '../../server/src/service';
import { fluxKustomization } from '../builds/support';
import { documents, pvc, sc, statefulSet } from '../support/storage';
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

/** A Deployment that mounts the claim as the volume `data`. */
const web = (metadata = {}) =>
  resource(
    'apps/v1',
    'Deployment',
    { name: 'web', namespace },
    {
      template: { metadata, spec: { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'orders' } }] } },
    },
  );
const release = (chart, values) =>
  resource('helm.toolkit.fluxcd.io/v2', 'HelmRelease', { name: chart }, { chart: { spec: { chart } }, values });
const DAILY = 'Velero Schedule daily';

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
  ];
  const leaving = [
    { includedNamespaces: ['wiki'] },
    { excludedNamespaces: ['shop'] },
    { includedResources: ['secrets'] },
    { excludedResources: ['persistentvolumeclaims'] },
    { excludedNamespaceScopedResources: ['*'] },
    { labelSelector: { matchLabels: { tier: 'tin' } } },
    { snapshotVolumes: false, includedResources: ['pvc', 'pv'] },
  ];
  const gold = claim({ labels: { tier: 'gold' } });
  for (const template of taking)
    assert.equal(backups(gold, velero(template)), 'Velero Schedule daily', velero(template));
  for (const template of leaving) assert.equal(backups(gold, velero(template)), NONE, velero(template));
  assert.equal(backups(gold, velero({}, { paused: true })), NONE);
  assert.equal(backups(claim({ labels: { 'velero.io/exclude-from-backup': 'true' } }), velero({})), NONE);
  assert.match(backups(gold, velero({ includedNamespaces: ['${WHICH}'] })), /if it includes the claim's namespace$/);
});

test('a pod that Velero selects brings its claim along, if pods are backed up', () => {
  const files = [claim(), web({ labels: { app: 'web' } })];
  const labelSelector = { matchLabels: { app: 'web' } };
  assert.equal(backups(...files, velero({ labelSelector })), DAILY);
  assert.equal(backups(...files, velero({ labelSelector, excludedResources: ['pods'] })), NONE);
});

test('Velero copies the files only of a pod that it backs up, and that asks for it', () => {
  const byFiles = (rest = {}) => velero({ snapshotVolumes: false, defaultVolumesToFsBackup: true, ...rest });
  const optIn = byFiles({ defaultVolumesToFsBackup: false });
  const listing = (key) => web({ annotations: { [`backup.velero.io/${key}`]: 'logs,data' } });
  const gold = { tier: 'gold' };
  assert.equal(backups(claim(), web(), byFiles()), DAILY);
  assert.equal(backups(claim(), listing('backup-volumes'), optIn), DAILY);
  for (const files of [
    [claim(), web(), optIn],
    [claim(), listing('backup-volumes-excludes'), byFiles()],
    [claim(), web({ labels: { 'velero.io/exclude-from-backup': 'true' } }), byFiles()],
    [claim({ labels: gold }), web(), byFiles({ labelSelector: { matchLabels: gold } })],
    [claim({}, { volumeMode: 'Block' }), web(), byFiles({ snapshotVolumes: true })],
  ])
    assert.equal(backups(...files), NONE, files.join('---\n'));
  assert.match(backups(claim(), byFiles()), /if a pod mounts the claim/);
  const leftToServer = [claim(), web(), velero({ snapshotVolumes: false })];
  assert.match(backups(...leftToServer), /if Velero copies the volume's files$/);
  assert.equal(
    backups(...leftToServer, release('velero', { configuration: { defaultVolumesToFsBackup: true } })),
    DAILY,
  );
});

test('Velero takes no snapshot of a volume that has none, or where it is not set up for them', () => {
  const bySnapshot = (rest = {}) => velero({ defaultVolumesToFsBackup: false, ...rest });
  const onClass = (provisioner) => [claim({}, { storageClassName: 'disk' }), web(), sc('disk', { provisioner })];
  const onVolume = (source) => [
    claim({}, { storageClassName: '', volumeName: 'disk' }),
    web(),
    resource(
      'v1',
      'PersistentVolume',
      { name: 'disk' },
      { capacity: { storage: '1Ti' }, accessModes: ['ReadWriteOnce'], ...source },
    ),
  ];
  const share = onVolume({ nfs: { server: 'nas', path: '/orders' } });
  assert.equal(backups(...onClass('ebs.csi.aws.com'), bySnapshot()), DAILY);
  assert.equal(backups(...onClass('efs.csi.aws.com'), bySnapshot()), NONE);
  assert.equal(backups(...share, bySnapshot()), NONE);
  assert.equal(backups(...share, velero({ defaultVolumesToFsBackup: true })), DAILY);
  assert.equal(
    backups(...onVolume({ hostPath: { path: '/orders' } }), velero({ defaultVolumesToFsBackup: true })),
    NONE,
  );
  for (const files of [
    [...onClass('rancher.io/local-path'), bySnapshot()],
    [claim({}, { storageClassName: 'nfs-client' }), web(), bySnapshot()],
    [claim(), web(), bySnapshot({ includeClusterResources: false })],
    [claim(), web(), bySnapshot(), release('velero', { snapshotsEnabled: false })],
  ])
    assert.equal(backups(...files), `${DAILY}, if Velero can take a snapshot of the volume`, files.join('---\n'));
});

test('a label on a Namespace keeps Velero out of it, whether it is built or plain', () => {
  const marked = (name) => resource('v1', 'Namespace', { name, labels: { 'velero.io/exclude-from-backup': 'true' } });
  assert.equal(backups(claim(), marked('wiki'), velero({})), DAILY);
  assert.equal(backups(claim(), marked(namespace), velero({})), NONE);
  const built = {
    'kustomization.yaml': 'resources: [all.yaml]',
    'all.yaml': documents([claim(), marked(namespace), velero({})]),
  };
  assert.deepEqual(claimsOf(built).map(backupText), [NONE]);
});

test("the schedules in the values of Velero's chart count", () => {
  const schedules = { nightly: { schedule: '@daily', template: {} }, old: { disabled: true, template: {} } };
  const values = stringify({ schedules });
  const source = { repoURL: 'https://127.0.0.1/charts', chart: 'velero', targetRevision: '8.0.0', helm: { values } };
  const installers = [
    { 'velero/release.yaml': release('velero', { schedules }) },
    { 'velero/app.yaml': resource('argoproj.io/v1alpha1', 'Application', { name: 'backup' }, { source }) },
    {
      'velero/kustomization.yaml': 'helmCharts: [{name: velero, valuesFile: values.yaml}]',
      'velero/values.yaml': values,
    },
  ];
  for (const installer of installers)
    assert.deepEqual(claimsOf({ 'claim.yaml': claim(), ...installer }).map(backupText), ['Velero Schedule nightly']);
});

test('Kopiur takes the claims that a policy names or selects, and needs a schedule to run', () => {
  const kopiur = (kind, spec) =>
    resource('kopiur.home-operations.com/v1alpha1', kind, { name: 'copy', namespace, labels: { tier: 'gold' } }, spec);
  const naming = { sources: [{ pvc: { name: 'orders' } }] };
  const selecting = (pvcSelector) => kopiur('SnapshotPolicy', { sources: [{ pvcSelector }] });
  const schedule = kopiur('SnapshotSchedule', { policyRef: { name: 'copy' } });
  const labelSelector = { matchLabels: { tier: 'gold' } };
  const gold = claim({ labels: { tier: 'gold' } });
  const FOUND = 'Kopiur SnapshotPolicy copy';
  assert.equal(backups(claim(), kopiur('SnapshotPolicy', naming), schedule), FOUND);
  assert.equal(backups(claim(), kopiur('SnapshotPolicy', naming)), `${FOUND}, if it is started by hand`);
  assert.equal(backups(claim(), kopiur('SnapshotPolicy', { ...naming, suspend: true }), schedule), NONE);
  assert.equal(
    backups(gold, selecting({ labelSelector }), kopiur('SnapshotSchedule', { policySelector: labelSelector })),
    FOUND,
  );
  assert.equal(backups(claim(), selecting({ labelSelector }), schedule), NONE);
  assert.equal(
    backups(gold, selecting({ labelSelector, namespaceSelector: { matchNames: ['wiki'] } }), schedule),
    NONE,
  );
});

test('K8up takes the claims of its namespace that are not marked otherwise', () => {
  const k8up = (spec) => resource('k8up.io/v1', 'Schedule', { name: 'all', namespace }, spec);
  const nightly = k8up({ backup: { schedule: '@daily' } });
  const single = { accessModes: ['ReadWriteOncePod'] };
  assert.equal(backups(claim(), nightly), 'K8up Schedule all');
  assert.equal(backups(claim({ annotations: { 'k8up.io/backup': 'true' } }, single), nightly), 'K8up Schedule all');
  assert.equal(backups(claim({}, single), nightly), NONE);
  assert.equal(backups(claim({ annotations: { 'k8up.io/backup': 'false' } }), nightly), NONE);
  assert.equal(backups(claim(), nightly, release('k8up', { k8up: { skipWithoutAnnotation: true } })), NONE);
  assert.match(backups(claim({ annotations: { 'k8up.io/backup': '${BACKUP}' } }), nightly), /, unless a label or an/);
  const inheritedMetadata = { annotations: { 'k8up.io/backup': 'false' } };
  const cluster = resource(
    'postgresql.cnpg.io/v1',
    'Cluster',
    { name: 'db', namespace },
    { storage: { size: '1Gi' }, inheritedMetadata },
  );
  assert.match(backups(cluster, nightly), /, unless a label or an/);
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
  const onLonghorn = (labels?) => documents([claim({ labels }, { storageClassName: 'longhorn' }), web()]);
  const byDefault = job({ groups: ['default'] });
  const own = { 'recurring-job.longhorn.io/nightly': 'enabled' };
  const source = { 'recurring-job.longhorn.io/source': 'enabled' };
  assert.equal(backups(onLonghorn(), byDefault), FOUND);
  assert.equal(backups(onLonghorn(), job({ groups: ['default'], task: 'snapshot' })), NONE);
  assert.equal(backups(claim({}, { storageClassName: 'gp3' }), byDefault), NONE);
  assert.equal(backups(onLonghorn({ ...own, ...source }), job({})), FOUND);
  assert.equal(backups(onLonghorn(own), job({})), NONE);
  assert.equal(backups(onLonghorn({ ...source, 'recurring-job-group.longhorn.io/x': 'enabled' }), byDefault), NONE);
  assert.equal(
    backups(onLonghorn({ ...source, 'recurring-job-group.longhorn.io/default': 'disabled' }), byDefault),
    NONE,
  );
  assert.equal(backups(claim({}, { storageClassName: 'longhorn' }), byDefault), `${FOUND}, if a pod mounts the claim`);
  const parameters = { recurringJobSelector: '[{"name": "gold", "isGroup": true}]' };
  const ofClass = [
    claim({}, { storageClassName: 'safe' }),
    web(),
    sc('safe', { provisioner: 'driver.longhorn.io', parameters }),
  ];
  assert.equal(backups(...ofClass, job({ groups: ['gold'] })), FOUND);
  assert.equal(backups(...ofClass, byDefault), NONE);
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

test('without a deployer, a schedule in an overlay is sure only for the overlays of the same name', () => {
  const overlays = (app, names) => names.map((name) => [`${app}/${name}/kustomization.yaml`, 'resources: [../base]\n']);
  const files = Object.fromEntries(
    [
      ...['shop', 'backup'].map((app) => [`${app}/base/kustomization.yaml`, 'resources: [all.yaml]\n']),
      ['shop/base/all.yaml', claim()],
      ['backup/base/all.yaml', velero({})],
      ...overlays('shop', ['east', 'west']),
      ...overlays('backup', ['east', 'north']),
    ].map(([path, text]) => [path.replace('/', '/production/'), text]),
  );
  assert.deepEqual(claimsOf(files).map(backupText), [DAILY, `${DAILY}, if it goes to the same cluster`]);
});
