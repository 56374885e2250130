- id: kubestow
  name: kubestow
  description: Check Kubernetes storage manifests as the API server would.
  entry: kubestow check
  language: node
  types: [yaml]
  # One run sees all the files, so it can relate them.
  require_serial: true
- id: kubestow-plan
  name: kubestow plan
  description: Stop a commit that the cluster would refuse, or that can lose data.
  # pre-commit puts unstaged edits aside, but leaves untracked files where they are.
  entry: kubestow plan --tracked
  language: node
  # A commit that only deletes files names none.
  always_run: true
  pass_filenames: false
