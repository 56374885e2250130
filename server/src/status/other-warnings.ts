// Printed Events about storage that no explanation of an object takes up, so that they do not pass for "no trouble".
import type { Rule } from '../rules/rule';
import { messageOf, type ClusterEvent } from './events';
import { withFetch, type StatusIssue } from './explanation';
import { quoteMessage } from './words';

export const storageWarning: Rule = {
  code: 'storage-warning',
  severity: 'warning',
  summary: 'A pasted Event warns of trouble with storage.',
  description: 'Only the status report has it. It quotes the Event, unless a later one says that the trouble is over.',
};

interface Warning {
  /** For the reason, a space and the message. */
  readonly pattern: RegExp;
  /** The reason of the Event that ends it. */
  readonly endedBy: string;
  readonly state: StatusIssue['state'];
  readonly headline: string;
  readonly advice: string;
}

export const SUB_PATH: Warning = {
  // Error: failed to prepare subPath for volumeMount "data" of container "app"
  pattern: /[Ff]ailed to (?:prepare|create) subPath /,
  endedBy: 'Started',
  state: 'stuck',
  headline: 'The kubelet cannot prepare a subPath of a volume',
  advice:
    "The kubelet's log on that node has the cause. The volume could be read-only, or could refuse the node's root user, as an NFS export with root_squash does.",
};

const WARNINGS: readonly Warning[] = [
  SUB_PATH,
  {
    pattern: /^Failed Error: missing value for /,
    endedBy: 'Started',
    state: 'stuck',
    headline: 'A subPathExpr uses a variable that has no value',
    advice: "Add the variable to the container's env.",
  },
  {
    pattern: /^VolumePermissionChangeInProgress /,
    endedBy: 'Started',
    state: 'waiting',
    headline: "The kubelet is giving the volume's files to the pod's fsGroup",
    advice: "Wait. To skip that at later starts, set fsGroupChangePolicy: OnRootMismatch in the pod's securityContext.",
  },
  {
    pattern: /^VolumeModifyFailed /,
    endedBy: 'VolumeModifySuccessful',
    state: 'stuck',
    headline: 'The change of attributes class failed',
    advice: "Check the class's parameters against the message, and read the log of the driver's resizer.",
  },
  {
    pattern: /^VolumeConditionAbnormal /,
    endedBy: 'VolumeConditionNormal',
    state: 'stuck',
    headline: 'The driver reports the volume as unhealthy',
    advice: 'Look at the disk in the storage backend, and check that you have a recent backup.',
  },
  {
    pattern: /^FailedMountOnFilesystemMismatch /,
    endedBy: 'Started',
    state: 'stuck',
    headline: "The disk has another file system than the volume's fsType",
    advice: 'Compare fsType with what is on the disk. The data may be intact, so do not format the disk.',
  },
];

const fits = ({ reason, message }: ClusterEvent, { pattern }: Warning): boolean => pattern.test(`${reason} ${message}`);

export const isOtherWarning = (event: ClusterEvent): boolean => WARNINGS.some((warning) => fits(event, warning));

/** Of the Events of one object, newest first: the latest of each warning that nothing has ended. */
export function otherWarnings(
  events: readonly ClusterEvent[],
  namespace: string | undefined,
): (Omit<StatusIssue, 'at'> & { readonly event: ClusterEvent })[] {
  return WARNINGS.flatMap((warning) => {
    const { endedBy, state, headline, advice } = warning;
    const event = events.find((one) => one.reason === endedBy || fits(one, warning));
    if (!event || event.reason === endedBy) return [];
    const cause = `${headline}.${quoteMessage(event.message)}`;
    const next = withFetch([{ text: advice }], namespace);
    return { rule: storageWarning, state, headline, cause, evidence: [messageOf(event)], next, event };
  });
}
