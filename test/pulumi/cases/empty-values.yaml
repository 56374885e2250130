apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: static
  annotations:
  creationTimestamp: null
spec:
  storageClassName: ""
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 1Gi}}
