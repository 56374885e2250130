// Objects that refer to each other, as YAML. What is left undefined is not written.
import { stringify } from 'yaml';
import { Service } from '../../server/src/service';

const yaml = (apiVersion, kind, metadata, body) =>
  stringify({ apiVersion, kind, metadata, ...body }, { aliasDuplicateObjects: false });
const STORAGE = 'storage.k8s.io/v1';
const SNAPSHOT = 'snapshot.storage.k8s.io/v1';

export const DRIVER = 'disk.example.com';
export const STATIC = 'kubernetes.io/no-provisioner';
export const IS_DEFAULT = { annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } };

export const pvc = (name, { size = '1Gi', metadata, status, ...spec } = {}) =>
  yaml(
    'v1',
    'PersistentVolumeClaim',
    { name, ...metadata },
    { spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: size } }, ...spec }, status },
  );

export const pv = (name, { size = '1Gi', metadata, status, ...spec } = {}) =>
  yaml(
    'v1',
    'PersistentVolume',
    { name, ...metadata },
    {
      spec: {
        accessModes: ['ReadWriteOnce'],
        capacity: { storage: size },
        csi: { driver: DRIVER, volumeHandle: `handle-${name}` },
        ...spec,
      },
      status,
    },
  );

export const sc = (name, { metadata, ...body } = {}) =>
  yaml(STORAGE, 'StorageClass', { name, ...metadata }, { provisioner: DRIVER, ...body });
export const vac = (name, driverName = DRIVER) =>
  yaml(STORAGE, 'VolumeAttributesClass', { name }, { driverName, parameters: { tier: name } });
export const csiDriver = (name, spec = {}) => yaml(STORAGE, 'CSIDriver', { name }, { spec });

export const va = (name, volume, { metadata, status, nodeName = 'node-a' } = {}) =>
  yaml(
    STORAGE,
    'VolumeAttachment',
    { name, ...metadata },
    { spec: { attacher: DRIVER, nodeName, source: { persistentVolumeName: volume } }, status },
  );

export const snapshot = (name, { status, ...spec } = {}) =>
  yaml(
    SNAPSHOT,
    'VolumeSnapshot',
    { name },
    { spec: { source: { persistentVolumeClaimName: 'data' }, ...spec }, status },
  );

export const snapshotContent = (name, { metadata, ...spec } = {}) =>
  yaml(
    SNAPSHOT,
    'VolumeSnapshotContent',
    { name, ...metadata },
    {
      spec: {
        driver: DRIVER,
        deletionPolicy: 'Retain',
        source: { snapshotHandle: 'snap-1' },
        volumeSnapshotRef: { name: 'nightly', namespace: 'default' },
        ...spec,
      },
    },
  );

export const snapshotClass = (name, { metadata, driver = DRIVER } = {}) =>
  yaml(SNAPSHOT, 'VolumeSnapshotClass', { name, ...metadata }, { driver, deletionPolicy: 'Delete' });

const podSpec = (claimName, rest) => ({
  ...rest,
  containers: [{ name: 'app', image: 'app' }],
  volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }],
});

export const pod = (name, claimName, { metadata, ...spec } = {}) =>
  yaml('v1', 'Pod', { name, ...metadata }, { spec: podSpec(claimName, spec) });

export const deployment = (name, claimName, { pod: inPod, metadata, ...spec } = {}) =>
  yaml(
    'apps/v1',
    'Deployment',
    { name, ...metadata },
    { spec: { ...spec, template: { spec: podSpec(claimName, inPod) } } },
  );

export const statefulSet = (name, claimSpec, spec = {}) =>
  yaml(
    'apps/v1',
    'StatefulSet',
    { name },
    {
      spec: {
        ...spec,
        volumeClaimTemplates: [
          {
            metadata: { name: 'data' },
            spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } }, ...claimSpec },
          },
        ],
      },
    },
  );

export const kustomization = (body) => stringify(body);
export const documents = (...texts) => texts.flat().join('---\n');
export const uriOf = (path) => `file:///project/${path}`;

/** A service that holds `files` by path under /project. */
export function project(files, options?) {
  const service = new Service(options);
  service.apply(
    Object.entries(files).map(([path, text]) => ({ uri: uriOf(path), text })),
    [uriOf('')],
  );
  return service;
}

/** A cluster's claims, volumes and pods, three objects to a chain. One claim in `troubleEvery` names a volume that is too small. */
export function cluster(chains, troubleEvery = 100) {
  const live = (name, rest) => ({ metadata: { uid: `uid-${name}`, ...rest } });
  const chain = (index) => {
    const name = `data-${index}`;
    const volume = `pv-${index}`;
    const namespace = `team-${index % 25}`;
    const isTroubled = index % troubleEvery === troubleEvery - 1;
    const claimRef = isTroubled ? undefined : { name, namespace, uid: `uid-${name}` };
    return [
      pod(`app-${index}`, name, live(`app-${index}`, { namespace })),
      pvc(name, {
        ...live(name, { namespace }),
        size: isTroubled ? '20Gi' : '10Gi',
        storageClassName: 'fast',
        volumeName: volume,
        status: { phase: isTroubled ? 'Pending' : 'Bound' },
      }),
      pv(volume, {
        ...live(volume),
        size: '10Gi',
        storageClassName: 'fast',
        claimRef,
        status: { phase: isTroubled ? 'Available' : 'Bound' },
      }),
    ];
  };
  return [sc('fast', live('fast')), ...Array.from({ length: chains }, (_, index) => chain(index)).flat()];
}
