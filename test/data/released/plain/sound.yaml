apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: sound
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 1Gi
