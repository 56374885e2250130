// The starting points as snippets. Each body follows the `kind` line of its document.
import { SNAPSHOT_STARTER_TEXTS } from './snapshot-texts';

interface StarterText {
  readonly label: string;
  readonly description: string;
  readonly alias: string;
  readonly documents: readonly (readonly [kind: string, body: string])[];
}

export const STARTER_TEXTS: readonly StarterText[] = [
  {
    label: 'PersistentVolumeClaim',
    description: 'A claim whose volume a storage class provisions',
    alias: 'pvc',
    documents: [
      [
        'PersistentVolumeClaim',
        `
metadata:
  name: \${1:data}
spec:
  accessModes:
    - \${2:ReadWriteOnce}
  storageClassName: \${3:standard}
  resources:
    requests:
      storage: \${4:10Gi}`,
      ],
    ],
  },
  {
    label: 'PersistentVolume and claim',
    description: 'An existing NFS share and the claim that is bound to it',
    alias: 'pv',
    documents: [
      [
        'PersistentVolume',
        `
metadata:
  name: \${1:shared-data}
spec:
  accessModes:
    - \${2:ReadWriteMany}
  capacity:
    storage: \${3:10Gi}
  persistentVolumeReclaimPolicy: Retain
  storageClassName: ""
  nfs:
    server: \${4:nfs.example.com}
    path: \${5:/exports/data}`,
      ],
      [
        'PersistentVolumeClaim',
        `
metadata:
  name: \${6:data}
spec:
  accessModes:
    - \${2:ReadWriteMany}
  storageClassName: ""
  volumeName: \${1:shared-data}
  resources:
    requests:
      storage: \${3:10Gi}`,
      ],
    ],
  },
  {
    label: 'PersistentVolume',
    description: 'An existing disk of a CSI driver',
    alias: 'pv',
    documents: [
      [
        'PersistentVolume',
        `
metadata:
  name: \${1:data}
spec:
  accessModes:
    - \${2:ReadWriteOnce}
  capacity:
    storage: \${3:10Gi}
  persistentVolumeReclaimPolicy: Retain
  csi:
    driver: \${4:csi.example.com}
    volumeHandle: \${5:volume-id}`,
      ],
    ],
  },
  {
    label: 'StorageClass',
    description: 'A class that provisions volumes where their pods run',
    alias: 'sc',
    documents: [
      [
        'StorageClass',
        `
metadata:
  name: \${1:standard}
provisioner: \${2:csi.example.com}
reclaimPolicy: \${3:Delete}
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true`,
      ],
    ],
  },
  {
    label: 'VolumeSnapshot and restore',
    description: 'A snapshot of a claim and a new claim filled from it',
    alias: 'vs',
    documents: [
      [
        'VolumeSnapshot',
        `
metadata:
  name: \${1:data-snapshot}
spec:
  volumeSnapshotClassName: \${2:snapshots}
  source:
    persistentVolumeClaimName: \${3:data}`,
      ],
      [
        'PersistentVolumeClaim',
        `
metadata:
  name: \${4:data-restored}
spec:
  accessModes:
    - ReadWriteOnce
  storageClassName: \${5:standard}
  dataSource:
    apiGroup: snapshot.storage.k8s.io
    kind: VolumeSnapshot
    name: \${1:data-snapshot}
  resources:
    requests:
      storage: \${6:10Gi}`,
      ],
    ],
  },
  {
    label: 'VolumeAttachment',
    description: 'A request to attach a volume to a node',
    alias: 'va',
    documents: [
      [
        'VolumeAttachment',
        `
metadata:
  name: \${1:data-attachment}
spec:
  attacher: \${2:csi.example.com}
  nodeName: \${3:node-1}
  source:
    persistentVolumeName: \${4:data}`,
      ],
    ],
  },
  {
    label: 'PersistentVolumeClaim status patch',
    description: 'For kubectl patch pvc --subresource=status',
    alias: 'pvc',
    documents: [
      [
        'PersistentVolumeClaim',
        `
metadata:
  name: \${1:data}
status:
  phase: \${2:Bound}
  accessModes:
    - \${3:ReadWriteOnce}
  capacity:
    storage: \${4:10Gi}`,
      ],
    ],
  },
  {
    label: 'VolumeAttachment status patch',
    description: 'For kubectl patch volumeattachment --subresource=status',
    alias: 'va',
    documents: [
      [
        'VolumeAttachment',
        `
metadata:
  name: \${1:data-attachment}
status:
  attached: \${2:true}`,
      ],
    ],
  },
  {
    label: 'VolumeAttributesClass',
    description: 'Settings that a volume can switch to while in use',
    alias: 'vac',
    documents: [
      [
        'VolumeAttributesClass',
        `
metadata:
  name: \${1:fast}
driverName: \${2:csi.example.com}
parameters:
  \${3:iops}: "\${4:4000}"`,
      ],
    ],
  },
  ...SNAPSHOT_STARTER_TEXTS,
  {
    label: 'CSIDriver',
    description: 'What Kubernetes should expect of a driver',
    alias: 'driver',
    documents: [
      [
        'CSIDriver',
        `
metadata:
  name: \${1:csi.example.com}
spec:
  attachRequired: \${2:true}
  podInfoOnMount: \${3:false}
  volumeLifecycleModes:
    - Persistent`,
      ],
    ],
  },
  {
    label: 'CSINode',
    description: 'The drivers registered on a node',
    alias: 'node',
    documents: [
      [
        'CSINode',
        `
metadata:
  name: \${1:node-1}
spec:
  drivers:
    - name: \${2:csi.example.com}
      nodeID: \${3:machine-id}`,
      ],
    ],
  },
  {
    label: 'CSIStorageCapacity',
    description: 'The room that a class has left in one zone',
    alias: 'capacity',
    documents: [
      [
        'CSIStorageCapacity',
        `
metadata:
  name: \${1:standard-zone-a}
storageClassName: \${2:standard}
capacity: \${3:1Ti}
nodeTopology:
  matchLabels:
    topology.kubernetes.io/zone: \${4:zone-a}`,
      ],
    ],
  },
];
