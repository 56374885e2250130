# Every kind, each written before what it needs.
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata:
  name: csi-orders
spec:
  attacher: disk.csi.example.com
  nodeName: node-a
  source:
    persistentVolumeName: orders-disk
status:
  attached: true
---
# Restored from last night.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: restored
  namespace: shop
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: quick # local SSD
  volumeAttributesClassName: gold
  dataSource:
    apiGroup: snapshot.storage.k8s.io
    kind: VolumeSnapshot
    name: last-night
  resources:
    requests:
      storage: 20Gi
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshot
metadata:
  name: last-night
  namespace: shop
spec:
  volumeSnapshotClassName: kept
  source:
    persistentVolumeClaimName: orders
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotContent
metadata:
  name: last-night-content
spec:
  deletionPolicy: Retain
  driver: disk.csi.example.com
  source:
    volumeHandle: disk-1
  volumeSnapshotRef:
    name: last-night
    namespace: shop
---
apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshotClass
metadata:
  name: kept
driver: disk.csi.example.com
deletionPolicy: Retain
parameters:
  tag: ${volumesnapshot.name}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: orders
  namespace: shop
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: ""
  resources:
    requests:
      storage: 20Gi
status:
  phase: Bound
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: orders-disk
spec:
  capacity:
    storage: 20Gi
  accessModes: [ReadWriteOnce]
  claimRef:
    name: orders
    namespace: shop
  csi:
    driver: disk.csi.example.com
    volumeHandle: disk-1
    readOnly: false
---
apiVersion: storage.k8s.io/v1
kind: CSIStorageCapacity
metadata:
  name: zone-a
  namespace: kube-system
storageClassName: quick
capacity: 1Ti
nodeTopology: {}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: quick
provisioner: disk.csi.example.com
mountOptions:
  # the journal makes this safe
  - noatime
allowedTopologies:
  - matchLabelExpressions:
      - key: topology.kubernetes.io/zone
        values: [a, b]
---
apiVersion: storage.k8s.io/v1
kind: VolumeAttributesClass
metadata:
  name: gold
driverName: disk.csi.example.com
parameters:
  iops: "9000"
---
apiVersion: storage.k8s.io/v1
kind: CSINode
metadata:
  name: node-a
spec:
  drivers:
    - name: disk.csi.example.com
      nodeID: a
      allocatable:
        count: 0
    - name: nfs.csi.example.com
      nodeID: a
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata:
  name: disk.csi.example.com
spec:
  attachRequired: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: orders
  namespace: shop
status:
  allocatedResourceStatuses:
    storage: ControllerResizeInProgress
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: shop
