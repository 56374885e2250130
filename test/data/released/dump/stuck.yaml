# What `kubectl get pvc,pv,volumeattachment -o yaml` prints on a bad night. The cluster is made up.
# Read the line above each status, hover over it, or run "Kubestow: Explain Storage Status".
apiVersion: v1
items:
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      pv.kubernetes.io/bind-completed: "yes"
      pv.kubernetes.io/bound-by-controller: "yes"
      volume.kubernetes.io/storage-provisioner: ebs.csi.aws.com
    creationTimestamp: "2026-03-02T08:14:05Z"
    finalizers:
    - kubernetes.io/pvc-protection
    name: orders
    namespace: shop
    resourceVersion: "481694"
    uid: 6513270e-269e-4d37-b2a7-4de452e6b438
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 20Gi
    storageClassName: gp3
    volumeMode: Filesystem
    volumeName: pvc-6513270e-269e-4d37-b2a7-4de452e6b438
  status:
    accessModes:
    - ReadWriteOnce
    allocatedResourceStatuses:
      storage: NodeResizePending
    allocatedResources:
      storage: 20Gi
    capacity:
      storage: 10Gi
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-03-09T02:10:44Z"
      status: "True"
      type: FileSystemResizePending
    phase: Bound
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      pv.kubernetes.io/bind-completed: "yes"
      pv.kubernetes.io/bound-by-controller: "yes"
      volume.kubernetes.io/storage-provisioner: ebs.csi.aws.com
    creationTimestamp: "2026-03-02T08:14:05Z"
    finalizers:
    - kubernetes.io/pvc-protection
    name: archive
    namespace: shop
    resourceVersion: "482172"
    uid: d23f0824-128b-4f33-8c5c-7fd0a6a3a450
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 80Ti
    storageClassName: gp3
    volumeMode: Filesystem
    volumeName: pvc-d23f0824-128b-4f33-8c5c-7fd0a6a3a450
  status:
    accessModes:
    - ReadWriteOnce
    allocatedResourceStatuses:
      storage: ControllerResizeInfeasible
    allocatedResources:
      storage: 80Ti
    capacity:
      storage: 8Ti
    conditions:
    - lastProbeTime: null
      lastTransitionTime: "2026-03-09T01:55:02Z"
      message: 'rpc error: code = InvalidArgument desc = the size is above the maximum for gp3'
      status: "True"
      type: ControllerResizeError
    phase: Bound
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      pv.kubernetes.io/bind-completed: "yes"
      pv.kubernetes.io/bound-by-controller: "yes"
      volume.kubernetes.io/storage-provisioner: ebs.csi.aws.com
    creationTimestamp: "2026-03-02T08:14:05Z"
    finalizers:
    - kubernetes.io/pvc-protection
    name: search
    namespace: shop
    resourceVersion: "482293"
    uid: 9531985d-5d9d-49f8-9818-e811892f902b
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 50Gi
    storageClassName: gp3
    volumeMode: Filesystem
    volumeName: pvc-9531985d-5d9d-49f8-9818-e811892f902b
  status:
    accessModes:
    - ReadWriteOnce
    capacity:
      storage: 50Gi
    phase: Bound
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    annotations:
      pv.kubernetes.io/provisioned-by: ebs.csi.aws.com
    creationTimestamp: "2026-03-02T08:14:09Z"
    finalizers:
    - kubernetes.io/pv-protection
    - external-attacher/ebs-csi-aws-com
    name: pvc-6513270e-269e-4d37-b2a7-4de452e6b438
    resourceVersion: "482589"
    uid: 0f21ddb6-6cad-4a26-8d11-6ece1738f7d9
  spec:
    accessModes:
    - ReadWriteOnce
    capacity:
      storage: 20Gi
    claimRef:
      apiVersion: v1
      kind: PersistentVolumeClaim
      name: orders
      namespace: shop
      uid: 6513270e-269e-4d37-b2a7-4de452e6b438
    csi:
      driver: ebs.csi.aws.com
      fsType: ext4
      volumeHandle: vol-0e8e25d940ed90475
    persistentVolumeReclaimPolicy: Delete
    storageClassName: gp3
    volumeMode: Filesystem
  status:
    phase: Bound
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    annotations:
      pv.kubernetes.io/provisioned-by: ebs.csi.aws.com
    creationTimestamp: "2026-03-02T08:14:09Z"
    finalizers:
    - kubernetes.io/pv-protection
    - external-attacher/ebs-csi-aws-com
    name: pvc-d23f0824-128b-4f33-8c5c-7fd0a6a3a450
    resourceVersion: "483485"
    uid: 39263059-f28c-405d-9fb1-7c2390c192cf
  spec:
    accessModes:
    - ReadWriteOnce
    capacity:
      storage: 8Ti
    claimRef:
      apiVersion: v1
      kind: PersistentVolumeClaim
      name: archive
      namespace: shop
      uid: d23f0824-128b-4f33-8c5c-7fd0a6a3a450
    csi:
      driver: ebs.csi.aws.com
      fsType: ext4
      volumeHandle: vol-036f675cc81e74ef5
    persistentVolumeReclaimPolicy: Delete
    storageClassName: gp3
    volumeMode: Filesystem
  status:
    phase: Bound
- apiVersion: v1
  kind: PersistentVolume
  metadata:
    annotations:
      pv.kubernetes.io/provisioned-by: ebs.csi.aws.com
    creationTimestamp: "2026-03-02T08:14:09Z"
    finalizers:
    - kubernetes.io/pv-protection
    - external-attacher/ebs-csi-aws-com
    name: pvc-9531985d-5d9d-49f8-9818-e811892f902b
    resourceVersion: "484180"
    uid: 0fd630f1-f29d-4da9-953f-48f1a09f76b5
  spec:
    accessModes:
    - ReadWriteOnce
    capacity:
      storage: 50Gi
    claimRef:
      apiVersion: v1
      kind: PersistentVolumeClaim
      name: search
      namespace: shop
      uid: 9531985d-5d9d-49f8-9818-e811892f902b
    csi:
      driver: ebs.csi.aws.com
      fsType: ext4
      volumeHandle: vol-01600a35a099950d8
    persistentVolumeReclaimPolicy: Delete
    storageClassName: gp3
    volumeMode: Filesystem
  status:
    phase: Bound
- apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  metadata:
    creationTimestamp: "2026-03-09T02:12:31Z"
    finalizers:
    - external-attacher/ebs-csi-aws-com
    name: csi-777800f9016682bc388897cc325327c347898ca4ba8d82e788c8c39d8fb2a02f
    resourceVersion: "484820"
    uid: f9ebdacc-0cb1-429c-a58c-da1495e60af5
  spec:
    attacher: ebs.csi.aws.com
    nodeName: ip-10-0-1-17.ec2.internal
    source:
      persistentVolumeName: pvc-6513270e-269e-4d37-b2a7-4de452e6b438
  status:
    attachError:
      message: 'rpc error: code = ResourceExhausted desc = the instance has reached its attachment limit'
      time: "2026-03-09T02:44:18Z"
    attached: false
- apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  metadata:
    creationTimestamp: "2026-03-09T02:12:31Z"
    finalizers:
    - external-attacher/ebs-csi-aws-com
    name: csi-91c7444ed6bc2dd1687b00f369c1b531edfccf108146ed117233b618fcf4b324
    resourceVersion: "485096"
    uid: 2217bead-dbc4-46cb-8e81-973e0becd7b0
  spec:
    attacher: ebs.csi.aws.com
    nodeName: ip-10-0-1-17.ec2.internal
    source:
      persistentVolumeName: pvc-d23f0824-128b-4f33-8c5c-7fd0a6a3a450
  status:
    attached: true
    attachmentMetadata:
      devicePath: /dev/xvdaa
- apiVersion: storage.k8s.io/v1
  kind: VolumeAttachment
  metadata:
    creationTimestamp: "2026-03-09T02:12:31Z"
    deletionGracePeriodSeconds: 0
    deletionTimestamp: "2026-03-09T02:41:10Z"
    finalizers:
    - external-attacher/ebs-csi-aws-com
    name: csi-c304736f7666d938856d75e8247acff456ceff03c404e11a1486ed6a8123a333
    resourceVersion: "485442"
    uid: 1e27a1c0-8a6a-43ec-a4ed-e6a46b4cb242
  spec:
    attacher: ebs.csi.aws.com
    nodeName: ip-10-0-1-84.ec2.internal
    source:
      persistentVolumeName: pvc-9531985d-5d9d-49f8-9818-e811892f902b
  status:
    attached: true
    attachmentMetadata:
      devicePath: /dev/xvdab
    detachError:
      message: 'rpc error: code = DeadlineExceeded desc = context deadline exceeded'
      time: "2026-03-09T02:45:40Z"
kind: List
metadata:
  resourceVersion: ""
