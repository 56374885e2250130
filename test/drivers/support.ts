import { named, yaml } from '../status/support';

export const [EBS, EFS, PD, AZURE_DISK, AZURE_FILE] = [
  'ebs.csi.aws.com',
  'efs.csi.aws.com',
  'pd.csi.storage.gke.io',
  'disk.csi.azure.com',
  'file.csi.azure.com',
];
export const [RBD, CEPHFS, NFS, LONGHORN, VSPHERE] = [
  'rbd.csi.ceph.com',
  'cephfs.csi.ceph.com',
  'nfs.csi.k8s.io',
  'driver.longhorn.io',
  'csi.vsphere.vmware.com',
];

export const secret = (id) => ({
  [`csi.storage.k8s.io/${id}secret-name`]: 'key',
  [`csi.storage.k8s.io/${id}secret-namespace`]: 'storage',
});

/** What each driver needs before it provisions anything. */
const LEAST = {
  [EFS]: { provisioningMode: 'efs-ap', fileSystemId: 'fs-1' },
  [RBD]: { clusterID: 'c', pool: 'p', ...secret('') },
  [CEPHFS]: { clusterID: 'c', fsName: 'f', ...secret('') },
  [NFS]: { server: 'nas' },
};

/** A sound class with these parameters added; `undefined` takes one away. */
export function classOf(provisioner, parameters = {}, rest = {}) {
  const fields = {
    provisioner,
    volumeBindingMode: 'WaitForFirstConsumer',
    ...rest,
    parameters: { ...LEAST[provisioner], ...parameters },
  };
  return yaml(named('storage.k8s.io/v1', 'StorageClass', 'fast', fields));
}

export const attributesOf = (driverName, parameters) =>
  yaml(named('storage.k8s.io/v1', 'VolumeAttributesClass', 'gold', { driverName, parameters }));

export const snapshotClassOf = (driver, parameters) =>
  yaml(
    named('snapshot.storage.k8s.io/v1', 'VolumeSnapshotClass', 'nightly', {
      driver,
      deletionPolicy: 'Delete',
      parameters,
    }),
  );
