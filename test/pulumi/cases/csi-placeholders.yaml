apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: per-claim}
provisioner: csi.example.com
parameters:
  csi.storage.k8s.io/node-stage-secret-name: ${pvc.name}
  note: costs $$5 for $USER
