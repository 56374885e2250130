// What a driver's own words mean. They outrank its gRPC code, because drivers choose their codes loosely.

export interface Meaning {
  readonly meaning: string;
  readonly advice: string;
  /** How following the advice can lose data, and the safeguard. */
  readonly risk?: string;
}

/** `unknown` is for an error that was pasted without the call that it answers. */
export type DriverOperation = 'attach' | 'detach' | 'provision' | 'resize' | 'snapshot' | 'unknown';

interface Wording extends Meaning {
  readonly pattern: RegExp;
  /** By default, all of them. */
  readonly operations?: readonly DriverOperation[];
}

export const BAD_CREDENTIALS: Meaning = {
  meaning: "the backend rejects the driver's credentials",
  advice: "Check the identity that the driver's controller runs as, and the secret that the class or the volume names.",
};

export const UNKNOWN_TO_BACKEND: Meaning = {
  meaning: 'the backend does not know the disk or the node',
  advice: "Check the volume's handle, that the disk is in the node's zone, and that the machine still exists.",
};

export const NO_FREE_SLOT: Meaning = {
  meaning: 'the node has no free attachment slot',
  advice:
    "Move the pod to another node, and compare the limit in the node's CSINode with the disks that the machine really has.",
};

/** The first match counts. The comment above each row is a message that it matches. */
const WORDINGS: readonly Wording[] = [
  {
    // VolumeModificationRateExceeded: Wait at least 6 hours between modifications per EBS volume.
    pattern: /ModificationRateExceeded|between modifications|IncorrectModificationState|in OPTIMIZING state/i,
    meaning: 'the backend limits how often a disk may be changed',
    advice: 'Wait for as long as the message says. The resizer tries again by itself, so the claim needs no change.',
  },
  {
    // RequestLimitExceeded: Request limit exceeded.
    pattern: /rate.?limit|RequestLimitExceeded|throttl|too ?many ?requests/i,
    meaning: "the backend is throttling the driver's requests",
    advice: 'Wait for the retry. If it goes on, find what else uses up the request quota of that account.',
  },
  {
    // [pd-balanced, c4-standard-8] features are not compatible for creating instance.
    pattern:
      /features are not compatible|cannot be used by \S{1,60} machine type|not supported (?:for|on|by) (?:the |this )?(?:VM size|machine type|instance type)/i,
    operations: ['attach', 'unknown'],
    meaning: "the disk's type does not suit the node's machine type",
    advice:
      'Run the pod on a machine type that takes this disk. Or restore a snapshot of it to a new claim whose class has a disk type that the machine takes.',
  },
  {
    // The maximum number of data disks allowed to be attached to a VM of this size is 4.
    pattern:
      /max(?:imum)?[ _](?:number of )?(?:data |attached |persistent_)?(?:disks|volumes)|AttachmentLimitExceeded|too many (?:disks|volumes)/i,
    operations: ['attach', 'unknown'],
    ...NO_FREE_SLOT,
  },
  {
    // The disk resource 'pvc-1' is already being used by 'instances/node-b'
    pattern:
      /VolumeInUse|IN_USE_BY_ANOTHER|already (?:being used by|attached to)|(?:attached|published) to (?:a different|another)/i,
    operations: ['attach', 'unknown'],
    meaning: 'the disk is still attached to another node',
    advice:
      'Get it detached there first: see whether a pod still uses it on that node, and look at its VolumeAttachment.',
  },
  {
    // Cannot attach data disk 'a' to VM 'b' because the disk is currently being detached
    pattern: /AttachDiskWhileBeingDetached|is currently being detached/,
    operations: ['attach', 'unknown'],
    meaning: 'a detach on that machine has not finished',
    advice:
      "The disk that the message names may be another one. If this lasts, look at the machine's disks in the backend.",
  },
  {
    // Expander.NodeExpand found CSI plugin kubernetes.io/csi/nfs.csi.k8s.io to not support node expansion
    pattern: /to not support node expansion/,
    operations: ['resize'],
    meaning: 'the kubelet asks the driver for a step that it does not have',
    advice:
      'A shared file system needs no such step. If the pod sees the size that the claim requests, nothing is wrong.',
  },
  {
    // InvalidVolume.ZoneMismatch: The volume is not in the same availability zone as the instance
    pattern: /ZoneMismatch|not in the same (?:availability )?zone|in (?:a )?different (?:availability )?zone/i,
    operations: ['attach', 'unknown'],
    meaning: 'the disk is in another zone than the node',
    advice: "Run the pod in the disk's zone. A volume with a nodeAffinity for that zone makes the scheduler do so.",
  },
  {
    // UnauthorizedOperation: You are not authorized to perform this operation.
    pattern:
      /Unauthorized|AccessDenied|AuthorizationFailed|not authorized|WebIdentityErr|NoCredentialProviders|failed to refresh cached credentials|403 Forbidden/i,
    ...BAD_CREDENTIALS,
  },
  {
    // Requested volume size 204800G is larger than maximum allowed limit 10240G.
    pattern:
      /(?:larger than|exceeds?|above) (?:the )?max(?:imum)?\b.{0,30}(?:size|limit|capacity)|SizeExceedsLimit|is too large/i,
    operations: ['provision', 'resize', 'unknown'],
    meaning: 'the backend does not offer this size',
    advice: 'Request a size within the limit that the message names.',
  },
  {
    // Quota 'SSD_TOTAL_GB' exceeded. Limit: 500.0 in region europe-west1.
    pattern:
      /quota.{0,40}exceeded|exceed\w{0,3} .{0,40}quota|VolumeLimitExceeded|no space left|(?:insufficient|not enough) (?:free )?(?:space|capacity|storage)/i,
    meaning: 'the backend is out of capacity or quota',
    advice: 'Add capacity or raise the quota in the storage backend. The driver is asked again by itself.',
  },
  {
    // dial tcp 10.0.0.9:3370: connect: connection refused
    pattern: /connection refused|no route to host|no such host|i\/o timeout|x509: /i,
    meaning: 'a connection to the driver or its backend fails',
    advice: "Check the address that the message names, and that the driver's controller is running.",
  },
  {
    // ControllerUnpublishVolume failed for pv-1: 404 Not Found
    pattern: /\b404\b|not ?found|does not exist|already detached|is not attached/i,
    operations: ['detach'],
    meaning: 'the backend does not find what the driver wants to detach',
    advice:
      'The disk could be detached already, or the disk or the machine could be gone. Look it up in the backend. A driver should count that as success, so see whether a newer one does.',
  },
  {
    // InvalidVolume.NotFound: The volume 'vol-1' does not exist.
    pattern: /(?:volume|disk|instance)\b.{0,120}(?:not ?found|does not exist)|no such (?:volume|disk)/i,
    operations: ['attach', 'unknown'],
    ...UNKNOWN_TO_BACKEND,
  },
  {
    // Failed to snapshot tank/pvc-1@daily: Dataset tank/pvc-1 not found
    pattern: /\b(?:volume|disk|dataset) \S{1,300} (?:not found|does not exist)/i,
    operations: ['snapshot'],
    meaning: 'the backend does not find the disk',
    advice: "Look the volume's handle up in the storage backend, under the account that the driver uses.",
  },
  {
    // Volume capability not supported
    pattern:
      /(?:invalid|malformed) volume ?(?:id|handle)|volume ?(?:id|handle) (?:is )?(?:invalid|malformed)|volume ?capabilit|access ?mode/i,
    operations: ['attach'],
    meaning: "the driver rejects the volume's handle or access mode",
    risk: "A volume's csi block cannot be edited, and deleting the volume or its claim can delete the disk. Set the volume to Retain first.",
    advice: "Check the PersistentVolume's volumeHandle and accessModes.",
  },
];

export function meaningOfWords(message: string | undefined, operation: DriverOperation): Meaning | undefined {
  return WORDINGS.find(
    ({ pattern, operations }) => (operations?.includes(operation) ?? true) && pattern.test(message ?? ''),
  );
}
