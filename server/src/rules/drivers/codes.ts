import type { FaultCode } from './fault';
import type { Rule } from '../rule';

const RECREATE =
  'The parameters of a class cannot be edited, so delete the class and create it again. Volumes that exist are not affected.';

export const DRIVER_RULES: Readonly<Record<FaultCode, Omit<Rule, 'code'>>> = {
  'unknown-reserved-parameter': {
    severity: 'warning',
    summary: 'A key under csi.storage.k8s.io/ is not one of the reserved ones.',
    description: `The API server stores the class, and the CSI sidecar then refuses every claim or snapshot of it. The keys are case-sensitive. ${RECREATE}`,
  },
  'incomplete-secret-pair': {
    severity: 'warning',
    summary: "A Secret's name is given without its namespace, or the other way round.",
    description:
      'Each `…-secret-name` key needs its `…-secret-namespace` key, and neither may be empty. The CSI sidecar refuses anything less.',
  },
  'missing-driver-secret': {
    severity: 'warning',
    summary: 'The class names no Secret for an operation that its driver needs one for.',
    description:
      'Add the pair of keys for that operation, or `csi.storage.k8s.io/secret-name` and `…/secret-namespace`, which stand in for all pairs. ' +
      'A volume takes its Secrets from the class when it is created, so adding one for expansion does not help the volumes that exist.',
  },
  'unknown-parameter': {
    severity: 'warning',
    summary: 'The driver does not know a parameter.',
    description:
      'A strict driver refuses every claim of the class. A lenient one ignores the key: there a near miss is a warning and any other key a hint. ' +
      'A driver newer than the facts may know more keys.',
  },
  'deprecated-parameter': {
    severity: 'info',
    summary: 'A parameter has a newer spelling, or no longer does anything.',
    description: 'It is still accepted. Change it when you next create the class.',
  },
  'invalid-parameter-value': {
    severity: 'warning',
    summary: "The driver, its sidecar or its backend refuses a parameter's value.",
    description: `The API server checks only that the value is a string. ${RECREATE}`,
  },
  'misread-parameter-value': {
    severity: 'warning',
    summary: 'The driver reads a value as something else than it says.',
    description:
      'Nothing fails, so nobody notices. Amazon EBS takes `encrypted: "True"` for false and makes unencrypted disks; Google Persistent Disk ' +
      'takes a throughput of `"250"` for bytes.',
  },
  'missing-parameter': {
    severity: 'warning',
    summary: 'A parameter that the driver requires, always or beside another, is missing.',
    description:
      'A class with no parameters at all is left alone, since it may only label volumes that are made by hand. So is a class that a kustomization patches.',
  },
  'conflicting-parameters': {
    severity: 'warning',
    summary: 'Two parameters do not go together.',
    description:
      'The driver or its sidecar refuses the combination. That includes a reserved key beside its older spelling, such as `fsType`.',
  },
  'ineffective-parameter': {
    severity: 'warning',
    summary: 'A parameter does not apply to the chosen disk type or file system.',
    description: 'The volume does not get what the parameter asks for, and some backends refuse to create it.',
  },
  'shared-subdirectory': {
    severity: 'warning',
    summary: 'Several claims can get one directory, which goes when any of them does.',
    description:
      "With `reclaimPolicy: Delete`, the NFS driver removes a volume's `subDir`. It is unique only if it holds `${pv.metadata.name}`, or both " +
      '`${pvc.metadata.namespace}` and `${pvc.metadata.name}`. To share a directory on purpose, set `onDelete: retain`.',
  },
  'unsupported-by-driver': {
    severity: 'warning',
    summary: 'The driver lacks a feature that is asked of it.',
    description: 'This covers expansion, attributes classes and mount options.',
  },
  'unsupported-access-mode': {
    severity: 'warning',
    summary: "The driver of a claim's class cannot provide its access mode or volume mode.",
    description:
      'The claim stays Pending. Disk drivers cannot share a file system between nodes, and file drivers make no raw block volumes. ' +
      'A claim that names a volume, or that a known volume fits, is not provisioned and so is left alone.',
  },
  'zonal-immediate-binding': {
    severity: 'info',
    summary: 'A class makes zonal disks before their pods are scheduled.',
    description:
      'In a cluster of several zones, the disk can land where its pod has no node, or away from its other disks. ' +
      'Set `volumeBindingMode: WaitForFirstConsumer`, or limit the zones with `allowedTopologies`.',
  },
  'removed-provisioner': {
    severity: 'warning',
    summary: 'The provisioner was removed from Kubernetes, and nothing stands in for it.',
    description: 'The API server still stores the class, and its claims stay Pending.',
  },
  'migrated-provisioner': {
    severity: 'info',
    summary: 'The provisioner is an in-tree name that a CSI driver now serves.',
    description:
      "Kubernetes translates the class for the CSI driver, which must be installed. A class's provisioner cannot be edited, so the quick fix " +
      'gives a class to create anew.',
  },
};
