import assert from 'node:assert/strict';
import { test } from 'node:test';
import { referenceHelp } from '../../server/src/ide/help/references';
import { hoverAt, labelsAt } from '../ide/support';
import { diagnose, fixed } from '../support/fixtures';
import { groupSnapshotClassOf } from './support';

const head = (kind, version = 'v1') =>
  `apiVersion: groupsnapshot.storage.k8s.io/${version}\nkind: ${kind}\nmetadata:\n  name: a\n`;
const group = (spec) => `${head('VolumeGroupSnapshot')}spec:\n  ${spec}\n`;
const HELP = { providers: [referenceHelp] };
const SOURCE = 'source: {selector: {matchLabels: {app: db}}}';
const found = (text) => diagnose(text).map(({ severity, code, path }) => `${severity} ${code} ${path}`);

test('a group snapshot takes exactly one source', () => {
  assert.deepEqual(found(group(SOURCE)), []);
  assert.deepEqual(found(group('source: {}')), ['error missing-field spec.source']);
  assert.deepEqual(found(group('source: {selector: {}, volumeGroupSnapshotContentName: c}')), [
    'error conflicting-fields spec.source',
  ]);
  assert.deepEqual(found(fixed(group('volumeGroupSnapshotClassName: c'), 'missing-field')), []);
});

test('the status of a content has the list of its own version', () => {
  const content = (version) =>
    `${head('VolumeGroupSnapshotContent', version)}spec:
  driver: csi.example.com
  deletionPolicy: Retain
  source: {volumeHandles: [v]}
  volumeGroupSnapshotRef: {name: a, namespace: b}
status:
  volumeSnapshotInfoList: [{volumeHandle: v}]
`;
  assert.deepEqual(found(content('v1beta2')), []);
  assert.deepEqual(found(content('v1beta1')), [
    'warning deprecated-api-version apiVersion',
    'error forbidden-field status.volumeSnapshotInfoList',
  ]);
});

test('a group snapshot refers to its class', () => {
  const withClass = (name) =>
    `${groupSnapshotClassOf('csi.example.com')}---\n${group(`${SOURCE}\n  volumeGroupSnapshotClassName: ${name}`)}`;
  assert.deepEqual(found(withClass('nightly')), []);
  assert.deepEqual(labelsAt(withClass('$0'), HELP), ['nightly']);
  assert.match(hoverAt(withClass('nigh$0tly'), HELP).text, /deletion policy[^]*Delete/i);
  assert.deepEqual(found(withClass('nigthly')), ['hint reference-not-found spec.volumeGroupSnapshotClassName']);
});

test('fields are completed and explained', () => {
  assert.deepEqual(labelsAt(group('source:\n    $0')).sort(), ['selector', 'volumeGroupSnapshotContentName']);
  assert.deepEqual(labelsAt(`${head('VolumeGroupSnapshotClass')}deletionPolicy: $0\n`), ['Delete', 'Retain']);
  assert.match(hoverAt(group('source:\n    sel$0ector: {}')).text, /Picks the claims of this namespace/);
});
