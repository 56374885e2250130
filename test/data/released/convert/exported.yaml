apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: db
  uid: 11111111-2222-3333-4444-555555555555
  resourceVersion: "42"
  managedFields:
    - manager: kube-controller-manager
      fieldsV1: {"f:metadata": {"f:finalizers": {'v:"kubernetes.io/pvc-protection"': {}}}}
spec: {accessModes: [ReadWriteOnce], volumeName: pv-1, resources: {requests: {storage: 1Gi}}}
status: {phase: Bound}
