// What only a kubelet or a driver can say, with messages modelled on their source. The rest is in test/conformance/incidents.suite.ts.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  attachment,
  bound,
  claim,
  DRIVER,
  event,
  FINALIZER,
  found,
  holds,
  lenses,
  list,
  live,
  minutesLater,
  named,
  pod,
  problemOf,
  reportOf,
  rpc,
  storageClass,
  TIME,
  volume,
  yaml,
} from './support';

const CLAIM = live(bound());
const VOLUME = live(volume({ spec: { claimRef: { namespace: 'shop', name: 'db' } }, status: { phase: 'Bound' } }));
const starting = (spec = {}, status = {}) =>
  live(pod({ nodeName: 'node-a', ...spec }, { phase: 'Pending', ...status }));
const POD = starting();
const PENDING = live(
  claim({
    metadata: { annotations: { 'volume.kubernetes.io/storage-provisioner': DRIVER } },
    status: { phase: 'Pending' },
  }),
);
const csiNode = (...drivers) =>
  live(
    named('storage.k8s.io/v1', 'CSINode', 'node-a', {
      spec: { drivers: drivers.map((name) => ({ name, nodeID: 'a' })) },
    }),
  );
const waitingIn = (reason) => ({ containerStatuses: [{ name: 'app', state: { waiting: { reason } } }] });

const failedMount = (detail, about = POD, minutes = 1) =>
  event(about, 'FailedMount', `MountVolume.MountDevice failed for volume "pv-1" : ${detail}`, minutes);
const timedOut = (volumes) =>
  event(
    POD,
    'FailedMount',
    `Unable to attach or mount volumes: unmounted volumes=[${volumes}], unattached volumes=[data], failed to process volumes=[]: timed out waiting for the condition`,
    5,
  );
const failedProvisioning = (detail, minutes = 1) =>
  event(PENDING, 'ProvisioningFailed', `failed to provision volume with StorageClass "fast": ${detail}`, minutes);

/** Each entry as `state Kind: codes + the kinds that it holds up`. */
const outline = (...objects) =>
  reportOf(list(...objects)).troubled.map(({ state, kind, problems, affected }) =>
    [
      `${state} ${kind}: ${problems.map(({ code }) => code)}`,
      ...affected.map((other) => other.kind.replace(/^PersistentVolume(?=C)|^Persistent/, '')),
    ].join(' + '),
  );

for (const [detail, meaning] of [
  ["'fsck' found errors on device /dev/xvdb but could not correct them", /file system is damaged/],
  ['mount: wrong fs type, bad option, bad superblock on /dev/xvdb', /not what the node expects/],
  [
    'mount: bad option; for several filesystems (e.g. nfs, cifs) you might need a /sbin/mount.<type> helper program',
    /lacks a mount helper/,
  ],
  ['fetching NodeStageSecretRef shop/keys failed: secrets "keys" not found', /a secret/],
  [rpc('Internal', 'mount.nfs: access denied by server while mounting'), /access is denied \(gRPC 13/],
  ['mount.nfs: Connection timed out', /cannot reach/],
  [rpc('Aborted', 'busy'), /the driver reports an error.*"busy"/],
]) {
  test(`a failed mount is told with its claim and volume: ${meaning.source}`, () => {
    assert.deepEqual(outline(CLAIM, VOLUME, POD, failedMount(detail), timedOut('data')), [
      'stuck Pod: mount-failed + Claim + Volume',
    ]);
    assert.match(problemOf(yaml(CLAIM, VOLUME, POD, failedMount(detail), timedOut('data'))).cause, meaning);
  });
}

test('the claim of a pod that cannot mount it is not healthy', () => {
  assert.match(lenses(yaml(CLAIM, POD, failedMount('no')))[0], /^Held up by Pod shop\/web\. Mount of pv-1 failed/);
  assert.deepEqual(found(yaml(CLAIM, POD, failedMount('no'))), ['warning mount-failed: db']);
});

test('a timeout is a cause only if it lists a storage volume', () => {
  assert.deepEqual(outline(CLAIM, POD, timedOut('settings data')), ['stuck Pod: mount-failed + Claim']);
  assert.deepEqual(outline(CLAIM, POD, timedOut('settings')), []);
});

test('a ConfigMap that cannot be mounted is not about storage', () => {
  const configured = starting({
    volumes: [...POD.spec.volumes, { name: 'settings', configMap: { name: 'settings' } }],
  });
  const failure = event(
    configured,
    'FailedMount',
    'MountVolume.SetUp failed for volume "settings" : configmap "settings" not found',
  );
  for (const objects of [[CLAIM, configured], [configured], [CLAIM]])
    assert.deepEqual(outline(...objects, failure), []);
});

test('inline volumes are explained too', () => {
  for (const source of [{ csi: { driver: DRIVER } }, { nfs: { server: 'files', path: '/' } }]) {
    const inline = starting({ volumes: [{ name: 'keys', ...source }] });
    assert.deepEqual(outline(inline, event(inline, 'FailedMount', 'MountVolume.SetUp failed for volume "keys" : no')), [
      'stuck Pod: mount-failed',
    ]);
  }
});

test('an Event is no cause once the pod has got further, or if it is about an earlier pod', () => {
  const earlier = { ...POD, metadata: { ...POD.metadata, uid: 'earlier' } };
  const nameless = { ...POD, metadata: { ...POD.metadata, uid: undefined } };
  for (const objects of [
    [starting({}, { phase: 'Running' }), failedMount('no')],
    [starting({}, waitingIn('ImagePullBackOff')), failedMount('no')],
    [starting({}, { conditions: [holds('PodReadyToStartContainers')] }), failedMount('no')],
    [POD, failedMount('no'), event(POD, 'Pulling', 'Pulling image', 2)],
    [POD, failedMount('no', earlier)],
    [POD, failedMount('no', nameless, -1)],
  ])
    assert.deepEqual(outline(CLAIM, ...objects), []);
  assert.equal(outline(CLAIM, POD, failedMount('no', nameless)).length, 1);
});

test('a running pod whose node has restarted can be stuck on a mount again', () => {
  const restarted = starting(
    {},
    {
      phase: 'Running',
      conditions: [{ type: 'PodReadyToStartContainers', status: 'False', lastTransitionTime: minutesLater(10) }],
    },
  );
  assert.deepEqual(outline(CLAIM, restarted, failedMount('no', POD, 1)), []);
  assert.deepEqual(outline(CLAIM, restarted, failedMount('no', POD, 11)), ['stuck Pod: mount-failed + Claim']);
});

test('a driver that has registered since the Event is no longer missing', () => {
  const failure = failedMount(`driver name ${DRIVER} not found in the list of registered CSI drivers`);
  assert.deepEqual(outline(CLAIM, POD, failure), ['stuck Pod: driver-not-on-node + Claim']);
  assert.deepEqual(outline(CLAIM, POD, failure, csiNode(DRIVER)), ['waiting Pod: driver-not-on-node + Claim']);
  assert.deepEqual(outline(CLAIM, VOLUME, POD, failure, csiNode(), live(attachment({ status: { attached: false } }))), [
    'stuck VolumeAttachment: driver-not-on-node + Pod + Claim + Volume',
  ]);
});

test('an attacher that never answers is told once, with its attachment', () => {
  const message = `AttachVolume.Attach failed for volume "pv-1" : timed out waiting for external-attacher of ${DRIVER} CSI driver to attach volume vol-1`;
  const objects = [CLAIM, VOLUME, POD, live(attachment({ status: { attached: false } }))];
  assert.deepEqual(outline(...objects), ['waiting VolumeAttachment: attach-pending + Pod + Claim + Volume']);
  assert.deepEqual(outline(...objects, event(POD, 'FailedAttachVolume', message)), [
    'stuck Pod: attach-error + Claim + Volume + VolumeAttachment',
  ]);
});

test('a Multi-Attach error is told under the detach that is stuck, or the node that is down', () => {
  const multiAttach = event(
    POD,
    'FailedAttachVolume',
    'Multi-Attach error for volume "pv-1" Volume is already exclusively attached to one node',
  );
  const old = (metadata, status) =>
    live(attachment({ node: 'node-b', metadata, status: { attached: true, ...status } }));
  const failing = old(
    { deletionTimestamp: TIME, finalizers: [FINALIZER] },
    { detachError: { message: rpc('Internal') } },
  );
  const down = live(named('v1', 'Node', 'node-b', { status: { conditions: [{ type: 'Ready', status: 'Unknown' }] } }));
  const objects = [CLAIM, VOLUME, POD, multiAttach];
  assert.deepEqual(outline(...objects), ['stuck Pod: multi-attach + Claim + Volume']);
  assert.deepEqual(outline(...objects, failing), ['stuck VolumeAttachment: detach-error + Pod + Claim + Volume']);
  assert.deepEqual(outline(...objects, old({}, {}), down), [
    'stuck VolumeAttachment: attached-to-down-node + Pod + Claim + Volume',
  ]);
  assert.deepEqual(outline(...objects, live(attachment({ status: { attached: true } }))), []);
});

test('an Event stands for a pod that the dump leaves out, unless the dump shows that it is gone', () => {
  assert.deepEqual(outline(CLAIM, VOLUME, failedMount('first'), failedMount('second', POD, 2)), [
    'stuck Event: mount-failed + Claim + Volume',
  ]);
  assert.deepEqual(outline(CLAIM, VOLUME, failedMount('no'), event(POD, 'Started', 'Started container', 2)), []);
  assert.deepEqual(
    outline(CLAIM, VOLUME, failedMount('no'), live(pod({}, { phase: 'Running' }), { name: 'other' })),
    [],
  );
});

test('a pod that is being created, without Events, gets the command that fetches them', () => {
  const { troubled } = reportOf(yaml(CLAIM, starting({}, waitingIn('ContainerCreating'))));
  assert.deepEqual(
    troubled.map(({ state }) => state),
    ['waiting'],
  );
  assert.match(troubled[0].problems[0].next[0].command, /^kubectl get \S*events\S* -n shop -o yaml$/);
});

for (const [detail, meaning] of [
  [rpc('InvalidArgument', 'bad iops'), /rejects the claim or its class's parameters/],
  [rpc('Internal', 'UnauthorizedOperation: no'), /credentials/],
  [rpc('ResourceExhausted'), /capacity or quota/],
  ['error getting secret keys in namespace shop: not found', /a secret/],
  ['something new', /the provisioner reports an error\. It says: "something new"/],
]) {
  test(`a provisioner's error is explained: ${meaning.source}`, () => {
    const retry = event(PENDING, 'Provisioning', 'External provisioner is provisioning volume for claim "shop/db"', 3);
    const { code, cause } = problemOf(
      yaml(PENDING, failedProvisioning('older', 1), failedProvisioning(detail, 2), retry),
    );
    assert.equal(code, 'provisioning-failed');
    assert.match(cause, meaning);
  });
}

test('an error from before the class was created or replaced is no cause', () => {
  const replaced = live(storageClass(), { creationTimestamp: minutesLater(5) });
  const missing = event(PENDING, 'ProvisioningFailed', 'storageclass.storage.k8s.io "fast" not found', 5);
  for (const failure of [failedProvisioning('no'), missing])
    assert.deepEqual(outline(PENDING, replaced, failure), ['waiting PersistentVolumeClaim: claim-pending']);
  assert.deepEqual(outline(PENDING, replaced, failedProvisioning('no', 6)), [
    'stuck PersistentVolumeClaim: provisioning-failed',
  ]);
});

test('a provisioner that is no CSI driver is not missed in the CSINodes', () => {
  const annotations = { 'volume.kubernetes.io/storage-provisioner': 'rancher.io/local-path' };
  assert.deepEqual(outline(live(PENDING, { annotations }), csiNode()), [
    'waiting PersistentVolumeClaim: claim-pending',
  ]);
  assert.deepEqual(outline(PENDING, csiNode()), ['stuck PersistentVolumeClaim: driver-not-installed']);
});

test('a resize and a deletion that fail only in an Event', () => {
  const growing = live(
    bound({ request: '20Gi', status: { conditions: [{ ...holds('Resizing'), lastTransitionTime: minutesLater(2) }] } }),
  );
  const failure = (minutes) => event(growing, 'VolumeResizeFailed', rpc('Internal', 'cooling down'), minutes);
  assert.match(problemOf(yaml(growing, failure(3))).cause, /keeps trying.*cooling down/);
  assert.deepEqual(outline(growing, failure(1)), ['waiting PersistentVolumeClaim: resize-in-progress']);
  const released = live(volume({ spec: { persistentVolumeReclaimPolicy: 'Delete' }, status: { phase: 'Released' } }));
  assert.match(
    problemOf(yaml(released, event(released, 'VolumeFailedDelete', 'still attached'))).cause,
    /failed.*still attached/,
  );
});

test('of two dumps of one object, the newer counts', () => {
  const before = live(PENDING, { resourceVersion: '9' });
  const after = live(CLAIM, { resourceVersion: '10' });
  for (const objects of [
    [before, after],
    [after, before],
  ])
    assert.equal(reportOf(yaml(...objects)).summary, '1 healthy.');
});

test('an error on an attachment that was never in a cluster is information', () => {
  const written = attachment({
    metadata: { creationTimestamp: undefined },
    status: { attached: false, attachError: { message: 'no' } },
  });
  assert.deepEqual(found(yaml(written)), ['info attach-error: attachError']);
  assert.deepEqual(found(yaml(live(written, { creationTimestamp: TIME }))), ['warning attach-error: attachError']);
});
