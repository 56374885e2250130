# Wrong on purpose. Press Ctrl+. on each underlined word for its fix.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: uploads
spec:
  storageClasName: fast
  accessModes:
    - readWriteOnce
  resources:
    requests:
      storage: 25GB
