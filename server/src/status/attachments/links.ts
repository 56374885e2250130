// What is wrong between a VolumeAttachment and its volume, driver, node and siblings.
import { isPatch } from '../../model/certainty';
import { replaceValue } from '../../model/edits';
import type { KubeObject } from '../../model/objects';
import { accessModesOf } from '../../model/binding-spec';
import type { ObjectLookup } from '../../workspace/object-lookup';
import type { AttachedVolume } from './name';
import { kubectlDescribe, kubectl } from '../../cluster/kubectl';
import { evidenceAt, type NextAction, type StatusIssue } from '../explanation';
import { attachmentsOf } from '../chain';
import { findCurrent } from '../dump';
import { isDeleting, literalValue, nodeNameOf } from '../fields';
import { truncate, nameIn } from '../words';
import type { Rule } from '../../rules/rule';

const wrongAttacher: Rule = {
  code: 'wrong-attacher',
  severity: 'warning',
  summary: "An attachment's attacher is not its volume's driver, or needs no attachments.",
  description: 'Each attacher handles only the attachments that name it, and only for volumes of its own driver.',
};

const attachmentHoldsVolume: Rule = {
  code: 'attachment-holds-volume',
  severity: 'warning',
  summary: "An attachment's volume has been deleted.",
  description:
    'The attacher refuses to attach it, and the volume stays Terminating. That can cost the disk, so set the volume to `Retain` first: both are deleted once no pod wants the volume.',
};

const attachedToDownNode: Rule = {
  code: 'attached-to-down-node',
  severity: 'warning',
  summary: 'A volume is attached to a node that is not ready.',
  description:
    'If the machine still runs, a forced detach can corrupt the disk, so confirm first that it is off. The taint `node.kubernetes.io/out-of-service` then detaches it at once.',
};

export const multiAttach: Rule = {
  code: 'multi-attach',
  severity: 'warning',
  summary: 'A single-node volume is wanted on two nodes.',
  description:
    'A pod on a second node cannot start until the volume is detached from the first. A rolling update of a Deployment often causes this.',
};

export const attachmentLinkRules: readonly Rule[] = [
  wrongAttacher,
  attachmentHoldsVolume,
  attachedToDownNode,
  multiAttach,
];

const OUT_OF_SERVICE = 'node.kubernetes.io/out-of-service';

export function attacherIssue(
  attachment: KubeObject,
  source: AttachedVolume | undefined,
  lookup: ObjectLookup,
): StatusIssue | undefined {
  const at = attachment.root.at('spec.attacher');
  const driverField = source?.spec.at('csi.driver');
  const attacher = literalValue(at);
  const driver = driverField && literalValue(driverField);
  if (!attacher) return undefined;
  const common = { rule: wrongAttacher, state: 'stuck', at } as const;
  if (source && driverField && driver && driver !== attacher) {
    return {
      ...common,
      headline: `Wrong attacher: the volume belongs to ${truncate(driver)}`,
      cause: `The attacher is ${truncate(attacher)}, but the volume belongs to the driver ${truncate(driver)}, whose attacher will not handle this object.`,
      evidence: [{ object: source.object, at: driverField }],
      next: [{ text: `Create the attachment with the attacher ${truncate(driver)}.` }],
      fixes: () => [{ title: `Change to ${truncate(driver)}`, edits: replaceValue(attachment.chunk, at, driver) }],
    };
  }
  const required = evidenceAt(findCurrent(lookup, 'CSIDriver', attacher), 'spec.attachRequired');
  if (required?.at.boolean !== false) return undefined;
  return {
    ...common,
    headline: 'Not needed: its driver does not attach volumes',
    cause: `The CSIDriver ${truncate(attacher)} sets attachRequired to false, so Kubernetes expects no attachment for its volumes.`,
    evidence: [required],
    next: [
      { text: 'Leave this attachment out of your manifests, or correct the CSIDriver if the driver does attach.' },
    ],
  };
}

export function deletedVolume(attachment: KubeObject, source: AttachedVolume | undefined): StatusIssue | undefined {
  if (!source || source.object === attachment || !isDeleting(source.object) || isDeleting(attachment)) return undefined;
  const at = attachment.root.at('spec.source.persistentVolumeName');
  return {
    rule: attachmentHoldsVolume,
    affects: [source.object],
    state: 'stuck',
    at,
    headline: 'Its volume has been deleted, and this attachment holds it',
    cause: `The volume ${nameIn(at, '')} has been deleted. The attacher refuses to attach it any more, and it stays Terminating while this attachment exists.`,
    evidence: [evidenceAt(source.object, 'metadata.deletionTimestamp')],
    next: [removePod(attachment, source)],
  };
}

export function removePod({ root }: KubeObject, source: AttachedVolume | undefined): NextAction {
  const isKept = source?.spec.get('persistentVolumeReclaimPolicy').string === 'Retain';
  return {
    risk: isKept
      ? undefined
      : 'The disk can be deleted once nothing holds the volume. To keep it, set the volume to Retain first.',
    text: `Stop the pod that wants the volume on ${nameIn(root.at('spec.nodeName'), 'the node')}. Kubernetes then deletes this attachment.`,
  };
}

export function downNode(attachment: KubeObject, lookup: ObjectLookup): StatusIssue | undefined {
  if (attachment.root.at('status.attached').boolean !== true) return undefined;
  const at = attachment.root.at('spec.nodeName');
  const node = findCurrent(lookup, 'Node', at.string);
  const ready = node?.root
    .at('status.conditions')
    .items.find((item) => item.get('type').string === 'Ready')
    ?.get('status');
  if (node?.apiVersion !== 'v1' || !ready || !['False', 'Unknown'].includes(ready.string ?? '')) return undefined;
  const isTainted = node.root.at('spec.taints').items.some((taint) => taint.get('key').string === OUT_OF_SERVICE);
  const taint: NextAction = {
    risk: 'If the machine is still running, two nodes can write to the disk and corrupt it. Confirm first that it is off.',
    text: 'Once the machine is off, mark it out of service to detach at once.',
    command: kubectl('taint', node, `${OUT_OF_SERVICE}=nodeshutdown:NoExecute`),
  };
  return {
    rule: attachedToDownNode,
    state: 'stuck',
    at,
    headline: `Attached to ${nameIn(at, '')}, which is not ready`,
    cause:
      `The volume is still attached to ${nameIn(at, '')}, which is not ready. ` +
      (isTainted
        ? 'The node is marked out of service, so the detach should follow.'
        : 'Kubernetes forces the detach six minutes after its pods are deleted, unless that is turned off.'),
    evidence: [{ object: node, at: ready }],
    next: [
      { text: 'Find out whether the machine is still running.', command: kubectlDescribe(node) },
      ...(isTainted ? [] : [taint]),
    ],
  };
}

export function onTwoNodes(
  attachment: KubeObject,
  source: AttachedVolume | undefined,
  lookup: ObjectLookup,
): StatusIssue | undefined {
  const modes = source && source.object !== attachment ? accessModesOf(source.object) : undefined;
  const at = attachment.root.at('spec.nodeName');
  if (!source?.object.name || !modes || modes.some((mode) => mode.endsWith('Many')) || !nodeNameOf(attachment))
    return undefined;
  const siblings = attachmentsOf(source.object, lookup);
  const other = siblings.find((sibling) => ![undefined, at.string].includes(nodeNameOf(sibling)));
  if (!other || isPatch(attachment)) return undefined;

  const age = (object: KubeObject): number =>
    Number(isDeleting(object)) * 2 + Number(object.root.at('status.attached').boolean === true);
  const older = age(other) > age(attachment) ? other : attachment;
  const old = age(other) === age(attachment) ? undefined : older;
  const nodes = `${nameIn(at, '')} and ${truncate(nodeNameOf(other) ?? '')}`;
  const where = old ? truncate(nodeNameOf(old) ?? '') : 'the node that no longer needs it';
  return {
    rule: multiAttach,
    incident: `two nodes ${source.object.name}`,
    state: 'stuck',
    at,
    headline: `On two nodes: ${nodes} both have an attachment`,
    cause: `The volume ${truncate(source.object.name)} is ${modes.join(', ')}, which allows one node, but it has attachments on ${nodes}.`,
    evidence: [
      evidenceAt(other, 'spec.nodeName'),
      evidenceAt(other, 'status.attached'),
      evidenceAt(source.object, 'spec.accessModes'),
    ],
    next: [
      {
        text: `Let the detach from ${where} finish: stop the pod there, and fix any detach error.`,
        command: kubectlDescribe(old ?? other),
      },
    ],
  };
}
