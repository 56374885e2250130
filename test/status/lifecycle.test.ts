import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diagnose, fixed } from '../support/fixtures';
import {
  assertOnly,
  assertQuiet,
  attachment,
  bound,
  claim,
  DRIVER,
  found,
  lenses,
  named,
  pod,
  problemOf,
  reportOf,
  storageClass,
  TIME,
  volume,
  yaml,
} from './support';

const pending = (options = {}) => claim({ ...options, status: { phase: 'Pending' } });
const late = storageClass({ volumeBindingMode: 'WaitForFirstConsumer' });
const claimRef = (uid) => ({ namespace: 'shop', name: 'db', uid });
const deleted = (finalizer) => ({ deletionTimestamp: TIME, finalizers: [finalizer] });

test('a healthy pair gives a lens each and no finding', () => {
  const annotations = { 'pv.kubernetes.io/bind-completed': 'yes' };
  const text = yaml(
    bound({ metadata: { uid: 'a', annotations } }),
    volume({ spec: { claimRef: claimRef('a'), persistentVolumeReclaimPolicy: 'Delete' }, status: { phase: 'Bound' } }),
  );
  assertQuiet(text);
  assert.deepEqual(lenses(text), ['Bound to pv-1: 10Gi', 'Bound to shop/db: 10Gi, deleted with its claim']);
});

test('a manifest has no state', () => {
  for (const status of [undefined, {}, null]) {
    const text = yaml(claim({ status, spec: { volumeAttributesClassName: 'gold' } }), late, attachment({ status }));
    assertQuiet(text);
    assert.deepEqual(lenses(text), []);
    assert.equal(reportOf(text).summary, '0 healthy, 2 without a status.');
  }
});

test('the templates of a dumped StatefulSet are not Pending claims', () => {
  const text = yaml(named('apps/v1', 'StatefulSet', 'db', { spec: { volumeClaimTemplates: [pending()] } }), late);
  assertQuiet(text);
  assert.deepEqual(lenses(text), []);
});

test('a status patch is explained, without a warning or a guess', () => {
  const infeasible = yaml({ status: { allocatedResourceStatuses: { storage: 'NodeResizeInfeasible' } } });
  assertOnly(infeasible, 'info resize-infeasible: NodeResizeInfeasible');
  assert.deepEqual(lenses(infeasible), ['Resize failed: the kubelet gave up on the file system']);
  assertQuiet(`# kubestow: patch\n${yaml(bound({ request: '20Gi', spec: { volumeAttributesClassName: 'gold' } }))}`);
  assertQuiet('status:\n  attached: false\n');
  assert.deepEqual(lenses('status:\n  attached: false\n'), ['Not attached']);
});

test('a late-binding claim waits for a pod until a node is selected', () => {
  assertOnly(yaml(pending(), late), 'info claim-pending: Pending', /until a pod that uses it is scheduled/);
  assert.equal(problemOf(yaml(pending(), late, pod())).next[0].command, 'kubectl describe pod web -n shop');
  const annotations = {
    'volume.kubernetes.io/selected-node': 'node-a',
    'volume.kubernetes.io/storage-provisioner': DRIVER,
  };
  assertOnly(
    yaml(pending({ metadata: { annotations } }), late),
    'info claim-pending: Pending',
    /handed the claim to the provisioner disk\.csi\.example\.com/,
  );
});

test('the older provisioner annotation counts too', () => {
  const annotations = { 'volume.beta.kubernetes.io/storage-provisioner': DRIVER };
  assert.deepEqual(lenses(yaml(pending({ metadata: { annotations } }))), [
    `Pending: waiting for ${DRIVER} to provision a volume`,
  ]);
});

test('with nothing to go by, Pending gets a lens and no finding', () => {
  assertQuiet(yaml(pending()));
  assert.deepEqual(lenses(yaml(pending())), ['Pending: no volume is bound yet']);
});

test("the binder's verdict is the cause of Pending, and is reported once", () => {
  const text = yaml(pending({ request: '20Gi', spec: { volumeName: 'pv-1' } }), volume());
  assert.deepEqual(
    diagnose(text)
      .filter(({ severity }) => severity !== 'hint')
      .map(({ code }) => code),
    ['claim-cannot-bind'],
  );
  const { summary, cause, evidence } = problemOf(text);
  assert.equal(summary, 'Pending: no volume fits it');
  assert.match(cause, /20Gi/);
  assert.ok(evidence.some(({ object, value }) => object === 'PersistentVolume pv-1' && value === '10Gi'));
});

test('a refused mode, a broken class or a pinned pod is the cause of Pending', () => {
  const ebs = (parameters) => ({ ...late, provisioner: 'ebs.csi.aws.com', parameters });
  const shared = yaml(pending({ spec: { accessModes: ['ReadWriteMany'] } }), ebs());
  assertOnly(shared, 'warning unsupported-access-mode: ReadWriteMany');
  assert.deepEqual(lenses(shared), ['Pending: its driver cannot provide this mode']);
  assert.match(problemOf(yaml(pending(), ebs({ tpye: 'gp3' }))).cause, /class fast is at fault: "tpye"/);
  assert.deepEqual(lenses(yaml(pending(), late, pod({ nodeName: 'node-a' }))), [
    'Pending: its pod bypasses the scheduler',
  ]);
});

test('Lost names the mismatch where the volume is known, and protects the disk first', () => {
  const lost = claim({ metadata: { uid: 'new' }, spec: { volumeName: 'pv-1' }, status: { phase: 'Lost' } });
  assertOnly(yaml(lost), 'warning claim-lost: Lost', /has been deleted or is bound to another claim.*Change nothing/);
  const { cause, next } = problemOf(
    yaml(lost, volume({ spec: { claimRef: claimRef('old'), persistentVolumeReclaimPolicy: 'Delete' } })),
  );
  assert.match(cause, /records another claim's uid/);
  assert.match(next[0].command, /patch pv pv-1 .*Retain/);
  assert.match(next[1].risk, /can overwrite it/);
  assert.match(next[1].command, /"uid":"new"/);
});

test('a Terminating claim says what holds it and what becomes of the data', () => {
  const going = bound({ metadata: deleted('kubernetes.io/pvc-protection') });
  const under = (policy) => yaml(going, pod(), volume({ spec: { persistentVolumeReclaimPolicy: policy } }));
  assertOnly(
    under('Delete'),
    `warning claim-terminating: "${TIME}"`,
    /here that is web.*policy is Delete.*Retain first/,
  );
  assert.deepEqual(
    problemOf(under('Delete')).next.map(({ risk }) => Boolean(risk)),
    [false, true],
  );
  assert.deepEqual(
    problemOf(under('Retain')).next.map(({ risk }) => Boolean(risk)),
    [false],
  );
  assert.match(
    problemOf(yaml(bound({ metadata: deleted('example.com/backup') }))).cause,
    /held by example\.com\/backup/,
  );
});

test('a half-cleaned export is warned of, and the fix keeps other annotations', () => {
  const owned = { 'pv.kubernetes.io/bind-completed': 'yes', 'pv.kubernetes.io/bound-by-controller': 'yes' };
  const text = yaml(claim({ metadata: { annotations: { ...owned, team: 'shop' } } }));
  assertOnly(text, 'warning exported-binding: pv.kubernetes.io/bind-completed');
  assert.equal(fixed(text, 'exported-binding'), yaml(claim({ metadata: { annotations: { team: 'shop' } } })));
  assert.equal(fixed(yaml(claim({ metadata: { annotations: owned } })), 'exported-binding'), yaml(claim()));
});

test('a volume with the policy Delete and a stale uid is about to lose its disk', () => {
  const spec = { persistentVolumeReclaimPolicy: 'Delete', claimRef: claimRef('old') };
  const dumped = volume({ spec, status: { phase: 'Bound' } });
  assertOnly(yaml(volume({ spec })), 'warning volume-will-be-deleted: old');
  const replaced = yaml(dumped, bound({ metadata: { uid: 'new' } }));
  assert.deepEqual(found(replaced), ['warning stale-claim-ref: old', 'warning volume-will-be-deleted: old']);
  assert.match(problemOf(replaced).cause, /has another uid/);
  assert.match(
    diagnose(yaml(volume({ spec: { ...spec, persistentVolumeReclaimPolicy: 'Recycle' } }))).at(-1).message,
    /deletes its files/,
  );
  assertQuiet(yaml(dumped));
  assertQuiet(yaml(volume({ spec }), bound({ metadata: { uid: 'old' } })));
  assertQuiet(yaml(volume({ spec: { ...spec, persistentVolumeReclaimPolicy: 'Retain' } })));
  assertQuiet(yaml(volume({ spec: { ...spec, claimRef: claimRef() } })));
  assert.equal(
    fixed(yaml(volume({ spec })), 'volume-will-be-deleted'),
    yaml(volume({ spec: { persistentVolumeReclaimPolicy: 'Retain', claimRef: claimRef() } })),
  );
});

test('Released, Failed and Terminating volumes are explained', () => {
  const inPhase = (phase, policy, rest = {}) =>
    volume({
      spec: { persistentVolumeReclaimPolicy: policy, claimRef: claimRef('old') },
      status: { phase, message: 'disk busy' },
      ...rest,
    });
  assertOnly(yaml(inPhase('Released', 'Retain')), 'info volume-released: Released', /still there.*Can lose data/);
  assertOnly(yaml(inPhase('Released', 'Delete')), 'info volume-released: Released', /deletes the disk next/);
  assertOnly(yaml(inPhase('Failed', 'Delete')), 'warning volume-failed: Failed', /disk busy/);
  assertOnly(
    yaml(inPhase('Bound', 'Delete', { metadata: deleted('kubernetes.io/pv-protection') })),
    `warning volume-terminating: "${TIME}"`,
    /its claim shop\/db/,
  );
});

test('ReadOnlyMany beside ReadWriteOnce matters only where the driver attaches', () => {
  const mixed = (driver = DRIVER, more = []) =>
    volume({
      spec: {
        accessModes: ['ReadWriteOnce', 'ReadOnlyMany', ...more],
        csi: {
          driver,
          volumeHandle: 'vol-1',
          volumeAttributes: driver.startsWith('nfs') ? { server: 'files', share: '/' } : undefined,
        },
      },
    });
  const csiDriver = (attachRequired) => named('storage.k8s.io/v1', 'CSIDriver', DRIVER, { spec: { attachRequired } });
  for (const text of [yaml(mixed('ebs.csi.aws.com')), yaml(mixed(), csiDriver(true)), yaml(mixed(), attachment())]) {
    assertOnly(text, 'warning unattachable-access-modes: ReadOnlyMany');
  }
  assertOnly(yaml(mixed()), 'hint unattachable-access-modes: ReadOnlyMany', /^If its driver attaches/);
  for (const text of [
    yaml(mixed('nfs.csi.k8s.io')),
    yaml(mixed(), csiDriver(false)),
    yaml(mixed(DRIVER, ['ReadWriteMany']), csiDriver(true)),
  ])
    assertQuiet(text);
});

test('snapshots are ready, waiting or failed', () => {
  const snapshot = (status) =>
    yaml(
      named('snapshot.storage.k8s.io/v1', 'VolumeSnapshot', 'nightly', {
        spec: { source: { persistentVolumeClaimName: 'db' } },
        status,
      }),
    );
  assert.deepEqual(lenses(snapshot({ readyToUse: true, restoreSize: '10Gi' })), [
    'Ready to use: restores to 10Gi or more',
  ]);
  assertOnly(snapshot({ readyToUse: false }), 'info snapshot-not-ready: false');
  assertOnly(
    snapshot({ readyToUse: false, error: { message: 'no default class' } }),
    'warning snapshot-error: error',
    /no default class/,
  );
});

test('a volume that its driver calls degraded is reported', () => {
  const healthStatus = { healthConditions: [{ status: 'Degraded', reason: 'ReplicaDown' }] };
  assert.deepEqual(found(yaml(bound({ status: { healthStatus } }))), [
    'warning dropped-field: healthStatus',
    'warning volume-unhealthy: Degraded',
  ]);
});
