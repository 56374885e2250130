apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: blue}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: green}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
