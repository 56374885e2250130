kubernetesVersion: 1.20
rules:
  tiny-size: error
  duplicate-key: off
