import assert from 'node:assert/strict';
import { test } from 'node:test';
import { diagnose, fixed } from '../support/fixtures';
import {
  assertOnly,
  assertQuiet,
  attachment,
  DRIVER,
  FINALIZER,
  found,
  hashed,
  lenses,
  named,
  problemOf,
  reportOf,
  rpc,
  TIME,
  volume,
  yaml,
} from './support';

const handled = { finalizers: [FINALIZER] };
const going = { ...handled, deletionTimestamp: TIME };
const attached = (options = {}) => attachment({ metadata: handled, status: { attached: true }, ...options });
const failing = (attachError) => yaml(attachment({ metadata: handled, status: { attached: false, attachError } }));
const inline = (name, volumeHandle = 'vol-1') =>
  attachment({
    metadata: { name },
    spec: { source: { inlineVolumeSpec: { accessModes: ['ReadWriteOnce'], csi: { driver: DRIVER, volumeHandle } } } },
  });

test('an attached volume is healthy', () => {
  const text = yaml(attached({ status: { attached: true, attachmentMetadata: { devicePath: '/dev/sdb' } } }), volume());
  assertQuiet(text);
  assert.deepEqual(lenses(text), ['Attached to node-a as /dev/sdb']);
});

const CODES = [
  [3, 'InvalidArgument', /rejects the request.*could be/],
  [5, 'NotFound', /does not know the disk or the node/],
  [6, 'AlreadyExists', /incompatible/],
  [7, 'PermissionDenied', /credentials/],
  [16, 'Unauthenticated', /credentials/],
  [8, 'ResourceExhausted', /no free attachment slot/],
  [9, 'FailedPrecondition', /attached to another node/],
  ...[
    [1, 'Canceled'],
    [4, 'DeadlineExceeded'],
    [10, 'Aborted'],
    [14, 'Unavailable'],
  ].map((code) => [...code, /may still be running/]),
  ...[
    [2, 'Unknown'],
    [13, 'Internal'],
  ].map((code) => [...code, /Read the message/]),
];

for (const [number, name, meaning] of CODES) {
  test(`${name} is decoded from the message and from errorCode`, () => {
    for (const text of [failing({ message: rpc(name) }), failing({ errorCode: number, message: 'no' })]) {
      assertOnly(text, 'warning attach-error: attachError', meaning);
      assert.ok(problemOf(text).cause.includes(`(gRPC ${number}, ${name})`));
    }
  });
}

test('errorCode outranks the message, and an error without a code is still shown', () => {
  assert.match(problemOf(failing({ errorCode: 8, message: rpc('Internal') })).summary, /no free attachment slot/);
  for (const errorCode of [undefined, 0, 99])
    assertOnly(
      failing({ errorCode, message: 'it broke' }),
      'warning attach-error: attachError',
      /reports an error\. It says: "it broke"/,
    );
});

test("the attacher's own errors are recognised", () => {
  assert.match(
    problemOf(failing({ message: 'PersistentVolume "pv-1" is marked for deletion' })).summary,
    /its volume has been deleted/,
  );
  assert.match(
    problemOf(failing({ message: `CSINode node-a does not contain driver ${DRIVER}` })).summary,
    /not registered/,
  );
  assert.match(
    problemOf(failing({ message: 'csinode.storage.k8s.io "node-a" not found' })).summary,
    /the node is gone/,
  );
});

test('a code that speaks of attaching is not misread on a detach', () => {
  const text = yaml(attached({ status: { attached: true, detachError: { message: rpc('FailedPrecondition') } } }));
  assert.doesNotMatch(problemOf(text).cause, /another node/);
});

test('without a finalizer, no attacher has looked at it', () => {
  assertOnly(
    yaml(attachment({ status: { attached: false } })),
    'info attach-pending: false',
    /No attacher has handled/,
  );
  const underWay = yaml(attachment({ metadata: handled, status: { attached: false } }));
  assertQuiet(underWay);
  assert.deepEqual(lenses(underWay), ['Attaching to node-a: waiting for the storage backend']);
});

test('a finalizer holds a deleted attachment, and removing it is a last resort that no fix offers', () => {
  const text = yaml(attachment({ metadata: going, status: { attached: false } }));
  assertOnly(text, `warning detach-unfinished: "${TIME}"`, /even with attached: false/);
  assert.deepEqual(
    diagnose(text).flatMap(({ fixes }) => fixes()),
    [],
  );
  const [first, last] = problemOf(text).next;
  assert.equal(first.risk, undefined);
  assert.match(last.risk, /corrupt/);
  assert.ok(
    last.command.endsWith(
      `'[{"op":"test","path":"/metadata/finalizers/0","value":"${FINALIZER}"},{"op":"remove","path":"/metadata/finalizers/0"}]'`,
    ),
  );
});

test('a detach that lacks its volume is one problem with one warning', () => {
  const text = yaml(
    attachment({
      metadata: going,
      status: { attached: true, detachError: { message: 'persistentvolume "pv-1" not found' } },
    }),
  );
  assert.deepEqual(found(text), [`info detach-unfinished: "${TIME}"`, 'warning detach-error: detachError']);
  assert.equal(reportOf(text).troubled[0].problems.length, 1);
  assert.match(problemOf(text).cause, /no retry can succeed/);
});

test('a name that is not the hash is fixed to the right one', () => {
  const text = yaml(attachment({ metadata: { name: 'mine' } }), volume());
  assertOnly(text, 'warning attachment-name: mine', new RegExp(hashed('node-a')));
  assert.equal(fixed(text, 'attachment-name'), yaml(attachment(), volume()));
  assertQuiet(
    yaml(
      attachment({ metadata: { name: hashed('node-a', 'dísk') } }),
      volume({ spec: { csi: { driver: DRIVER, volumeHandle: 'dísk' } } }),
    ),
  );
});

test('the name is left alone where the hash cannot be known', () => {
  const mine = (options = {}) => attachment({ metadata: { name: 'mine' }, ...options });
  assertQuiet(yaml(mine()));
  assertOnly(
    yaml(mine(), volume({ spec: { csi: undefined, awsElasticBlockStore: { volumeID: 'vol-1' } } })),
    'warning migrated-volume-source: awsElasticBlockStore',
  );
  for (const open of ['<node>', '${NODE}', '{{ .Values.node }}', 'NODE_NAME']) {
    assert.deepEqual(
      found(yaml(mine({ node: open }), volume())),
      { '<node>': ['error invalid-name: <node>'], NODE_NAME: ['error invalid-name: NODE_NAME'] }[open] ?? [],
    );
    assertQuiet(yaml(mine(), volume({ spec: { csi: { driver: DRIVER, volumeHandle: open } } })));
  }
});

test('with an inline volume, only a wrong hash is reported', () => {
  assertQuiet(yaml(inline('mine')));
  assertQuiet(yaml(inline(hashed('node-a'))));
  assertOnly(yaml(inline(hashed('node-a'), 'vol-2')), `warning attachment-name: ${hashed('node-a')}`);
});

test("an attacher that is not the volume's driver is one finding, with a fix", () => {
  const text = yaml(attachment({ spec: { attacher: 'other.example.com' } }), volume());
  assertOnly(text, 'warning wrong-attacher: other.example.com', /belongs to the driver disk\.csi\.example\.com/);
  assert.equal(fixed(text, 'wrong-attacher'), yaml(attachment(), volume()));
  const renamed = attachment({
    metadata: { name: hashed('node-a', 'vol-1', 'other.example.com') },
    spec: { attacher: 'other.example.com' },
  });
  assertOnly(yaml(renamed, volume()), 'warning wrong-attacher: other.example.com');
});

test('a driver that does not attach needs no attachment', () => {
  const driver = (spec) => named('storage.k8s.io/v1', 'CSIDriver', DRIVER, { spec });
  assertOnly(
    yaml(attachment(), driver({ attachRequired: false })),
    `warning wrong-attacher: ${DRIVER}`,
    /attachRequired/,
  );
  assertQuiet(yaml(attachment(), driver({})));
});

test('an attachment holds a deleted volume', () => {
  const text = yaml(attached(), volume({ metadata: going }));
  assert.deepEqual(found(text), ['warning attachment-holds-volume: pv-1', `warning volume-terminating: "${TIME}"`]);
});

test("the node's CSINode must list the driver", () => {
  const csiNode = (drivers, name = 'node-a') => named('storage.k8s.io/v1', 'CSINode', name, { spec: { drivers } });
  const waiting = attachment({ status: { attached: false } });
  for (const drivers of [null, [], [{ name: 'other.example.com', nodeID: 'i-1' }]])
    assertOnly(yaml(waiting, csiNode(drivers)), 'warning driver-not-on-node: node-a');
  assertQuiet(yaml(attached(), csiNode([{ name: DRIVER, nodeID: 'i-1' }])));
  assertQuiet(yaml(attached(), csiNode([], 'node-b')));
});

test('a node that is not ready keeps its volume, and the taint comes with its risk', () => {
  const node = (status, name = 'node-a', spec = {}) =>
    named('v1', 'Node', name, { spec, status: { conditions: [{ type: 'Ready', status }] } });
  for (const status of ['Unknown', 'False'])
    assertOnly(yaml(attached(), node(status)), 'warning attached-to-down-node: node-a');
  const [, taint] = problemOf(yaml(attached(), node('Unknown'))).next;
  assert.match(taint.risk, /corrupt/);
  assert.equal(taint.command, 'kubectl taint node node-a node.kubernetes.io/out-of-service=nodeshutdown:NoExecute');
  assert.equal(
    problemOf(yaml(attached(), node('Unknown', 'node-a', { taints: [{ key: 'node.kubernetes.io/out-of-service' }] })))
      .next.length,
    1,
  );
  assertQuiet(yaml(attached(), node('True')));
  assertQuiet(yaml(attached(), node('False', 'node-b')));
});

test('a single-node volume on two nodes is a conflict', () => {
  const two = [attached(), attachment({ node: 'node-b', metadata: handled, status: { attached: false } })];
  assert.deepEqual(found(yaml(...two, volume())), ['warning multi-attach: node-a', 'warning multi-attach: node-b']);
  for (const { problems } of reportOf(yaml(...two, volume())).troubled)
    assert.match(problems[0].next[0].text, /detach from node-a/);
  for (const mode of ['ReadWriteMany', 'ReadOnlyMany'])
    assertQuiet(yaml(...two, volume({ spec: { accessModes: [mode] } })));
  assertQuiet(yaml(...two));
});

test('two dumps are two moments, not two attachments', () => {
  const at = (node) =>
    yaml(attached({ node, metadata: { ...handled, uid: node } }), volume({ metadata: { uid: 'v' } }));
  assertQuiet(at('node-a'), { files: { 'later.yaml': at('node-b') } });
});
