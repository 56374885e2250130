import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { driverRules } from '../../server/src/rules/drivers';
import { diagnose } from '../support/fixtures';
import { pv, pvc } from '../support/storage';

const CODES = new Set(driverRules.checks.flatMap(({ rules }) => rules.map(({ code }) => code)));

export const findings = (text, options?) =>
  diagnose(text, options).filter(({ code }) => CODES.has(code) || code === 'internal-error');

/** The findings about drivers, each as `severity code: underlined text`. */
export const found = (text, options?) =>
  findings(text, options).map(({ severity, code, under }) => `${severity} ${code}: ${under}`);

export function assertOnly(text, expected, message = /./, options = undefined) {
  assert.deepEqual(found(text, options), [expected]);
  assert.match(findings(text, options)[0].message, message);
}

export const assertQuiet = (text, options?) => assert.deepEqual(found(text, options), []);

const manifest = (apiVersion, kind, name, fields) =>
  stringify({ apiVersion, kind, metadata: { name }, ...fields }, { version: '1.1', lineWidth: 0 });

export const claimOf = (spec = {}) => pvc('db', { storageClassName: 'fast', ...spec });

export const volumeOf = (driver, volumeHandle, volumeAttributes?, { csi = {}, ...spec } = {}) =>
  pv('pv-1', { storageClassName: 'fast', csi: { driver, volumeHandle, volumeAttributes, ...csi }, ...spec });

export const EBS = 'ebs.csi.aws.com';
export const EFS = 'efs.csi.aws.com';
export const PD = 'pd.csi.storage.gke.io';
export const AZURE_DISK = 'disk.csi.azure.com';
export const AZURE_FILE = 'file.csi.azure.com';
export const RBD = 'rbd.csi.ceph.com';
export const CEPHFS = 'cephfs.csi.ceph.com';
export const NFS = 'nfs.csi.k8s.io';
export const LONGHORN = 'driver.longhorn.io';
export const VSPHERE = 'csi.vsphere.vmware.com';

export const SMB = 'smb.csi.k8s.io';
export const EKS_AUTO = 'ebs.csi.eks.amazonaws.com';
export const FILESTORE = 'filestore.csi.storage.gke.io';
export const CINDER = 'cinder.csi.openstack.org';
export const PORTWORX = 'pxd.portworx.com';
export const TOPOLVM = 'topolvm.io';
export const ZFS = 'zfs.csi.openebs.io';
export const LVM = 'local.csi.openebs.io';
export const HETZNER = 'csi.hetzner.cloud';
export const DIGITALOCEAN = 'dobs.csi.digitalocean.com';

export const secret = (id) => ({
  [`csi.storage.k8s.io/${id}secret-name`]: 'key',
  [`csi.storage.k8s.io/${id}secret-namespace`]: 'storage',
});

/** What each driver needs before it provisions anything. */
const LEAST = {
  [EFS]: { provisioningMode: 'efs-ap', fileSystemId: 'fs-1', directoryPerms: '700' },
  [RBD]: { clusterID: 'c', pool: 'p', ...secret('') },
  [CEPHFS]: { clusterID: 'c', fsName: 'f', ...secret('') },
  [NFS]: { server: 'nas', share: '/' },
  [SMB]: { source: '//nas/share' },
  [ZFS]: { poolname: 'tank' },
};

/** A sound class with these parameters added; `undefined` takes one away. */
export function classOf(provisioner, parameters = {}, rest = {}) {
  const fields = {
    provisioner,
    volumeBindingMode: 'WaitForFirstConsumer',
    ...rest,
    parameters: { ...LEAST[provisioner], ...parameters },
  };
  return manifest('storage.k8s.io/v1', 'StorageClass', 'fast', fields);
}

export const attributesOf = (driverName, parameters) =>
  manifest('storage.k8s.io/v1', 'VolumeAttributesClass', 'gold', { driverName, parameters });

export const snapshotClassOf = (driver, parameters) =>
  manifest('snapshot.storage.k8s.io/v1', 'VolumeSnapshotClass', 'nightly', {
    driver,
    deletionPolicy: 'Delete',
    parameters,
  });

export const groupSnapshotClassOf = (driver, parameters) =>
  manifest('groupsnapshot.storage.k8s.io/v1', 'VolumeGroupSnapshotClass', 'nightly', {
    driver,
    deletionPolicy: 'Delete',
    parameters,
  });
