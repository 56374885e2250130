apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: a
spec:
  accessModes: [RWO]
  resources:
    requests:
      storage: 1Gi
