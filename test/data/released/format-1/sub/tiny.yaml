apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: c
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10
