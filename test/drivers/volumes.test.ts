import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  AZURE_DISK,
  AZURE_FILE,
  CEPHFS,
  CINDER,
  DIGITALOCEAN,
  EBS,
  EFS,
  FILESTORE,
  found,
  HETZNER,
  LONGHORN,
  NFS,
  PD,
  RBD,
  SMB,
  TOPOLVM,
  volumeOf,
} from './support';

const RWO = 'ReadWriteOnce';
const ROX = 'ReadOnlyMany';
const RWX = 'ReadWriteMany';
const modes = (...accessModes) => ({ accessModes });
const WITH_SECRET = { csi: { nodeStageSecretRef: { name: 'key', namespace: 'storage' } } };
const AZURE_ID = '/subscriptions/s/resourceGroups/g/providers/Microsoft.Compute/disks/d';
const PD_ID = 'projects/p/zones/z/disks/d';
const UUID = '1b4e28ba-2fa1-11ec-8d3d-0242ac130003';
const PROVISIONED = { 'storage.kubernetes.io/csiProvisionerIdentity': '1-driver', 'csi.storage.k8s.io/pv/name': 'a' };

// The driver, the handle, the attributes, the rest of the spec, and the one finding, if any.
const VOLUMES = [
  [EBS, 'vol-0a', { partition: '1', ...PROVISIONED }],
  [EBS, 'aws://us-east-1a/vol-0a', {}, {}, 'invalid-volume-handle'],
  ...['<volume-id>', '${VOLUME}', '{{ .Values.id }}', '[VolumeId]'].map((handle) => [EBS, handle]),
  [EBS, 'vol-0a', {}, modes(RWO, RWX), 'unsupported-access-mode'],
  [EBS, 'vol-0a', {}, { ...modes(RWX), volumeMode: 'Block' }],
  [EBS, 'local-ebs://dev/xvdbz', {}, modes(RWX)],
  [EBS, 'vol-0a', {}, { csi: { fsType: 'btrfs' } }, 'invalid-parameter-value'],
  ...['fs-0a', 'fs-0a:/dir', 'fs-0a::fsap-0b', 's3files:fs-0a:/dir:fsap-0b'].map((handle) => [
    EFS,
    handle,
    PROVISIONED,
  ]),
  [EFS, 'fsap-0b', {}, {}, 'invalid-volume-handle'],
  [EFS, 'fs-0a', { path: '/dir' }, {}, 'unknown-parameter'],
  [EFS, 'fs-0a', { encryptInTransit: 'always' }, {}, 'invalid-parameter-value'],
  [EFS, 'fs-0a', {}, modes(ROX), 'unsupported-access-mode'],
  [EFS, 'fs-0a', {}, modes(RWX, ROX)],
  [EFS, 'fs-0a', {}, { mountOptions: ['crossaccount'] }, 'unsupported-by-driver'],
  [PD, PD_ID, {}, modes(ROX)],
  [PD, PD_ID, {}, modes(RWX), 'unsupported-access-mode'],
  [PD, 'my-disk', {}, {}, 'invalid-volume-handle'],
  [AZURE_DISK, AZURE_ID, { skuname: 'PremiumV2_LRS', cachingMode: 'None', requestedsizegib: '10' }],
  [AZURE_DISK, AZURE_ID, { skuName: 'PremiumV2_LRS', cachingMode: 'ReadOnly' }, {}, 'conflicting-parameters'],
  [AZURE_DISK, AZURE_ID, {}, { ...modes(RWX), volumeMode: 'Block' }, 'unsupported-access-mode'],
  [AZURE_DISK, AZURE_ID, { maxShares: '2' }, { ...modes(RWX), volumeMode: 'Block' }],
  [AZURE_FILE, 'unique', {}, {}, 'missing-parameter'],
  [AZURE_FILE, 'unique', { sharename: 'data' }],
  [AZURE_FILE, 'group#account#data'],
  [NFS, 'unique', { server: 'nas', share: '/' }, modes(RWX)],
  [NFS, 'unique', { server: 'nas' }, {}, 'missing-parameter'],
  [NFS, 'unique', { server: 'nas', path: '/' }, {}, 'unknown-parameter'],
  [NFS, 'unique', { server: 'nas', share: '/' }, { volumeMode: 'Block' }, 'unsupported-access-mode'],
  [SMB, 'unique', undefined, {}, 'missing-parameter'],
  [FILESTORE, 'modeInstance/z/i/v', { ip: '10.0.0.2' }, {}, 'missing-parameter'],
  [FILESTORE, 'modeMultishare/a/p/r/i/s', { ip: '10.0.0.2' }],
  [RBD, 'image', { staticVolume: 'true', clusterID: 'c', pool: 'p' }, WITH_SECRET],
  [RBD, 'image', { clusterID: 'c', pool: 'p' }, WITH_SECRET, 'invalid-volume-handle'],
  [RBD, 'image', { staticVolume: 'true', clusterID: 'c', pool: 'p' }, {}, 'missing-driver-secret'],
  [RBD, `0001-0009-rook-ceph-0000000000000002-${UUID}`, { imageName: 'a', journalPool: 'p' }, WITH_SECRET],
  [CEPHFS, 'unique', { staticVolume: 'true', clusterID: 'c' }, WITH_SECRET, 'missing-parameter'],
  ...[CINDER, DIGITALOCEAN].flatMap((driver) => [
    [driver, UUID],
    [driver, 'my-volume', {}, {}, 'invalid-volume-handle'],
  ]),
  [DIGITALOCEAN, 'disk-1', {}, { metadata: { uid: UUID } }],
  [DIGITALOCEAN, 'disk-1', {}, { status: { phase: 'Bound' } }],
  [HETZNER, '1234'],
  [HETZNER, 'my-volume', {}, {}, 'invalid-volume-handle'],
  [TOPOLVM, UUID, {}, modes(RWX), 'unsupported-access-mode'],
  [LONGHORN, 'data', { anything: 'goes' }, modes(RWX)],
  ['csi.example.com', 'any', { anything: 'goes' }, modes(RWX)],
];

for (const [driver, handle, attributes, spec, code] of VOLUMES) {
  test(`a volume of ${driver} ${JSON.stringify([handle, attributes, spec])}: ${code ?? 'sound'}`, () => {
    const codes = found(volumeOf(driver, handle, attributes, spec)).map((line) => line.split(':')[0]);
    assert.deepEqual(codes, code ? [`warning ${code}`] : []);
  });
}
