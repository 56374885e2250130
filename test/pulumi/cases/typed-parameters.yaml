apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: tuned}
provisioner: ebs.csi.aws.com
parameters: {iops: 3000, encrypted: true, mode: 0770}
allowedTopologies:
  - matchLabelExpressions: [{key: topology.kubernetes.io/zone, values: [a, b]}]
