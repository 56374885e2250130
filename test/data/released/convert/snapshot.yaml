apiVersion: snapshot.storage.k8s.io/v1
kind: VolumeSnapshot
metadata: {name: nightly, namespace: db}
spec: {volumeSnapshotClassName: keep, source: {persistentVolumeClaimName: data}}
