import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertOnly,
  assertQuiet,
  bound,
  claim,
  found,
  holds,
  lenses,
  named,
  pod,
  problemOf,
  rpc,
  storageClass,
  volume,
  yaml,
} from './support';

const growing = (status = {}, ...others) => yaml(bound({ request: '20Gi', status }), ...others);
const stateOf = (state) => ({ allocatedResourceStatuses: { storage: state } });
const currentStep = (text) => problemOf(text).steps.find(({ state }) => state !== 'done');

const GENERATIONS = [
  [
    'ControllerExpansionInProgress',
    'ControllerResizeInProgress',
    'ControllerResizeInProgress',
    'info resize-in-progress',
    /^Resizing 10Gi → 20Gi: the storage backend/,
  ],
  [
    'ControllerExpansionFailed',
    'ControllerResizeFailed',
    'ControllerResizeInfeasible',
    'warning resize-infeasible',
    /driver refuses this size/,
  ],
  [
    'NodeExpansionPending',
    'NodeResizePending',
    'NodeResizePending',
    'info resize-in-progress',
    /^Resizing 10Gi → 20Gi: waiting for a pod to mount it$/,
  ],
  [
    'NodeExpansionInProgress',
    'NodeResizeInProgress',
    'NodeResizeInProgress',
    'info resize-in-progress',
    /the kubelet is enlarging/,
  ],
  [
    'NodeExpansionFailed',
    'NodeResizeFailed',
    'NodeResizeInfeasible',
    'warning resize-infeasible',
    /the kubelet gave up/,
  ],
];

for (const [oldest, middle, newest, finding, lens] of GENERATIONS) {
  test(`${newest} reads the same in all three vocabularies`, () => {
    for (const [release, name, status] of [
      [25, oldest, { resizeStatus: oldest }],
      [29, middle, stateOf(middle)],
      [34, newest, stateOf(newest)],
    ]) {
      // The server of that release keeps the field only behind a feature gate.
      const gated = release < 32 ? [`warning dropped-field: ${Object.keys(status)[0]}`] : [];
      assert.deepEqual(found(growing(status), { release }), [...gated, `${finding}: ${name}`]);
      assert.match(lenses(growing(status))[0], lens);
    }
  });
}

test('conditions alone tell the step, and the later one wins', () => {
  assertOnly(growing({ conditions: [holds('Resizing')] }), 'info resize-in-progress: Resizing');
  const both = growing({ conditions: [holds('FileSystemResizePending'), holds('Resizing')] });
  assertOnly(both, 'info resize-in-progress: FileSystemResizePending');
  assert.deepEqual(currentStep(both), { text: 'A pod mounts the volume', state: 'current' });
  assertQuiet(yaml(bound({ status: { conditions: [{ type: 'Resizing', status: 'False' }] } })));
});

test('a state outranks a condition that lingers', () => {
  assertOnly(
    growing({ ...stateOf('NodeResizeInProgress'), conditions: [holds('ControllerResizeError', 'old')] }),
    'info resize-in-progress: NodeResizeInProgress',
  );
});

test('an error that is retried shows its message', () => {
  const backend = growing({
    ...stateOf('ControllerResizeInProgress'),
    conditions: [holds('ControllerResizeError', rpc('Internal', 'quota hit'))],
  });
  assertOnly(
    backend,
    'warning resize-failing: ControllerResizeError',
    /resizer keeps trying \(gRPC 13, Internal\).*"quota hit"/,
  );
  assertOnly(
    growing({ conditions: [holds('NodeResizeError', 'resize2fs died')] }),
    'warning resize-failing: NodeResizeError',
    /kubelet keeps trying.*resize2fs died/,
  );
});

test('an infeasible size says how far the request may be lowered', () => {
  const text = growing({
    ...stateOf('ControllerResizeInfeasible'),
    conditions: [holds('ControllerResizeError', rpc('OutOfRange'))],
  });
  assertOnly(text, 'warning resize-infeasible: ControllerResizeInfeasible', /gRPC 11.*Lower the request.*above 10Gi/);
  assert.deepEqual(currentStep(text), { text: 'The storage backend enlarges the disk', state: 'failed' });
});

test('FailedPrecondition means that the pods must stop', () => {
  const conditions = [
    holds('ControllerResizeError', `failed to expand pvc with ${rpc('FailedPrecondition', 'in use')}`),
  ];
  assertOnly(growing({ conditions }), 'info resize-failing: ControllerResizeError', /offline.*Stop the pods/);
});

test('a running pod is named as the one to act', () => {
  assert.match(
    problemOf(growing(stateOf('NodeResizePending'), pod({}, { phase: 'Running' }))).next[0].text,
    /The pod web uses the claim/,
  );
});

test('a raised request that nobody took up gets the likeliest cause', () => {
  assertOnly(growing(), 'warning resize-not-started: 20Gi', /no resizer/);
  assertOnly(
    growing({}, storageClass({ allowVolumeExpansion: true }), volume()),
    'warning resize-not-started: 20Gi',
    /no resizer/,
  );
  assertOnly(growing({}, storageClass()), 'warning resize-not-started: 20Gi', /class fast lacks allowVolumeExpansion/);
  assertOnly(
    growing({}, storageClass({ provisioner: 'efs.csi.aws.com' })),
    'warning resize-not-started: 20Gi',
    /Amazon EFS driver does not enlarge/,
  );
  assertOnly(
    growing({}, volume({ spec: { capacity: { storage: '20Gi' } } })),
    'info resize-not-started: 20Gi',
    /edited the volume by hand/,
  );
  assertOnly(
    yaml(bound({ request: '20Gi', spec: { storageClassName: '' } })),
    'warning resize-not-started: 20Gi',
    /without a class/,
  );
});

test('sizes are compared exactly', () => {
  assertQuiet(yaml(bound({ request: '10240Mi' })));
  assertQuiet(yaml(bound({ request: '10G' })));
  assert.deepEqual(lenses(yaml(bound({ request: '10G' }))), ['Bound to pv-1: 10Gi (10G requested)']);
  assertOnly(
    yaml(bound({ request: '10Gi', status: { capacity: { storage: '10G' } } })),
    'warning resize-not-started: 10Gi',
  );
});

test('an empty state is idle, and one that is not known is left alone', () => {
  assert.deepEqual(found(growing({ resizeStatus: '' }), { release: 25 }), ['warning resize-not-started: 20Gi']);
  assert.deepEqual(lenses(growing(stateOf('SomethingNewer'))), ['Bound to pv-1: 10Gi']);
});

test('a larger earlier attempt is explained', () => {
  assertOnly(
    yaml(bound({ status: { allocatedResources: { storage: '50Gi' } } })),
    'info resize-remembered: 50Gi',
    /quota counts the larger/,
  );
  assertQuiet(yaml(bound({ status: { allocatedResources: { storage: '10Gi' } } })));
});

const changing = (status, ...others) =>
  yaml(
    bound({
      spec: { volumeAttributesClassName: 'gold' },
      status: { currentVolumeAttributesClassName: 'silver', ...status },
    }),
    ...others,
  );
const modifying = (status, target = 'gold') => ({
  modifyVolumeStatus: { status, targetVolumeAttributesClassName: target },
});

test('each state of a change of attributes class is told apart', () => {
  assertOnly(
    changing(modifying('Pending')),
    'warning modify-not-started: Pending',
    /gold is pending.*Create the class/,
  );
  assertOnly(changing(modifying('InProgress')), 'info modify-in-progress: InProgress');
  assertOnly(changing({ conditions: [holds('ModifyingVolume')] }), 'info modify-in-progress: ModifyingVolume');
  assertOnly(changing(modifying('Infeasible')), 'warning modify-infeasible: Infeasible', /go back to silver/);
  assertOnly(
    changing({ ...modifying('InProgress'), conditions: [holds('ModifyVolumeError', rpc('Unavailable'))] }),
    'warning modify-failing: ModifyVolumeError',
    /gRPC 14/,
  );
  assertOnly(changing({}), 'warning modify-not-started: gold', /no resizer/);
  assertQuiet(changing({ currentVolumeAttributesClassName: 'gold' }));
});

test('a class that is written in the dump is not called missing', () => {
  const gold = named('storage.k8s.io/v1', 'VolumeAttributesClass', 'gold', {
    driverName: 'x.example.com',
    parameters: { a: 'b' },
  });
  assert.match(lenses(changing(modifying('Pending'), gold))[0], /has not found the class yet/);
});

test('an earlier target is finished first', () => {
  assertOnly(
    changing(modifying('InProgress', 'bronze')),
    'info modify-in-progress: InProgress',
    /class bronze.*before the one to gold/,
  );
});

test('a claim that is not bound has no change to wait for', () => {
  assertQuiet(yaml(claim({ spec: { volumeAttributesClassName: 'gold' }, status: { phase: 'Pending' } })));
});

test('a resize and a change of class are both reported', () => {
  const text = yaml(
    bound({
      request: '20Gi',
      spec: { volumeAttributesClassName: 'gold' },
      status: { ...stateOf('NodeResizePending'), ...modifying('Infeasible') },
    }),
  );
  assert.deepEqual(found(text), [
    'info resize-in-progress: NodeResizePending',
    'warning modify-infeasible: Infeasible',
  ]);
  assert.match(lenses(text)[0], /is infeasible.*\(and 1 more\)$/);
});
