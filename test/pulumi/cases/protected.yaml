apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: ledger}
spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}
