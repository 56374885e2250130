// A pod whose volume is not attached to its node.
import type { KubeObject } from '../../model/objects';
import { attachError, meaningOfError } from '../attachments/attachment';
import { multiAttach } from '../attachments/links';
import { allowsOneNode, attachmentsOf, isAttached, podsUsing } from '../chain';
import { fetchEvidence, kubectlDescribe } from '../../cluster/kubectl';
import { dumped } from '../dump';
import { messageOf, type ClusterEvent } from '../events';
import { evidenceAt, type StatusIssue } from '../explanation';
import { isDeleting, nodeNameOf, phaseOf } from '../fields';
import { codeLabel, readMessage } from '../grpc';
import { nameOf, quoteMessage, truncate } from '../words';
import type { VolumeOnNode } from './volume-on-node';

const isMultiAttach = (event: ClusterEvent | undefined): boolean =>
  event?.message.startsWith('Multi-Attach error') === true;

function attachedElsewhere(
  wanted: VolumeOnNode,
  old: KubeObject | undefined,
  event: ClusterEvent | undefined,
): Omit<StatusIssue, 'at'> {
  const { claim, volume, label, nodeName, namespace, lookup } = wanted;
  const isHolder = (pod: KubeObject): boolean =>
    ![undefined, nodeName].includes(nodeNameOf(pod)) &&
    !['Succeeded', 'Failed'].includes(phaseOf(pod) ?? '') &&
    (!old || nodeNameOf(pod) === nodeNameOf(old));
  const holder = claim && podsUsing(claim, lookup).find(isHolder);
  const where = truncate(((old ?? holder) ? nodeNameOf((old ?? holder) as KubeObject) : undefined) ?? 'another node');
  const user = holder
    ? `, where the pod ${nameOf(holder)} ${isDeleting(holder) ? 'is still terminating' : 'uses it'}`
    : '';
  const stop =
    holder && !isDeleting(holder)
      ? `Stop the pod ${nameOf(holder)}, or run both on one node. A Deployment with such a claim needs the strategy Recreate.`
      : `Let the pod on ${where} stop and the detach finish. If that does not happen, look at that node and its attachment.`;
  return {
    rule: multiAttach,
    state: 'stuck',
    isSymptom: true,
    headline: `Multi-Attach: ${label} is still attached to ${where}`,
    cause: `The volume ${label} allows one node, and is still attached to ${where}${user}.${holder ? '' : quoteMessage(event?.message)}`,
    evidence: [
      event && messageOf(event),
      evidenceAt(old, 'spec.nodeName'),
      evidenceAt(holder, 'spec.nodeName'),
      evidenceAt(volume, 'spec.accessModes'),
    ],
    next: [
      { text: stop, command: holder ? kubectlDescribe(holder) : old ? kubectlDescribe(old) : fetchEvidence(namespace) },
    ],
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
      own !== undefined ||
      (volume !== undefined && attachments.length === 0 && dumped(lookup, 'VolumeAttachment').length > 0);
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
