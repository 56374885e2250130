# A class, and a claim that it provisions.
# Hover over any key or value, press Ctrl+Space on a new line under `spec`,
# or run "Kubestow: Convert Manifest to Pulumi Code".
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: fast
provisioner: ebs.csi.aws.com
parameters:
  type: gp3
  encrypted: "true"
volumeBindingMode: WaitForFirstConsumer
allowVolumeExpansion: true
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: orders
  namespace: shop
spec:
  storageClassName: fast
  accessModes:
    - ReadWriteOncePod
  resources:
    requests:
      storage: 20Gi
