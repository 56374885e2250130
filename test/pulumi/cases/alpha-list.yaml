apiVersion: storage.k8s.io/v1alpha1
kind: VolumeAttachmentList
items:
  - metadata: {name: csi-alpha}
    spec: {attacher: csi.example.com, nodeName: node-a, source: {persistentVolumeName: pv-1}}
