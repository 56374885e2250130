- id: kubestow
  name: kubestow
  description: Check Kubernetes storage manifests as the API server would.
  entry: kubestow check
  language: node
  types: [yaml]
  # One run sees all the files, so it can relate them.
  require_serial: true
