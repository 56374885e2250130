apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tiny
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10
