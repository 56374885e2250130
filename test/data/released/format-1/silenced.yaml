# kubestow: disable-file invalid-value, tiny-size
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: i
spec:
  accessModes: [RWO]
  resources:
    requests:
      storage: 10
