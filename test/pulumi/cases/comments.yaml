apiVersion: "storage.k8s.io/v1" # quoted
kind: StorageClass
metadata: {name: "nfs"}
provisioner: nfs.csi.k8s.io
mountOptions:
  # the filer speaks only 4.1 */
  - nfsvers=4.1
  - hard # never soft
---
# an empty last document
