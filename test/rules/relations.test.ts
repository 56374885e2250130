// Each case gives the codes of all findings in a file.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { diagnose, fixed } from '../support/fixtures';
import {
  csiDriver,
  deployment,
  documents,
  DRIVER,
  IS_DEFAULT,
  pod,
  pv,
  pvc,
  sc,
  snapshot,
  snapshotClass,
  snapshotContent,
  statefulSet,
  vac,
} from '../support/storage';

const codes = (text) => diagnose(text).map(({ code }) => code);

function cases(title, table) {
  describe(title, () => {
    for (const [name, [expected, ...texts]] of Object.entries(table))
      test(name, () => assert.deepEqual(codes(documents(...texts)), expected));
  });
}

const fast = { storageClassName: 'fast' };
const naming = (volumeName, rest) => ({ storageClassName: '', volumeName, ...rest });
const inNamespace = (namespace) => ({ metadata: { namespace } });

cases('two claims on one volume', {
  'both are told': [
    ['volume-claimed-twice', 'volume-claimed-twice'],
    pvc('a', naming('disk')),
    pvc('b', naming('disk')),
  ],
  'namesakes in two namespaces are two claims': [
    ['volume-claimed-twice', 'volume-claimed-twice'],
    pvc('a', naming('disk', inNamespace('shop'))),
    pvc('a', naming('disk', inNamespace('bank'))),
  ],
  'a claimRef settles who loses': [
    ['claim-cannot-bind'],
    pv('disk', { claimRef: { name: 'a', namespace: 'default' } }),
    pvc('a', naming('disk')),
    pvc('b', naming('disk')),
  ],
});

const reserved = (uid, rest) => pv('disk', { claimRef: { name: 'data', namespace: 'default', uid }, ...rest });
const withUid = (uid) => pvc('data', naming('disk', { metadata: { uid } }));
cases('a claimRef with a uid', {
  'is stale beside a claim with another': [['stale-claim-ref', 'claim-cannot-bind'], reserved('old'), withUid('new')],
  'is fine beside its own claim': [[], reserved('same'), withUid('same')],
  'says nothing alone': [[], reserved('old')],
});

const handle = (name, rest) => pv(name, { csi: { driver: DRIVER, volumeHandle: 'shared' }, ...rest });
cases('a volumeHandle', {
  'shared by two volumes': [['shared-volume-handle', 'shared-volume-handle'], handle('a'), handle('b')],
  'under another driver': [[], handle('a'), pv('b', { csi: { driver: 'other.example.com', volumeHandle: 'shared' } })],
  'for claims that no pod can mount together': [
    [],
    handle('a', { claimRef: { name: 'a', namespace: 'shop' } }),
    handle('b', { claimRef: { name: 'b', namespace: 'bank' } }),
  ],
});

const restoring = (rest) =>
  pvc('restored', {
    ...fast,
    dataSource: { apiGroup: 'snapshot.storage.k8s.io', kind: 'VolumeSnapshot', name: 'nightly' },
    ...rest,
  });
const nightly = (status) =>
  snapshot('nightly', { status: { boundVolumeSnapshotContentName: 'content', readyToUse: true, ...status } });
const MAY_CHANGE = { annotations: { 'snapshot.storage.kubernetes.io/allow-volume-mode-change': 'true' } };
cases('a restore', {
  'below the restoreSize': [['restore-mismatch'], nightly({ restoreSize: '10Gi' }), restoring({ size: '10G' })],
  'of exactly the restoreSize': [[], nightly({ restoreSize: '1024Mi' }), restoring()],
  'by another driver': [
    ['restore-mismatch'],
    sc('fast', { provisioner: 'other.example.com' }),
    nightly(),
    snapshotContent('content'),
    restoring(),
  ],
  'in another volume mode': [
    ['restore-mismatch'],
    nightly(),
    snapshotContent('content', { sourceVolumeMode: 'Block' }),
    restoring(),
  ],
  'in another volume mode that is allowed': [
    [],
    nightly(),
    snapshotContent('content', { sourceVolumeMode: 'Block', metadata: MAY_CHANGE }),
    restoring(),
  ],
  'from a snapshot that is not ready': [
    ['snapshot-not-ready', 'source-not-ready'],
    nightly({ readyToUse: false }),
    restoring(),
  ],
});

const cloning = (rest) =>
  pvc('clone', { ...fast, dataSource: { kind: 'PersistentVolumeClaim', name: 'data' }, ...rest });
cases('a clone', {
  'smaller than its source': [['clone-mismatch'], pvc('data', { size: '2Gi' }), cloning()],
  'in another volume mode': [['clone-mismatch'], pvc('data', { volumeMode: 'Block' }), cloning()],
  'by another driver': [
    ['clone-mismatch'],
    sc('fast'),
    sc('other', { provisioner: 'other.example.com' }),
    pvc('data', { storageClassName: 'other' }),
    cloning(),
  ],
  'in another class of its driver': [
    [],
    sc('fast'),
    sc('other'),
    pvc('data', { storageClassName: 'other' }),
    cloning(),
  ],
});

const golden = pvc('data', { ...fast, volumeAttributesClassName: 'gold' });
cases('an attributes class', {
  'of another driver': [['attributes-class-mismatch'], sc('fast'), vac('gold', 'other.example.com'), golden],
  "of the claim's driver": [[], sc('fast'), vac('gold'), golden],
});

const snapshotDefault = { metadata: { annotations: { 'snapshot.storage.kubernetes.io/is-default-class': 'true' } } };
const snapshotted = [sc('fast'), pvc('data', fast), snapshot('nightly'), snapshotClass('a', snapshotDefault)];
cases('default classes', {
  two: [
    ['several-default-classes', 'several-default-classes'],
    sc('a', { metadata: IS_DEFAULT }),
    sc('b', { metadata: IS_DEFAULT }),
  ],
  'two for the snapshots of one driver': [
    ['several-default-snapshot-classes'],
    ...snapshotted,
    snapshotClass('b', snapshotDefault),
  ],
  'one for the snapshots of each driver': [
    [],
    ...snapshotted,
    snapshotClass('b', { ...snapshotDefault, driver: 'other.example.com' }),
  ],
});

const HANGS = ['single-node-claim-in-deployment'];
cases('a Deployment on a ReadWriteOnce claim', {
  'that rolls by default': [HANGS, pvc('data'), deployment('web', 'data')],
  'with two replicas': [HANGS, pvc('data'), deployment('web', 'data', { replicas: 2, strategy: { type: 'Recreate' } })],
  'that is recreated': [[], pvc('data'), deployment('web', 'data', { strategy: { type: 'Recreate' } })],
  'that stops its pod first': [
    [],
    pvc('data'),
    deployment('web', 'data', { strategy: { rollingUpdate: { maxSurge: 0, maxUnavailable: 1 } } }),
  ],
  'held to one node': [
    [],
    pvc('data'),
    deployment('web', 'data', { pod: { nodeSelector: { 'kubernetes.io/hostname': 'a' } } }),
  ],
  'whose driver attaches nothing': [
    [],
    csiDriver(DRIVER, { attachRequired: false }),
    sc('fast'),
    pvc('data', fast),
    deployment('web', 'data'),
  ],
  'in another namespace': [
    ['reference-not-found'],
    pvc('data', inNamespace('shop')),
    deployment('web', 'data', inNamespace('bank')),
  ],
  'but not on a ReadWriteMany one': [
    [],
    pvc('data', { accessModes: ['ReadWriteMany'] }),
    deployment('web', 'data', { replicas: 3 }),
  ],
});

const late = sc('fast', { volumeBindingMode: 'WaitForFirstConsumer' });
const shrinking = statefulSet('db', fast, { persistentVolumeClaimRetentionPolicy: { whenScaled: 'Delete' } });
cases('a workload', {
  'that sets nodeName under late binding': [
    ['node-name-skips-binding'],
    late,
    pvc('data', fast),
    pod('app', 'data', { nodeName: 'a' }),
  ],
  'that sets nodeName under immediate binding': [
    [],
    sc('fast'),
    pvc('data', fast),
    pod('app', 'data', { nodeName: 'a' }),
  ],
  'that deletes claims whose class deletes volumes': [['retention-deletes-data'], sc('fast'), shrinking],
  'that deletes claims whose class keeps volumes': [[], sc('fast', { reclaimPolicy: 'Retain' }), shrinking],
});

test('an absent object is at most a hint, and only beside a near miss', () => {
  assert.deepEqual(codes(documents(sc('standard'), pvc('data', fast))), []);
  assert.deepEqual(
    diagnose(documents(sc('standard'), pvc('data', { storageClassName: 'standrad' }))).map(({ severity }) => severity),
    ['hint'],
  );
});

const FIXES = {
  'stale-claim-ref': [reserved('old'), withUid('new')],
  'restore-mismatch': [nightly({ restoreSize: '10Gi' }), restoring()],
  'clone-mismatch': [pvc('data', { volumeMode: 'Block' }), cloning()],
  'several-default-classes': [sc('a', { metadata: IS_DEFAULT }), sc('b', { metadata: IS_DEFAULT })],
  'several-default-snapshot-classes': [...snapshotted, snapshotClass('b', snapshotDefault)],
  'single-node-claim-in-deployment': [
    pvc('data'),
    deployment('web', 'data', { strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: 1 } } }),
  ],
  'node-name-skips-binding': [late, pvc('data', fast), pod('app', 'data', { nodeName: 'a' })],
  'reference-not-found': [sc('standard'), pvc('data', { storageClassName: 'standrad' })],
};
for (const [code, texts] of Object.entries(FIXES))
  test(`the fix for ${code} leaves nothing`, () => assert.deepEqual(codes(fixed(documents(texts), code)), []));

test('a stale uid is not offered for removal while the policy would delete the disk', () => {
  const found = diagnose(documents(reserved('old', { persistentVolumeReclaimPolicy: 'Delete' }), withUid('new')));
  assert.deepEqual(
    found.filter(({ code }) => code === 'stale-claim-ref').flatMap(({ fixes }) => fixes()),
    [],
  );
  assert.ok(found.some(({ code }) => code === 'volume-will-be-deleted'));
});
