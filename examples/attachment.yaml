# A volume attached to a node. The kubelet finds the attachment by its name,
# which is a hash of the volume's handle, the driver and the node.
apiVersion: storage.k8s.io/v1
kind: VolumeAttachment
metadata:
  name: csi-2a7c9009394b7c972f84f952f26f8e5cc7f1164de42e20cda42760126aeb3f97
spec:
  attacher: ebs.csi.aws.com
  nodeName: worker-1
  source:
    persistentVolumeName: invoices
---
apiVersion: v1
kind: PersistentVolume
metadata:
  name: invoices
spec:
  storageClassName: fast
  accessModes:
    - ReadWriteOnce
  capacity:
    storage: 50Gi
  csi:
    driver: ebs.csi.aws.com
    volumeHandle: vol-0a1b2c3d4e5f60718
