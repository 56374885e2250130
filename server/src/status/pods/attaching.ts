// A pod whose volume is not attached to its node.
import type { KubeObject } from '../../model/objects';
import { attachError, meaningOfError } from '../attachments/attachment';
import { multiAttach } from '../attachments/links';
import { allowsOneNode, attachmentsOf, isAttached, mayWaitForStorage, podsUsing } from '../chain';
import { fetchEvidence, kubectlDescribe } from '../../cluster/kubectl';
import { dumped, isListed, isMissing } from '../dump';
import { messageOf, type ClusterEvent } from '../events';
import { evidenceAt, type NextAction, type StatusIssue } from '../explanation';
import { isDeleting, nodeNameOf, phaseOf } from '../fields';
import { codeLabel, readMessage } from '../grpc';
import { nameOf, quoteMessage, truncate } from '../words';
import type { VolumeOnNode } from './volume-on-node';

const isMultiAttach = (event: ClusterEvent | undefined): boolean =>
  event?.message.startsWith('Multi-Attach error') === true;

/** Matches `Volume is already used by pod(s) web-1, web-2`. */
const USED_BY_PODS = /already used by pod\(s\) ([\w.-]+(?:, [\w.-]+)*)/;
const STRATEGY = 'A Deployment with such a claim needs the strategy Recreate.';

/** Who keeps the volume on the other node. `cause` continues the sentence that names that node. */
interface Holding {
  readonly cause: string;
  readonly action: NextAction;
}

function heldByPod(holder: KubeObject): Holding {
  const name = nameOf(holder);
  const text = isDeleting(holder)
    ? `Let the pod ${name} stop and the detach finish. If that does not happen, look at its node.`
    : `Stop the pod ${name}, or run both on one node. ${STRATEGY}`;
  return {
    cause: `, where the pod ${name} ${isDeleting(holder) ? 'is still terminating' : 'uses it'}.`,
    action: { text, command: kubectlDescribe(holder) },
  };
}

function heldByUnknown({ namespace, lookup }: VolumeOnNode, old: KubeObject | undefined, message = ''): Holding {
  const command = old ? kubectlDescribe(old) : fetchEvidence(namespace);
  const said = quoteMessage(message);
  const named = USED_BY_PODS.exec(message)?.[1];
  const users = named
    ? truncate(named, 300)
    : /pod\(s\) in different namespaces/.test(message) && 'the pod of another namespace';
  if (users)
    return {
      cause: `, where ${users} uses it.${said}`,
      action: { text: `Stop ${users} if it still runs, or run both on one node. ${STRATEGY}`, command },
    };
  const node = old && nodeNameOf(old);
  if (isMissing(lookup, 'Node', node))
    return {
      cause: `, which is no longer a node of the cluster, so there is no pod to wait for.${said}`,
      action: {
        text: "See in the backend whether the machine exists and still has the disk. If the detach does not follow within minutes, read the log of the driver's attacher.",
        command,
      },
    };
  const isUnseen = node && dumped(lookup, 'Node').length > 0 && lookup.findByName('Node', node).length === 0;
  return {
    cause: `${isUnseen ? ', which is not among the nodes here and may be gone' : ''}. Nothing here shows a pod that uses it there.${said}`,
    action: {
      text: 'The detach could still be running or could be failing, or that node could be down or deleted. Its attachment and the list of nodes say which.',
      command,
    },
  };
}

function attachedElsewhere(
  wanted: VolumeOnNode,
  old: KubeObject | undefined,
  event: ClusterEvent | undefined,
): Omit<StatusIssue, 'at'> {
  const { claim, volume, label, nodeName, lookup } = wanted;
  const isHolder = (pod: KubeObject): boolean =>
    ![undefined, nodeName].includes(nodeNameOf(pod)) &&
    !['Succeeded', 'Failed'].includes(phaseOf(pod) ?? '') &&
    (old ? nodeNameOf(pod) === nodeNameOf(old) : nodeName !== undefined || !mayWaitForStorage(pod));
  const holder = claim && podsUsing(claim, lookup).find(isHolder);
  const onOtherNode = old ?? holder;
  const where = truncate((onOtherNode && nodeNameOf(onOtherNode)) ?? 'another node');
  const { cause, action } = holder ? heldByPod(holder) : heldByUnknown(wanted, old, event?.message);
  return {
    rule: multiAttach,
    state: 'stuck',
    isSymptom: true,
    headline: `Multi-Attach: ${label} is still attached to ${where}`,
    cause: `The volume ${label} allows one node, and is still attached to ${where}${cause}`,
    evidence: [
      event && messageOf(event),
      evidenceAt(old, 'spec.nodeName'),
      evidenceAt(holder, 'spec.nodeName'),
      evidenceAt(volume, 'spec.accessModes'),
    ],
    next: [action],
  };
}

export function attachIssue(wanted: VolumeOnNode): Omit<StatusIssue, 'at'> | undefined {
  const { volume, label, nodeName, events, lookup } = wanted;
  const attachments = volume ? attachmentsOf(volume, lookup) : [];
  const own = attachments.find((attachment) => nodeNameOf(attachment) === nodeName);
  // An attachment that has an error tells of it itself.
  if (own && (isAttached(own) || own.root.at('status.attachError').present)) return undefined;
  const latest = events.find(({ reason }) => reason === 'FailedAttachVolume' || reason === 'SuccessfulAttachVolume');
  if (latest?.reason === 'SuccessfulAttachVolume') return undefined;

  // The controller holds the second attachment back until the first is gone.
  const old = nodeName && volume && allowsOneNode(volume) && !own ? attachments[0] : undefined;
  if (old) return attachedElsewhere(wanted, old, isMultiAttach(latest) ? latest : undefined);
  if (!latest) return undefined;
  if (isMultiAttach(latest)) {
    const isOver =
      own !== undefined || (volume !== undefined && attachments.length === 0 && isListed(lookup, 'VolumeAttachment'));
    return isOver ? undefined : attachedElsewhere(wanted, undefined, latest);
  }
  const error = readMessage(latest.message.replace(/^AttachVolume\.\w+ failed for volume \S+ ?: /, ''));
  const { meaning, advice, risk } = meaningOfError(error, 'attach');
  return {
    rule: attachError,
    state: 'stuck',
    headline: `Attach of ${label} failed: ${meaning}`,
    cause: `Attaching ${label} to ${truncate(nodeName ?? "the pod's node")} failed: ${meaning}${codeLabel(error.code)}.${quoteMessage(error.detail)}`,
    evidence: [messageOf(latest), evidenceAt(own, 'status.attached')],
    affects: [own],
    next: [{ risk, text: advice }],
  };
}
