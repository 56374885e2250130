// Stands in for a CSI driver and a kubelet: it makes, grows, copies and deletes disks, which are entries of a map.
import { apiPathOf } from './mirror';
import { until } from './waiting';

const DRIVER = 'disk.example.com';
const MERGE = 'application/merge-patch+json';

export function driveDisks({ request }) {
  /** The data on each disk, by the name of its volume. A new disk holds the uid of its first claim. */
  const disks = new Map();
  const provisioned = new Set();
  const volumePath = (name) => `/api/v1/persistentvolumes/${name}`;

  async function provision({ metadata: { name, namespace, uid }, spec }) {
    // As in a cluster, the binder first looks for a volume that exists, and only then asks the driver.
    const volumeName = `pvc-${uid}-${namespace}`;
    provisioned.add(uid);
    disks.set(volumeName, uid);
    await request('POST', '/api/v1/persistentvolumes', {
      metadata: { name: volumeName, annotations: { 'pv.kubernetes.io/provisioned-by': DRIVER } },
      spec: {
        accessModes: spec.accessModes,
        capacity: spec.resources.requests,
        storageClassName: spec.storageClassName,
        persistentVolumeReclaimPolicy: 'Delete',
        claimRef: { name, namespace, uid },
        csi: { driver: DRIVER, volumeHandle: volumeName },
      },
    });
  }

  async function onClaim(claim) {
    const { metadata, spec, status } = claim;
    const isAskedFor = metadata.annotations?.['volume.kubernetes.io/storage-provisioner'] === DRIVER;
    if (isAskedFor && !spec.volumeName && !provisioned.has(metadata.uid)) await provision(claim);
    const capacity = spec.resources.requests;
    if (status.phase === 'Bound' && parseInt(capacity.storage) > parseInt(status.capacity.storage)) {
      await request('PATCH', volumePath(spec.volumeName), { spec: { capacity } }, MERGE);
      await request('PATCH', `${apiPathOf(claim)}/status`, { status: { capacity } }, MERGE);
    }
  }

  async function onVolume({ metadata, spec, status }) {
    if (!provisioned.has(spec.claimRef?.uid) && !disks.has(metadata.name)) disks.set(metadata.name, metadata.uid);
    if (status.phase !== 'Released' || spec.persistentVolumeReclaimPolicy !== 'Delete') return;
    disks.set(metadata.name, undefined);
    await request('DELETE', volumePath(metadata.name));
  }

  /** Runs a pod whose command is `cp -a FROM/. TO/`, once both of its claims are bound. */
  async function onPod(pod) {
    const { command = [], volumeMounts } = pod.spec.containers[0];
    if (command[0] !== 'cp' || pod.status.phase !== 'Pending' || pod.metadata.deletionTimestamp) return;
    const diskAt = async (path) => {
      const mount = volumeMounts.find(({ mountPath }) => path.startsWith(`${mountPath}/`));
      const name = pod.spec.volumes.find((volume) => volume.name === mount.name).persistentVolumeClaim.claimName;
      const claimPath = apiPathOf({ kind: 'PersistentVolumeClaim', metadata: { ...pod.metadata, name } });
      return until(async () => (await request('GET', claimPath)).body.spec?.volumeName);
    };
    disks.set(await diskAt(command.at(-1)), disks.get(await diskAt(command.at(-2))));
    await request('PATCH', `${apiPathOf(pod)}/status`, { status: { phase: 'Succeeded' } }, MERGE);
  }

  const handlers = { PersistentVolumeClaim: onClaim, PersistentVolume: onVolume, Pod: onPod };
  return { disks, onChange: (object) => handlers[object.kind]?.(object) };
}
