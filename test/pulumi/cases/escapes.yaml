apiVersion: v1
kind: PersistentVolume
metadata:
  name: share
  annotations: {note: "one\ntwo"}
spec:
  capacity: {storage: 1Gi}
  accessModes: [ReadWriteMany]
  csi: {driver: smb.csi.k8s.io, volumeHandle: share, volumeAttributes: {source: '\\nas\users'}}
