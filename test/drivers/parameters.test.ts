import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'yaml';
import { fixed } from '../support/fixtures';
import {
  assertQuiet,
  found,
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
  VSPHERE,
  SMB,
  EKS_AUTO,
  FILESTORE,
  CINDER,
  PORTWORX,
  TOPOLVM,
  ZFS,
  LVM,
  HETZNER,
  DIGITALOCEAN,
} from './support';

const OTHER = 'csi.example.com';
const FS_TYPE = 'csi.storage.k8s.io/fstype';
const [NAME, NAMESPACE] = Object.keys(secret('node-stage-'));

// The driver, its parameters, the one finding, and the parameters that the first fix leaves.
const FAULTS = [
  [OTHER, { 'csi.storage.k8s.io/fsType': 'xfs' }, 'warning unknown-reserved-parameter', { [FS_TYPE]: 'xfs' }],
  [OTHER, { 'csi.storage.k8s.io.fstype': 'xfs' }, 'warning unknown-reserved-parameter', { [FS_TYPE]: 'xfs' }],
  [EBS, { type: 'gp3', 'csi.storage.k8s.io/pvc/name': 'x' }, 'warning unknown-reserved-parameter', { type: 'gp3' }],
  [OTHER, { [NAME]: 'key', [`${NAMESPACE}s`]: 'storage' }, 'warning unknown-reserved-parameter', secret('node-stage-')],
  [
    OTHER,
    { ...secret('provisioner-'), [NAME]: 'key' },
    'warning incomplete-secret-pair',
    { ...secret('provisioner-'), ...secret('node-stage-') },
  ],
  [
    OTHER,
    { [NAMESPACE]: 'storage' },
    'warning incomplete-secret-pair',
    { [NAMESPACE]: 'storage', [NAME]: '<secret-name>' },
  ],
  [OTHER, { [NAME]: '', [NAMESPACE]: 'storage' }, 'warning incomplete-secret-pair'],
  [
    OTHER,
    { [NAME]: '${pvc.metadata.name}', [NAMESPACE]: 'a' },
    'warning invalid-parameter-value',
    { [NAME]: '${pvc.name}', [NAMESPACE]: 'a' },
  ],
  [OTHER, { [NAME]: 'a', [NAMESPACE]: '${pvc.name}' }, 'warning invalid-parameter-value'],
  [
    OTHER,
    { csiNodeStageSecretName: 'key', [NAMESPACE]: 'storage' },
    'info deprecated-parameter',
    secret('node-stage-'),
  ],
  [
    OTHER,
    { csiNodeStageSecretName: 'key', ...secret('node-stage-') },
    'warning conflicting-parameters',
    secret('node-stage-'),
  ],
  ...[OTHER, EBS, PD].map((driver) => [
    driver,
    { FsType: 'xfs', [FS_TYPE]: 'xfs' },
    'warning conflicting-parameters',
    { [FS_TYPE]: 'xfs' },
  ]),

  [EBS, { encripted: 'true' }, 'warning unknown-parameter', { encrypted: 'true' }],
  [EBS, { tagspecification_1: 'a=b' }, 'warning unknown-parameter', { tagSpecification_1: 'a=b' }],
  [EBS, { constructor: 'x', type: 'gp3' }, 'warning unknown-parameter', { type: 'gp3' }],
  [EBS, { reclaimPolicy: 'Retain' }, 'warning unknown-parameter'],
  [EBS, { fsType: 'xfs' }, 'info deprecated-parameter', { [FS_TYPE]: 'xfs' }],
  [EBS, { [FS_TYPE]: 'ext5' }, 'warning invalid-parameter-value'],
  [EBS, { type: 'GP3', throughput: '250' }, 'warning invalid-parameter-value', { type: 'gp3', throughput: '250' }],
  ...['True', 'yes', 'TRUE', '1'].map((encrypted) => [
    EBS,
    { encrypted },
    'warning misread-parameter-value',
    { encrypted: 'true' },
  ]),
  [EBS, { throughput: '250Mi' }, 'warning invalid-parameter-value'],
  [EBS, { blockSize: '4 k' }, 'warning invalid-parameter-value'],
  [EBS, { type: 'gp2', iops: '3000' }, 'warning ineffective-parameter', { type: 'gp2' }],
  [EBS, { [FS_TYPE]: 'xfs', bytesPerInode: '4096' }, 'warning ineffective-parameter'],
  [EBS, { iops: '3000', iopsPerGB: '50' }, 'warning conflicting-parameters', { iops: '3000' }],
  [EBS, { type: 'io1' }, 'warning missing-parameter', { type: 'io1', iops: '<iops>' }],
  [EBS, { ext4ClusterSize: '16384' }, 'warning missing-parameter', { ext4ClusterSize: '16384', ext4BigAlloc: 'true' }],

  [
    EFS,
    { provisioningMode: undefined },
    'warning missing-parameter',
    { provisioningMode: 'efs-ap', fileSystemId: 'fs-1', directoryPerms: '700' },
  ],
  [
    EFS,
    { fileSystemId: undefined, fileSystemID: 'fs-1' },
    'warning unknown-parameter',
    { provisioningMode: 'efs-ap', fileSystemId: 'fs-1', directoryPerms: '700' },
  ],
  [EFS, { fileSystemIdSecretRef: 'a/b/c' }, 'warning conflicting-parameters'],
  [EFS, { gidRangeStart: '1000' }, 'warning missing-parameter'],
  [EFS, { gidRangeStart: '2000', gidRangeEnd: '1000' }, 'warning conflicting-parameters'],
  [EFS, { ensureUniqueDirectory: 'no' }, 'warning misread-parameter-value'],
  [EFS, { reuseAccessPoint: 'yes' }, 'warning invalid-parameter-value'],
  [EFS, { colour: 'blue' }, 'hint unknown-parameter'],

  [PD, { fsType: 'xfs' }, 'warning unknown-parameter', { [FS_TYPE]: 'xfs' }],
  [PD, { zone: 'us-east1-b' }, 'warning unknown-parameter'],
  [
    PD,
    { 'provisioned-throughput-on-create': '250' },
    'warning misread-parameter-value',
    { 'provisioned-throughput-on-create': '250Mi' },
  ],
  [PD, { 'data-cache-size': '50GiB' }, 'warning invalid-parameter-value', { 'data-cache-size': '50Gi' }],
  [PD, { 'replication-type': 'regional' }, 'warning invalid-parameter-value'],
  [PD, { 'enable-confidential-storage': 'TRUE' }, 'warning missing-parameter'],

  [AZURE_DISK, { skuname: 'PREMIUM_LRS' }, 'warning invalid-parameter-value', { skuname: 'Premium_LRS' }],
  [
    AZURE_DISK,
    { storageaccounttype: 'PremiumV2_LRS', cachingMode: 'ReadOnly' },
    'warning conflicting-parameters',
    { storageaccounttype: 'PremiumV2_LRS', cachingMode: 'None' },
  ],
  [AZURE_DISK, { maxShares: '0' }, 'warning invalid-parameter-value'],
  [AZURE_DISK, { enableBursting: 'yes' }, 'warning misread-parameter-value'],
  [AZURE_FILE, { protocol: 'nfs', skuName: 'Standard_LRS' }, 'warning conflicting-parameters'],
  [AZURE_FILE, { enableMultichannel: 'true', skuName: 'Standard_LRS' }, 'warning conflicting-parameters'],
  [
    AZURE_FILE,
    { mountWithManagedIdentity: 'true', mountWithWorkloadIdentityToken: 'True' },
    'warning conflicting-parameters',
  ],
  [AZURE_FILE, { matchTags: 'true', storageAccount: 'a' }, 'warning conflicting-parameters', { matchTags: 'true' }],
  [AZURE_FILE, { mountPermissions: '0789' }, 'warning invalid-parameter-value'],

  [RBD, { pool: undefined }, 'warning missing-parameter'],
  [RBD, { clusterID: undefined, clusterId: 'c' }, 'warning unknown-parameter'],
  [RBD, { mapOption: 'x' }, 'hint unknown-parameter'],
  ...['layering, exclusive-lock', 'layering,fast-diff', ''].map((imageFeatures) => [
    RBD,
    { imageFeatures },
    'warning invalid-parameter-value',
  ]),
  [RBD, { imageFeatures: 'exclusive-lock,journaling' }, 'warning missing-parameter'],
  [RBD, { objectSize: '3000' }, 'warning invalid-parameter-value'],
  [RBD, { topologyConstrainedPools: '[{' }, 'warning invalid-parameter-value'],
  [CEPHFS, { fsName: '' }, 'warning missing-parameter'],

  [NFS, { share: undefined, path: '/export' }, 'warning unknown-parameter', { server: 'nas', share: '/export' }],
  [NFS, { server: undefined, share: '/' }, 'warning missing-parameter'],
  [
    NFS,
    { subDir: 'data/' },
    'warning shared-subdirectory',
    { server: 'nas', share: '/', subDir: 'data/${pv.metadata.name}' },
  ],
  [NFS, { subDir: '${pvc.metadata.name}' }, 'warning shared-subdirectory'],
  [NFS, { subDir: 'data', onDelete: 'archive' }, 'info shared-subdirectory'],
  [
    NFS,
    { subDir: '${pv.name}' },
    'warning misread-parameter-value',
    { server: 'nas', share: '/', subDir: '${pv.metadata.name}' },
  ],

  [LONGHORN, { numberOfReplica: '2' }, 'warning unknown-parameter', { numberOfReplicas: '2' }],
  [LONGHORN, { numberOfReplicas: '21' }, 'warning invalid-parameter-value'],
  [
    LONGHORN,
    { dataLocality: 'strict-local', numberOfReplicas: '3' },
    'warning conflicting-parameters',
    { dataLocality: 'strict-local', numberOfReplicas: '1' },
  ],
  [VSPHERE, { datastore: 'ds' }, 'warning unknown-parameter'],
  [VSPHERE, { 'datastore-migrationparam': 'ds' }, 'warning missing-parameter'],

  [EBS, { type: 'io1', iops: '' }, 'warning invalid-parameter-value'],
  [EBS, { type: 'gp3', throughput: null }, 'warning invalid-parameter-value', { type: 'gp3' }],
  [EFS, { reuseAccessPoint: '' }, 'warning invalid-parameter-value'],
  [PD, { 'provisioned-iops-on-create': '' }, 'warning invalid-parameter-value'],
  [AZURE_FILE, { mountPermissions: '' }, 'warning invalid-parameter-value'],
  [LONGHORN, { numberOfReplicas: '' }, 'warning invalid-parameter-value'],

  [
    EFS,
    { directoryPerms: undefined },
    'warning missing-parameter',
    { provisioningMode: 'efs-ap', fileSystemId: 'fs-1', directoryPerms: '700' },
  ],
  [EFS, { directoryPerms: 'rwx' }, 'warning invalid-parameter-value'],
  [NFS, { share: undefined }, 'warning missing-parameter'],
  [RBD, { encrypted: 'true', encryptionKeySize: '512' }, 'warning ineffective-parameter'],

  [SMB, { source: undefined, onDelete: 'retain' }, 'warning missing-parameter'],
  [SMB, { createSubDir: 'true' }, 'warning unknown-parameter'],
  [EKS_AUTO, { type: 'GP3' }, 'warning invalid-parameter-value', { type: 'gp3' }],
  [EKS_AUTO, { colour: 'blue' }, 'hint unknown-parameter'],
  [
    FILESTORE,
    { 'connect-mode': 'direct_peering' },
    'warning invalid-parameter-value',
    { 'connect-mode': 'DIRECT_PEERING' },
  ],
  [FILESTORE, { location: 'us-east1-b' }, 'warning unknown-parameter'],
  [FILESTORE, { multishare: 'true', tier: 'zonal' }, 'warning conflicting-parameters'],
  [CINDER, { volumeType: 'ssd' }, 'warning unknown-parameter', { type: 'ssd' }],
  [PORTWORX, { repl: 'three' }, 'warning invalid-parameter-value'],
  [PORTWORX, { io_profil: 'db' }, 'hint unknown-parameter', { io_profile: 'db' }],
  [TOPOLVM, { 'device-class': 'ssd' }, 'warning unknown-parameter', { 'topolvm.io/device-class': 'ssd' }],
  [ZFS, { poolname: undefined, fstype: 'zfs' }, 'warning missing-parameter'],
  [ZFS, { compression: 'zstd-20' }, 'warning invalid-parameter-value'],
  [LVM, { thinProvision: 'true' }, 'warning invalid-parameter-value'],
  [HETZNER, { fsformatoptions: '-i 4096' }, 'warning unknown-parameter', { fsFormatOptions: '-i 4096' }],
  [DIGITALOCEAN, { region: 'fra1' }, 'hint unknown-parameter'],
];

for (const [driver, parameters, finding, afterFix] of FAULTS) {
  test(`${driver} ${JSON.stringify(parameters)}: ${finding}`, () => {
    const text = classOf(driver, parameters);
    assert.deepEqual(
      found(text).map((line) => line.split(':')[0]),
      [finding],
    );
    if (!afterFix) return;
    const mended = fixed(text, finding.split(' ')[1]);
    assert.deepEqual(parse(mended).parameters, afterFix);
    assertQuiet(mended);
  });
}

const SOUND = [
  [OTHER, { anything: 'goes', fsType: 'xfs', encrypted: 'True' }],
  [OTHER, { [NAME]: "${pvc.annotations['example.com/key']}", [NAMESPACE]: '${pvc.namespace}' }],
  ['kubernetes.io/no-provisioner', { 'csi.storage.k8s.io/x': 'y' }],
  [EBS, { TYPE: 'io2', iopspergb: '50', tagSpecification_7: 'a=b', encrypted: 'False' }],
  [EBS, { encrypted: 'True', kmsKeyId: 'arn' }],
  ...['<type>', '${TYPE}', '{{ .Values.type }}', 'VOLUME_TYPE'].map((open) => [
    EBS,
    { type: open, iops: open, encrypted: open, [FS_TYPE]: open },
  ]),
  [EFS, { provisioningMode: undefined, fileSystemId: undefined, directoryPerms: undefined }],
  [EFS, { subPathPattern: '${.PVC.namespace}/${.PVC.name}', ensureUniqueDirectory: 'False' }],
  [PD, { type: 'PD-SSD', 'provisioned-iops-on-create': '10k', 'provisioned-throughput-on-create': '262144000' }],
  [AZURE_DISK, { skuName: 'UltraSSD_LRS', fsType: 'XFS', 'device-setting/queue/scheduler': 'none' }],
  [AZURE_FILE, { protocol: 'nfs', mountWithManagedIdentity: 'true', mountWithOAuthToken: 'false' }],
  [RBD, { imageFormat: '2', imageFeatures: 'layering,exclusive-lock,object-map,fast-diff', fstype: 'xfs' }],
  [NFS, { subDir: '${pvc.metadata.namespace}/${pvc.metadata.name}' }],
  [EBS, { type: '', encrypted: '', kmsKeyId: '' }],
  [NFS, { mountPermissions: '' }],
  [AZURE_FILE, { shareName: '${pvc.metadata.namespace}-${pvc.metadata.name}' }],
  [VSPHERE, { storagePolicyID: 'id', StorageTopologyType: 'Zonal' }],
  [PORTWORX, { repl: '3', priority_io: 'HIGH', team: 'shop' }],
  [HETZNER, { Labels: 'team=shop' }],
  [ZFS, { fsType: 'zfs', compression: 'zstd-19', thinProvision: 'yes' }],
  [NFS, { subdir: 'data', ondelete: 'Retain' }],
  [LONGHORN, { dataLocality: 'strict-local', fromBackup: '', dataEngine: 'v3' }],
];

for (const [driver, parameters] of SOUND)
  test(`${driver} ${JSON.stringify(parameters)} is sound`, () => assertQuiet(classOf(driver, parameters)));
