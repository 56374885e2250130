// Builders for one scenario. All scenarios share a cluster, so each has a namespace, nodes, classes and a driver of its own.

export const ZONE = 'topology.kubernetes.io/zone';
export const LATE = { volumeBindingMode: 'WaitForFirstConsumer' };
export const NO_PROVISIONER = { provisioner: 'kubernetes.io/no-provisioner' };

export function objectsFor(namespace) {
  const own = (name) => `${namespace}-${name}`;
  const driver = `${namespace}.csi.example.com`;
  const object = (apiVersion, kind, metadata, rest) => ({ apiVersion, kind, metadata, ...rest });
  const storage = (kind, metadata, rest) => object('storage.k8s.io/v1', kind, metadata, rest);
  const claimSpec = (spec) => ({
    accessModes: ['ReadWriteOnce'],
    resources: { requests: { storage: '5Gi' } },
    storageClassName: own('class'),
    ...spec,
  });
  const podSpec = (claims, spec) => ({
    containers: [{ name: 'app', image: 'app' }],
    nodeSelector: { scenario: namespace },
    volumes: claims.map((claimName) => ({ name: claimName, persistentVolumeClaim: { claimName } })),
    ...spec,
  });

  return {
    own,
    driver,
    claimSpec,
    on: (node) => ({ nodeSelector: { 'kubernetes.io/hostname': own(node) } }),
    greedy: { containers: [{ name: 'app', image: 'app', resources: { requests: { cpu: '64' } } }] },
    /** A ready node and its CSINode, as a kubelet registers them. */
    node: (name, { zone = 'a', hasDriver = true, limit = 20, taints = [] } = {}) => [
      object(
        'v1',
        'Node',
        {
          name: own(name),
          labels: { scenario: namespace, 'kubernetes.io/hostname': own(name), [ZONE]: zone },
          annotations: { 'volumes.kubernetes.io/controller-managed-attach-detach': 'true' },
        },
        {
          spec: { taints },
          status: {
            capacity: { cpu: '4', memory: '8Gi', pods: '50' },
            conditions: [{ type: 'Ready', status: 'True' }],
          },
        },
      ),
      storage(
        'CSINode',
        { name: own(name) },
        { spec: { drivers: hasDriver ? [{ name: driver, nodeID: own(name), allocatable: { count: limit } }] : [] } },
      ),
    ],
    csiDriver: (spec) => storage('CSIDriver', { name: driver }, { spec }),
    storageClass: (rest = {}) => storage('StorageClass', { name: own('class') }, { provisioner: driver, ...rest }),
    capacity: (zone, capacity) =>
      storage(
        'CSIStorageCapacity',
        { name: zone, namespace },
        { storageClassName: own('class'), capacity, nodeTopology: { matchLabels: { [ZONE]: zone } } },
      ),
    volume: (name, spec = {}, labels = {}) =>
      object(
        'v1',
        'PersistentVolume',
        { name: own(name), labels },
        {
          spec: {
            accessModes: ['ReadWriteOnce'],
            capacity: { storage: '5Gi' },
            storageClassName: own('class'),
            csi: { driver, volumeHandle: own(name) },
            ...spec,
          },
        },
      ),
    claim: (name, spec = {}) => object('v1', 'PersistentVolumeClaim', { name, namespace }, { spec: claimSpec(spec) }),
    pod: (name, claims, spec = {}) => object('v1', 'Pod', { name, namespace }, { spec: podSpec(claims, spec) }),
    statefulSet: (name) =>
      object(
        'apps/v1',
        'StatefulSet',
        { name, namespace },
        {
          spec: {
            selector: { matchLabels: { app: name } },
            template: { metadata: { labels: { app: name } }, spec: podSpec([], {}) },
            volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claimSpec({}) }],
          },
        },
      ),
    quota: (hard) => object('v1', 'ResourceQuota', { name: 'storage', namespace }, { spec: { hard } }),
  };
}

export const inZone = (zone) => ({
  nodeAffinity: {
    required: { nodeSelectorTerms: [{ matchExpressions: [{ key: ZONE, operator: 'In', values: [zone] }] }] },
  },
});
