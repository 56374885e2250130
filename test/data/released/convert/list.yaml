apiVersion: storage.k8s.io/v1
kind: VolumeAttachmentList
metadata: {resourceVersion: "7"}
items:
  - metadata: {name: csi-1}
    spec: {attacher: csi.example.com, nodeName: node-a, source: {persistentVolumeName: pv-1}}
    status: {attached: true}
