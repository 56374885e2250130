// Generated edits. For each kind: the values that each field may have, the first of them the likeliest.
const KIND_GROUP = {
  storage: 'storage.k8s.io/v1',
  snapshot: 'snapshot.storage.k8s.io/v1',
  group: 'groupsnapshot.storage.k8s.io/v1beta2',
};
const BETA_CLASS = 'volume.beta.kubernetes.io/storage-class';
const secret = (name) => ({ name, namespace: 'default' });
const selector = [undefined, {}, { matchLabels: { a: 'b' } }, { matchLabels: { a: 'c' } }, { matchLabels: {} }];
const affinity = (key, value) => ({
  required: { nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'In', values: [value] }] }] },
});
const snapshot = { apiGroup: 'snapshot.storage.k8s.io', kind: 'VolumeSnapshot', name: 'a' };
const clone = { kind: 'PersistentVolumeClaim', name: 'a' };
const modes = [
  ['ReadWriteOnce'],
  ['ReadWriteMany'],
  ['ReadWriteOnce', 'ReadOnlyMany'],
  ['ReadOnlyMany', 'ReadWriteOnce'],
];
const under = (prefix, fields) =>
  Object.fromEntries(Object.entries(fields).map(([path, values]) => [`${prefix}.${path}`, values]));

const CLAIM = {
  'metadata.labels': [undefined, { a: 'b' }, { a: '' }, {}],
  'spec.accessModes': modes,
  'spec.resources.requests.storage': ['10Gi', '10240Mi', 10737418240, '5Gi', '15Gi', '30Gi', '10G'],
  'spec.resources.limits': [undefined, {}, { storage: '100Gi' }],
  'spec.storageClassName': ['growing', 'fixed', '', undefined, null],
  'spec.volumeMode': [undefined, 'Filesystem', 'Block'],
  'spec.volumeName': [undefined, 'disk', 'other', ''],
  'spec.selector': selector,
  'spec.dataSource': [undefined, snapshot, clone, { ...clone, apiGroup: '' }, { kind: 'VolumeSnapshot', name: 'a' }],
  'spec.dataSourceRef': [undefined, snapshot, clone, { apiGroup: 'example.com', kind: 'Seed', name: 'a' }],
  'spec.volumeAttributesClassName': [undefined, 'gold', 'silver'],
};
const VOLUME = {
  'spec.accessModes': modes,
  'spec.capacity.storage': ['10Gi', '5Gi'],
  'spec.persistentVolumeReclaimPolicy': [undefined, 'Retain', 'Delete'],
  'spec.volumeMode': [undefined, 'Filesystem', 'Block'],
  'spec.volumeAttributesClassName': [undefined, 'gold', 'silver'],
  'spec.claimRef': [undefined, secret('a')],
  'spec.nodeAffinity': [
    undefined,
    affinity('failure-domain.beta.kubernetes.io/zone', 'a'),
    affinity('topology.kubernetes.io/zone', 'a'),
    affinity('topology.kubernetes.io/zone', 'b'),
  ],
};
const source = (name, fields) => ['v1', 'PersistentVolume', { ...VOLUME, ...under(`spec.${name}`, fields) }];
const flag = [undefined, false, true];
const driver = ['a.example.com', 'b.example.com'];
const parameters = [undefined, { a: 'b' }, { a: 'c' }, { a: 'b', c: '' }, {}];
const policy = ['Delete', 'Retain'];
const nodeDriver = (name, more = {}) => ({ name, nodeID: 'a', ...more });

const KINDS = [
  ...Array.from({ length: 5 }, () => [
    'v1',
    'PersistentVolumeClaim',
    { ...CLAIM, 'metadata.annotations': [undefined, { [BETA_CLASS]: 'growing' }, { [BETA_CLASS]: 'fixed' }] },
  ]),
  source('csi', {
    driver,
    volumeHandle: ['a', 'b'],
    fsType: [undefined, '', 'ext4'],
    readOnly: flag,
    volumeAttributes: parameters,
    controllerExpandSecretRef: [undefined, secret('a'), secret('b')],
    nodeExpandSecretRef: [undefined, secret('a')],
  }),
  source('hostPath', { path: ['/a', '/b'], type: [undefined, '', 'Directory'] }),
  source('rbd', {
    monitors: [['a'], ['a', 'b']],
    image: ['a'],
    pool: [undefined, 'rbd', 'b'],
    user: [undefined, 'admin'],
  }),
  source('iscsi', {
    targetPortal: ['a'],
    iqn: ['iqn.2001-04.com.example:a'],
    lun: [0, undefined, 1],
    iscsiInterface: [undefined, 'default', 'b'],
  }),
  ...Array.from({ length: 2 }, () => [
    'apps/v1',
    'StatefulSet',
    {
      'spec.serviceName': ['a', 'b'],
      'spec.replicas': [undefined, 3],
      'spec.podManagementPolicy': [undefined, 'OrderedReady', 'Parallel'],
      'spec.selector.matchLabels.app': ['a'],
      'spec.template': [{ metadata: { labels: { app: 'a' } }, spec: { containers: [{ name: 'a', image: 'a' }] } }],
      ...under('spec.volumeClaimTemplates.0', {
        ...CLAIM,
        'metadata.name': ['data', 'files'],
        kind: [undefined, 'PersistentVolumeClaim'],
        status: [undefined, {}, { phase: 'Pending' }],
      }),
    },
  ]),
  [
    KIND_GROUP.storage,
    'StorageClass',
    {
      provisioner: driver,
      parameters,
      reclaimPolicy: [undefined, ...policy],
      volumeBindingMode: [undefined, 'Immediate', 'WaitForFirstConsumer'],
      allowVolumeExpansion: flag,
      mountOptions: [undefined, ['a']],
    },
  ],
  [
    KIND_GROUP.storage,
    'CSIDriver',
    under('spec', {
      attachRequired: flag,
      podInfoOnMount: flag,
      storageCapacity: flag,
      requiresRepublish: flag,
      seLinuxMount: flag,
      fsGroupPolicy: [undefined, 'ReadWriteOnceWithFSType', 'File'],
      volumeLifecycleModes: [undefined, [], ['Persistent'], ['Ephemeral']],
    }),
  ],
  [
    KIND_GROUP.storage,
    'CSINode',
    {
      'spec.drivers': [
        [nodeDriver('a')],
        [nodeDriver('b'), nodeDriver('a')],
        [nodeDriver('a', { nodeID: 'b' })],
        [nodeDriver('a', { allocatable: { count: 3 } })],
        [nodeDriver('a', { topologyKeys: ['example.com/a'] })],
        [],
      ],
    },
  ],
  [
    KIND_GROUP.storage,
    'VolumeAttachment',
    {
      'metadata.labels': CLAIM['metadata.labels'],
      ...under('spec', { attacher: driver, nodeName: ['a', 'b'], 'source.persistentVolumeName': ['a', 'b'] }),
    },
  ],
  [
    KIND_GROUP.storage,
    'CSIStorageCapacity',
    { storageClassName: ['a', 'b'], nodeTopology: selector, capacity: [undefined, '1Gi'] },
  ],
  [
    KIND_GROUP.storage,
    'VolumeAttributesClass',
    { driverName: driver, parameters: parameters.slice(1, 3), 'metadata.labels': CLAIM['metadata.labels'] },
  ],
  [
    KIND_GROUP.snapshot,
    'VolumeSnapshot',
    under('spec', {
      source: [
        { persistentVolumeClaimName: 'a' },
        { persistentVolumeClaimName: 'b' },
        { volumeSnapshotContentName: 'a' },
      ],
      volumeSnapshotClassName: [undefined, 'a', 'b'],
    }),
  ],
  [
    KIND_GROUP.snapshot,
    'VolumeSnapshotContent',
    under('spec', {
      driver,
      deletionPolicy: policy,
      source: [{ volumeHandle: 'a' }, { snapshotHandle: 'a' }],
      sourceVolumeMode: [undefined, 'Filesystem', 'Block'],
      volumeSnapshotRef: [secret('a'), secret('b')],
    }),
  ],
  [KIND_GROUP.snapshot, 'VolumeSnapshotClass', { driver, deletionPolicy: policy, parameters }],
  [KIND_GROUP.group, 'VolumeGroupSnapshotClass', { driver, deletionPolicy: policy, parameters }],
  [
    KIND_GROUP.group,
    'VolumeGroupSnapshotContent',
    under('spec', {
      driver,
      deletionPolicy: policy,
      'source.volumeHandles': [['a'], ['a', 'b']],
      volumeGroupSnapshotClassName: [undefined, 'a', 'b'],
      volumeGroupSnapshotRef: [secret('a'), secret('b')],
    }),
  ],
];

function objectOf(apiVersion, kind, name, values) {
  const object = { apiVersion, kind, metadata: { name } };
  for (const [path, value] of Object.entries(values)) {
    const steps = path.split('.');
    const parent = steps
      .slice(0, -1)
      .reduce((above, step, index) => (above[step] ??= steps[index + 1] === '0' ? [] : {}), object);
    if (value !== undefined) parent[steps.at(-1)] = structuredClone(value);
  }
  return object;
}

/** `rounds` edits of each row. A side may be invalid on its own, which only a server can tell. */
export function generateEdits(random, rounds) {
  const pick = (items) => items[Math.floor(random() * items.length)];
  return Array.from({ length: rounds }, () => KINDS)
    .flat()
    .map(([apiVersion, kind, fields], index) => {
      const before = Object.fromEntries(
        Object.entries(fields).map(([path, values]) => [path, random() < 0.7 ? values[0] : pick(values)]),
      );
      const after = { ...before };
      const editable = Object.keys(fields).filter((path) => fields[path].length > 1);
      for (let count = random() < 0.7 ? 1 : 2; count > 0; count--) {
        // A claim's size has the most rules of any field.
        const path =
          kind === 'PersistentVolumeClaim' && random() < 0.3 ? 'spec.resources.requests.storage' : pick(editable);
        after[path] = pick(fields[path].filter((value) => value !== before[path]));
      }
      const name = `edit-${index}`;
      return {
        name,
        before: objectOf(apiVersion, kind, name, before),
        after: objectOf(apiVersion, kind, name, after),
        // The capacity is below the request where an expansion has not finished.
        capacity:
          kind === 'PersistentVolumeClaim' ? pick(['request', 'request', 'request', '6Gi', undefined]) : undefined,
      };
    });
}
