apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: d
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: e
spec:
  accessModes: [RWO] # kubestow: disable-line invalid-value -- a reason
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: f
spec:
  # kubestow: disable-next-line
  accessModes: [RWO]
  resources:
    requests:
      storage: 1Gi
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: g
spec:
  volumeMode: Block
  volumeMode: Block
  accessModes: [ReadWriteOncePod]
  resources:
    requests:
      storage: 1Gi
---
# kubestow: patch
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: h
spec:
  volumeMode: Block
---
# kubestow: kind=PersistentVolumeClaim
spec:
  volumeMode: Blok
