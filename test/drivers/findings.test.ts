import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  assertOnly,
  assertQuiet,
  findings,
  found,
  groupSnapshotClassOf,
  attributesOf,
  AZURE_DISK,
  AZURE_FILE,
  CEPHFS,
  classOf,
  EBS,
  EFS,
  LONGHORN,
  NFS,
  PD,
  RBD,
  secret,
  snapshotClassOf,
} from './support';

const OTHER = 'csi.example.com';
const [NAME] = Object.keys(secret('node-stage-'));

test('a message names the key, the effect and the remedy', () => {
  assertOnly(
    classOf(EBS, { encrypted: 'True' }),
    'warning misread-parameter-value: "True"',
    /^encrypted: "True" is silently read by the Amazon EBS driver as false\. Write "true"\.$/,
  );
  assertOnly(
    classOf(NFS, { mountOptions: 'hard' }),
    'warning unknown-parameter: mountOptions',
    /get no volume\. Use the class's own field mountOptions/,
  );
});

test('an unknown key is removed only where the driver refuses it, and not by choice of the editor', () => {
  const fixesFor = (driver) => findings(classOf(driver, { colour: 'blue' }))[0].fixes();
  assert.deepEqual(fixesFor(LONGHORN), []);
  assert.deepEqual(
    fixesFor(EBS).map(({ safe, preferred }) => Boolean(safe || preferred)),
    [false],
  );
});

test('no value is guessed between two that are as near', () => {
  for (const [driver, parameters] of [
    [AZURE_FILE, { skuName: 'Premium_GRS' }],
    [EBS, { type: 'gp4' }],
  ])
    assert.deepEqual(findings(classOf(driver, parameters))[0].fixes(), []);
});

test('a group snapshot class has its own keys and tokens', () => {
  const named = (token) => ({
    ...secret('group-snapshotter-'),
    'csi.storage.k8s.io/group-snapshotter-secret-name': token,
  });
  assertQuiet(groupSnapshotClassOf(OTHER, named('${volumegroupsnapshot.name}')));
  assertOnly(
    groupSnapshotClassOf(OTHER, named('${volumesnapshot.name}')),
    'warning invalid-parameter-value: ${volumesnapshot.name}',
  );
  assertOnly(
    groupSnapshotClassOf(CEPHFS, { clusterID: 'c' }),
    'warning missing-parameter: parameters',
    /^fsName.*group snapshots/,
  );
});

test('what a template or a patch may add is not missed', () => {
  const incomplete = classOf(EFS, { fileSystemId: undefined, [NAME]: 'key' });
  assert.equal(found(incomplete).length, 2);
  assertQuiet(`${incomplete}  {{- toYaml .Values.parameters | nindent 2 }}\n`);
  assertQuiet(`# kubestow: patch\n${incomplete}`);
  const kustomization =
    'resources: [manifest.yaml]\npatches:\n- path: id.yaml\n  target: {kind: StorageClass, name: fast}\n';
  assertQuiet(incomplete, { files: { 'kustomization.yaml': kustomization } });
});

test('attributes classes and snapshot classes have keys of their own', () => {
  assertQuiet(attributesOf(EBS, { type: 'gp3', iops: '4000', tagDeletion_1: 'old' }));
  assertOnly(attributesOf(EBS, { IOPS: '4000' }), 'warning unknown-parameter: IOPS', /Did you mean iops/);
  assertOnly(attributesOf(PD, { throughput: '250' }), 'warning misread-parameter-value: "250"');
  assertQuiet(attributesOf(AZURE_DISK, { DiskIOPSReadWrite: '4000', cachingMode: 'None' }));
  assertOnly(attributesOf(NFS, { a: 'b' }), `warning unsupported-by-driver: ${NFS}`);
  assertQuiet(attributesOf(CEPHFS, { a: 'b' }));
  assertOnly(
    snapshotClassOf(PD, { 'snapshot-type': 'image' }),
    'warning invalid-parameter-value: image',
    /snapshots of this class fail/,
  );
  assertQuiet(snapshotClassOf(RBD, { clusterID: 'c', ...secret('snapshotter-') }));
  assertOnly(
    snapshotClassOf(OTHER, { 'csi.storage.k8s.io/snapshotter-secret-name': 'key' }),
    'warning incomplete-secret-pair: csi.storage.k8s.io/snapshotter-secret-name',
  );
});
