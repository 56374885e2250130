apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: notes
  annotations:
    quoted: 'first

      second'
    stripped: |-
      say "hi"
      EOF
    kept: |
      line
provisioner: csi.example.com
