apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: b
spec:
  accessModes: [RWO]
  resources:
    requests:
      storage: 1Gi
