import assert from 'node:assert/strict';
import { test } from 'node:test';
import { driverHelp } from '../../server/src/ide/help/drivers';
import { accept, CLASS, hoverAt, labelsAt } from '../ide/support';

const HELP = { providers: [driverHelp] };
const under = (provisioner, lines) => `${CLASS}provisioner: ${provisioner}\nparameters:\n  ${lines}\n`;
const labels = (text) => labelsAt(text, HELP);

test('driver names are completed wherever one goes', () => {
  assert.equal(labels(`${CLASS}provisioner: $0\n`).length, 21);
  assert.ok(
    labels('apiVersion: v1\nkind: PersistentVolume\nspec:\n  csi:\n    driver: $0\n').includes('nfs.csi.k8s.io'),
  );
  const forAttributes = labels('apiVersion: storage.k8s.io/v1\nkind: VolumeAttributesClass\ndriverName: $0\n');
  assert.ok(forAttributes.includes('ebs.csi.aws.com') && !forAttributes.includes('nfs.csi.k8s.io'));
});

test("keys are the driver's own, the required first, without those that are written or retired", () => {
  const keys = labels(under('ebs.csi.aws.com', 'Type: gp3\n  tagSpecification_1: a=b\n  $0'));
  for (const key of ['iops', 'tagSpecification_2', 'csi.storage.k8s.io/fstype']) assert.ok(keys.includes(key), key);
  for (const key of ['type', 'fsType', 'blockExpress', 'skuName']) assert.ok(!keys.includes(key), key);
  assert.deepEqual(labels(under('rook-ceph.cephfs.csi.ceph.com', '$0')).slice(0, 2), ['clusterID', 'fsName']);
});

test('an unknown driver is offered the reserved keys alone', () => {
  const keys = labels(under('csi.example.com', '$0'));
  assert.equal(keys.length, 17);
  assert.ok(keys.every((key) => key.startsWith('csi.storage.k8s.io/')));
});

test('values are completed, and a boolean is quoted', () => {
  assert.deepEqual(labels(under('disk.csi.azure.com', 'cachingmode: $0')), ['None', 'ReadOnly', 'ReadWrite']);
  assert.deepEqual(labels(under('ebs.csi.aws.com', 'csi.storage.k8s.io/fstype: $0')), ['ext3', 'ext4', 'xfs', 'ntfs']);
  assert.match(accept(under('ebs.csi.aws.com', 'encrypted: $0'), 'true', HELP), /encrypted: "true"/);
  assert.ok(
    labels(
      `${CLASS}provisioner: ebs.csi.aws.com\nallowedTopologies:\n- matchLabelExpressions:\n  - key: $0\n`,
    ).includes('topology.ebs.csi.aws.com/zone'),
  );
});

test("a static volume gets its driver's attributes, and the form of its handle", () => {
  const volume = (driver, lines) =>
    `apiVersion: v1\nkind: PersistentVolume\nspec:\n  csi:\n    driver: ${driver}\n    ${lines}\n`;
  assert.deepEqual(labels(volume('smb.csi.k8s.io', 'volumeAttributes:\n      $0')), ['source', 'subDir']);
  assert.match(hoverAt(volume('csi.hetzner.cloud', 'volumeHandle: 12$03'), HELP).text, /numeric ID/);
});

test('hover says where the facts come from documentation alone', () => {
  assert.match(hoverAt(`${CLASS}provisioner: ebs.csi.$0eks.amazonaws.com\n`, HELP).text, /code is not public/);
});

test('hover explains drivers, keys and values', () => {
  const words = (text) => hoverAt(text, HELP).text;
  assert.match(words(`${CLASS}provisioner: ebs.$0csi.aws.com\n`), /\*\*Amazon EBS\*\*\n\nBlock disks/);
  assert.match(words(`${CLASS}provisioner: kubernetes.io/$0aws-ebs\n`), /`ebs\.csi\.aws\.com` does its work/);
  assert.match(
    words(under('ebs.csi.aws.com', 'enc$0rypted: "true"')),
    /Encrypts the volume at rest[^]*"True"[^]*Default: `false`/,
  );
  assert.match(words(under('ebs.csi.aws.com', 'type: i$0o2')), /`io2`: More durable SSD/);
  assert.match(
    words(under('csi.example.com', 'csi.storage.k8s.io/node-st$0age-secret-name: a')),
    /Secret that the driver is given for mounting volumes on a node/,
  );
});
