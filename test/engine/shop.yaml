# One of every storage kind that the provider and the test cluster know. NAME is replaced, so that runs can share a cluster.
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: db, namespace: NAME, labels: {app: db}}
spec:
  storageClassName: NAME-late
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 10Gi}}
---
apiVersion: v1
kind: Namespace
metadata: {name: NAME}
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: NAME.csi.example.com}
spec: {podInfoOnMount: true}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: NAME-late}
provisioner: NAME.csi.example.com
parameters: {type: gp3, csi.storage.k8s.io/node-stage-secret-name: "${pvc.name}"}
allowVolumeExpansion: true
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: NAME-static
  annotations: {example.com/owner: storage}
provisioner: kubernetes.io/no-provisioner
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: NAME-disk}
spec:
  storageClassName: NAME-static
  capacity: {storage: 1024Mi}
  accessModes: [ReadWriteOnce]
  hostPath: {path: /mnt/disk}
  claimRef: {name: files, namespace: NAME}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: files
  namespace: NAME
  annotations: {example.com/backup: daily}
spec:
  storageClassName: NAME-static
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: restored, namespace: NAME}
spec:
  storageClassName: NAME-late
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 10Gi}}
  dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: nightly}
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata: {name: NAME-node}
spec:
  drivers: [{name: NAME.csi.example.com, nodeID: i-1}]
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata: {name: NAME-attachment}
spec:
  attacher: NAME.csi.example.com
  nodeName: NAME-node
  source: {persistentVolumeName: NAME-disk}
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata: {name: zone-a, namespace: NAME}
storageClassName: NAME-late
capacity: 1Ti
---
# The provider that can be built is older than v1 of this kind.
apiVersion: storage.k8s.io/v1beta1
kind: VolumeAttributesClass
metadata: {name: NAME-gold}
driverName: NAME.csi.example.com
parameters: {iops: "9000"}
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotClass
metadata: {name: NAME-snapshots}
driver: NAME.csi.example.com
deletionPolicy: Delete
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshot
metadata: {name: nightly, namespace: NAME, labels: {app: db}}
spec:
  volumeSnapshotClassName: NAME-snapshots
  source: {volumeSnapshotContentName: NAME-content}
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotContent
metadata: {name: NAME-content}
spec:
  driver: NAME.csi.example.com
  deletionPolicy: Delete
  source: {snapshotHandle: snap-1}
  volumeSnapshotRef: {name: nightly, namespace: NAME}
---
apiVersion: groupsnapshot.storage.k8s.io/v1
kind: VolumeGroupSnapshotClass
metadata: {name: NAME-groups}
driver: NAME.csi.example.com
deletionPolicy: Delete
---
apiVersion: groupsnapshot.storage.k8s.io/v1
kind: VolumeGroupSnapshot
metadata: {name: weekly, namespace: NAME}
spec:
  volumeGroupSnapshotClassName: NAME-groups
  source: {volumeGroupSnapshotContentName: NAME-group}
---
apiVersion: groupsnapshot.storage.k8s.io/v1
kind: VolumeGroupSnapshotContent
metadata: {name: NAME-group}
spec:
  driver: NAME.csi.example.com
  deletionPolicy: Delete
  source:
    groupSnapshotHandles: {volumeGroupSnapshotHandle: group-1, volumeSnapshotHandles: [snap-2]}
  volumeGroupSnapshotRef: {name: weekly, namespace: NAME}
