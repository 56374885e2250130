apiVersion: v1
kind: PersistentVolume
metadata: {name: san}
spec:
  capacity: {storage: 1Ti}
  accessModes: [ReadWriteOnce]
  fc: {targetWWNs: ["5000000000000001"], lun: 0}
