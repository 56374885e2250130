// The starting points for snapshot classes, imports and group snapshots.

export const SNAPSHOT_STARTER_TEXTS = [
  {
    label: 'VolumeSnapshotClass',
    description: 'How a driver takes snapshots',
    alias: 'vsclass',
    documents: [
      [
        'VolumeSnapshotClass',
        `
metadata:
  name: \${1:snapshots}
driver: \${2:csi.example.com}
deletionPolicy: \${3:Delete}`,
      ],
    ],
  },
  {
    label: 'VolumeGroupSnapshot',
    description: 'Snapshots of several claims at one instant',
    alias: 'vgs',
    documents: [
      [
        'VolumeGroupSnapshot',
        `
metadata:
  name: \${1:nightly}
spec:
  volumeGroupSnapshotClassName: \${2:group-snapshots}
  source:
    selector:
      matchLabels:
        \${3:app}: \${4:database}`,
      ],
    ],
  },
  {
    label: 'VolumeGroupSnapshotClass',
    description: 'How a driver takes group snapshots',
    alias: 'vgsclass',
    documents: [
      [
        'VolumeGroupSnapshotClass',
        `
metadata:
  name: \${1:group-snapshots}
driver: \${2:csi.example.com}
deletionPolicy: \${3:Delete}`,
      ],
    ],
  },
  {
    label: 'VolumeGroupSnapshotContent and group snapshot',
    description: 'An existing group snapshot on the storage system, imported',
    alias: 'vgsc',
    documents: [
      [
        'VolumeGroupSnapshotContent',
        `
metadata:
  name: \${1:imported-content}
spec:
  driver: \${2:csi.example.com}
  deletionPolicy: Retain
  source:
    groupSnapshotHandles:
      volumeGroupSnapshotHandle: \${3:group-snapshot-id}
      volumeSnapshotHandles:
        - \${4:snapshot-id}
  volumeGroupSnapshotRef:
    name: \${5:imported}
    namespace: \${6:default}`,
      ],
      [
        'VolumeGroupSnapshot',
        `
metadata:
  name: \${5:imported}
  namespace: \${6:default}
spec:
  source:
    volumeGroupSnapshotContentName: \${1:imported-content}`,
      ],
    ],
  },
  {
    label: 'VolumeSnapshotContent and snapshot',
    description: 'An existing snapshot on the storage system, imported',
    alias: 'vsc',
    documents: [
      [
        'VolumeSnapshotContent',
        `
metadata:
  name: \${1:imported-content}
spec:
  driver: \${2:csi.example.com}
  deletionPolicy: Retain
  source:
    snapshotHandle: \${3:snapshot-id}
  volumeSnapshotRef:
    name: \${4:imported}
    namespace: \${5:default}`,
      ],
      [
        'VolumeSnapshot',
        `
metadata:
  name: \${4:imported}
  namespace: \${5:default}
spec:
  source:
    volumeSnapshotContentName: \${1:imported-content}`,
      ],
    ],
  },
] as const;
