// A pod whose volume the kubelet cannot mount.
import type { Rule } from '../../rules/rule';
import { kubectlDescribe } from '../../cluster/kubectl';
import { driverMissingOn, driverNotOnNode } from '../driver-registration';
import type { Meaning } from '../driver-words';
import { findCurrent } from '../dump';
import { messageOf, type ClusterEvent } from '../events';
import type { StatusIssue } from '../explanation';
import { codeLabel, readMessage } from '../grpc';
import { quoteMessage, truncate } from '../words';
import type { VolumeOnNode } from './volume-on-node';

export const mountFailed: Rule = {
  code: 'mount-failed',
  severity: 'warning',
  summary: "The kubelet cannot mount a pod's volume.",
  description:
    "It comes from the pod's newest `FailedMount` or `FailedMapVolume` Event about a claim or an inline CSI volume. An Event from before " +
    'the pod started is ignored.',
};

const NODE_LOG = "Read the log of the driver's plugin on the pod's node.";
const NOT_REGISTERED = /driver name (\S{1,100}) not found in the list of registered CSI drivers/;
/** Says only that the pod has waited, whatever for. */
const TIMED_OUT =
  /^Unable to (?:attach or )?mount volumes.*(?:timed out waiting for the condition|context deadline exceeded|timeout expired)/s;

/** Matches `configmap "app" not found` and `for volume "kube-api-access-x1"`. */
export const OF_CONFIGURATION =
  /configmap|: secret "|secret cache|non-existent \w+ key|"kube-api-access-|fetch token|not registered$/i;

/** What the kubelet, mount-utils and mount helpers write. The first match counts. */
const MEANINGS: readonly (readonly [RegExp, Meaning])[] = [
  [
    /fsck'? found errors|UNEXPECTED INCONSISTENCY|structure needs cleaning|can't read superblock/i,
    {
      meaning: 'its file system is damaged',
      risk: 'A repair can discard damaged files. Take a snapshot of the disk first.',
      advice:
        'With no pod using the volume, run fsck or xfs_repair on a copy or on the disk, or restore a backup to a new claim.',
    },
  ],
  [
    /failed while expanding volume|NodeExpand failed/,
    {
      meaning: 'enlarging its file system fails',
      advice: `The node could lack a tool such as xfs_growfs, or the file system could have errors, for which resize2fs says "Permission denied". ${NODE_LOG}`,
    },
  ],
  [
    // Where a network file system lacks its helper, mount says both this and what the next row looks for.
    /wrong fs type(?!.{0,600}might\s+need a \/sbin\/mount)|it already contains \w+|unknown filesystem type/is,
    {
      meaning: 'its file system or mount options are not what the node expects',
      advice:
        "Compare fsType and mountOptions with what is on the disk, and read the node's kernel log. The data may be intact, so do not format the disk.",
    },
  ],
  [
    /bad option|helper program|incorrect mount option/i,
    {
      meaning: 'the node lacks a mount helper, or a mount option is wrong',
      advice:
        "Install the client for this file system on the node, such as nfs-common or cifs-utils, and check the volume's mountOptions.",
    },
  ],
  [
    /SecretRef \S+ failed|secrets? "[^"]{0,253}" not found|secretproviderclass.{0,300}not found/i,
    {
      meaning: 'a secret that it needs is missing or cannot be read',
      advice: 'Create the object that the message names, in the namespace that it names.',
    },
  ],
  [
    /volume mode "\w+" not supported by driver/,
    {
      meaning: 'its driver does not support this kind of volume',
      advice:
        'Check that the CSIDriver object exists, and that its volumeLifecycleModes has Ephemeral for an inline volume or Persistent for a claim.',
    },
  ],
  [
    /has volumeMode \w+, but is specified in/,
    {
      meaning: 'the pod uses it against its volumeMode',
      advice: 'List a Block volume under volumeDevices, and a Filesystem volume under volumeMounts.',
    },
  ],
  [
    /NodeAffinity check failed/,
    {
      meaning: "the pod's node does not fit the volume's node affinity",
      advice: 'Let the scheduler pick the node: create the pod again without nodeName.',
    },
  ],
  [
    /already mounted or mount point busy|is apparently in use by the system/,
    {
      meaning: 'something on the node holds its device',
      advice:
        'Run lsblk on the node. Most often multipathd has claimed the device, which its blacklist prevents. A mount that was left behind can hold it too.',
    },
  ],
  [
    /still mounted on node|is still being used/,
    {
      meaning: 'it is still in use on another node',
      advice:
        'See whether a pod still uses it there, and whether that node is up. If none does, the backend could hold a stale lock or watcher.',
    },
  ],
  [
    /operation with the given Volume ID \S+ already exists|operation (?:is )?(?:already )?(?:pending|in progress)/i,
    {
      meaning: 'an earlier attempt has not ended',
      advice: `The first attempt holds the cause, which is often a storage server that the node cannot reach. ${NODE_LOG}`,
    },
  ],
  [
    /Protocol not supported|NFS version or transport protocol is not supported/i,
    {
      meaning: 'the server does not speak this version of the protocol',
      advice: "Set a version that the server offers in the volume's mountOptions, such as nfsvers=3.",
    },
  ],
  [
    /access denied|permission denied|code = (?:PermissionDenied|Unauthenticated)/i,
    {
      meaning: 'access is denied',
      advice: 'Check the export or share on the storage server, and the credentials that the node uses.',
    },
  ],
  [
    /connection (?:timed out|refused)|no route to host|host is down|failed to resolve|could not resolve/i,
    {
      meaning: 'the node cannot reach the storage server or the driver',
      advice: `Check the address that the message names, and the network and firewall in between. ${NODE_LOG}`,
    },
  ],
  [
    /no such file or directory|path "[^"]{0,300}" does not exist|special device \S+ does not exist/i,
    {
      meaning: 'its path or device does not exist',
      advice:
        'Check the path that the message names. If it should hold data, find out why it is gone before you create it empty.',
    },
  ],
  [
    /failed to get any path for iscsi disk|iscsiadm\w{0,2}:? .{0,100}(?:discover|login|connect)/i,
    {
      meaning: 'the node has no session with the iSCSI target',
      advice:
        'Check that iscsid runs on the node, that it reaches the portal, and that the target admits its initiator.',
    },
  ],
  [
    /code = DeadlineExceeded/,
    {
      meaning: 'the driver does not finish in time',
      advice: `A firewall could keep the node from the storage server, or formatting a large disk could take this long. ${NODE_LOG}`,
    },
  ],
];

const MOUNT_RESULTS = ['FailedMount', 'FailedMapVolume', 'SuccessfulMountVolume'];

export const isTimeout = ({ message }: Pick<ClusterEvent, 'message'>): boolean => TIMED_OUT.test(message);

function unregistered(
  { nodeName, lookup }: VolumeOnNode,
  driver: string,
  event: ClusterEvent,
): Omit<StatusIssue, 'at'> {
  const missing = driverMissingOn(nodeName, driver, lookup);
  if (missing) return { ...missing, evidence: [messageOf(event), ...(missing.evidence ?? [])] };
  const node = truncate(nodeName ?? "the pod's node");
  const hasCome = findCurrent(lookup, 'CSINode', nodeName) !== undefined;
  return {
    rule: driverNotOnNode,
    state: hasCome ? 'waiting' : 'stuck',
    headline: hasCome ? `The driver has now registered on ${node}` : `The driver is not registered on ${node}`,
    cause: `The kubelet on ${node} did not find ${truncate(driver)} among its drivers.${hasCome ? ' The CSINode lists it now, so the next attempt should succeed.' : ''}`,
    evidence: [messageOf(event)],
    next: [
      {
        text: `${hasCome ? 'If this lasts, check' : 'Check'} that the driver's DaemonSet has a running pod on that node, and that it tolerates the node's taints.`,
        command: kubectlDescribe({ kind: 'Node', name: nodeName }),
      },
    ],
  };
}

export function mountIssue(wanted: VolumeOnNode): Omit<StatusIssue, 'at'> | undefined {
  const { label, driver, nodeName, events, lookup } = wanted;
  const latest = events.find((event) => MOUNT_RESULTS.includes(event.reason) && !isTimeout(event));
  const missingDriver = NOT_REGISTERED.exec(latest?.message ?? '')?.[1];
  if (latest && missingDriver) return unregistered(wanted, missingDriver, latest);
  if (!latest) return driverMissingOn(nodeName, driver, lookup);
  if (latest.reason === 'SuccessfulMountVolume') return undefined;

  const { code, detail } = readMessage(latest.message.replace(/^\w+\.\w+ failed for volume \S+ ?: /, ''));
  const known = MEANINGS.find(([pattern]) => pattern.test(latest.message))?.[1];
  const { meaning, advice, risk } = known ?? {
    meaning: `the ${code ? 'driver' : 'kubelet'} reports an error`,
    advice: NODE_LOG,
  };
  return {
    rule: mountFailed,
    state: 'stuck',
    headline: `Mount of ${label} failed: ${meaning}`,
    cause: `Mounting ${label} on ${truncate(nodeName ?? "the pod's node")} failed: ${meaning}${codeLabel(code)}.${quoteMessage(detail)}`,
    evidence: [messageOf(latest)],
    next: [{ risk, text: advice }],
  };
}

export function timeoutIssue({ label, nodeName }: VolumeOnNode, event: ClusterEvent): Omit<StatusIssue, 'at'> {
  return {
    rule: mountFailed,
    state: 'stuck',
    isSymptom: true,
    headline: `Mount of ${label} timed out`,
    cause: `The kubelet on ${truncate(nodeName ?? "the pod's node")} has waited in vain for ${label}, and no Event says why.${quoteMessage(event.message)}`,
    evidence: [messageOf(event)],
    next: [
      {
        text: `Look at the volume's attachment. ${NODE_LOG} A large volume with an fsGroup can also take this long.`,
        command: 'kubectl get volumeattachment -o yaml',
      },
    ],
  };
}
