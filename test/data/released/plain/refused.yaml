apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: refused
spec:
  accessModes: [RWO]
  resources:
    requests:
      storage: 1Gi
