// What is wrong between a VolumeAttachment and its volume, driver, node and siblings.
import { replaceValue } from '../model/edits';
import type { KubeObject } from '../model/objects';
import { accessModesOf } from '../model/binding-spec';
import type { IndexKey, ObjectLookup } from '../workspace/object-lookup';
import { settled, type Source } from './attachment-name';
import { describe, kubectl } from './commands';
import { seen, type Action, type StatusIssue } from './explanation';
import { isDeleting, SAMPLE } from './fields';
import { brief, nameIn } from './words';

const OUT_OF_SERVICE = 'node.kubernetes.io/out-of-service';

export const ATTACHMENTS_BY_VOLUME: IndexKey = {
  kinds: ['VolumeAttachment'],
  valuesOf: ({ root }) => [root.at('spec.source.persistentVolumeName').string ?? []].flat(),
};

export function wrongAttacher(
  attachment: KubeObject,
  source: Source | undefined,
  lookup: ObjectLookup,
): StatusIssue | undefined {
  const at = attachment.root.at('spec.attacher');
  const driverField = source?.spec.at('csi.driver');
  const [attacher, driver] = [settled(at), driverField && settled(driverField)];
  if (!attacher) return undefined;
  const common = { code: 'wrong-attacher', state: 'stuck', at } as const;
  if (source && driverField && driver && driver !== attacher) {
    return {
      ...common,
      headline: `Wrong attacher: the volume belongs to ${brief(driver)}`,
      cause: `The attacher is ${brief(attacher)}, but the volume belongs to the driver ${brief(driver)}, whose attacher will not handle this object.`,
      evidence: [{ object: source.object, at: driverField }],
      next: [{ text: `Create the attachment with the attacher ${brief(driver)}.` }],
      fixes: () => [{ title: `Change to ${brief(driver)}`, edits: replaceValue(attachment.chunk, at, driver) }],
    };
  }
  const required = seen(lookup.findUnique('CSIDriver', attacher), 'spec.attachRequired');
  if (required?.at.boolean !== false) return undefined;
  return {
    ...common,
    headline: 'Not needed: its driver does not attach volumes',
    cause: `The CSIDriver ${brief(attacher)} sets attachRequired to false, so Kubernetes expects no attachment for its volumes.`,
    evidence: [required],
    next: [{ text: 'Do without this attachment, or correct the CSIDriver if the driver does attach.' }],
  };
}

export function deletedVolume(attachment: KubeObject, source: Source | undefined): StatusIssue | undefined {
  if (!source || source.object === attachment || !isDeleting(source.object) || isDeleting(attachment)) return undefined;
  const at = attachment.root.at('spec.source.persistentVolumeName');
  return {
    code: 'attachment-holds-volume',
    state: 'stuck',
    at,
    headline: 'Its volume has been deleted, and this attachment holds it',
    cause: `The volume ${nameIn(at, '')} has been deleted. The attacher refuses to attach it any more, and it stays Terminating while this attachment exists.`,
    evidence: [seen(source.object, 'metadata.deletionTimestamp')],
    next: [removePod(attachment, source)],
  };
}

export function removePod({ root }: KubeObject, source: Source | undefined): Action {
  const isKept = source?.spec.get('persistentVolumeReclaimPolicy').string === 'Retain';
  return {
    risk: isKept ? undefined : "Unless the volume's policy is Retain, its disk can be deleted once nothing holds it.",
    text: `Remove the pod that wants the volume on ${nameIn(root.at('spec.nodeName'), 'the node')}. Kubernetes then removes this attachment.`,
  };
}

export function unregisteredDriver(attachment: KubeObject, lookup: ObjectLookup): StatusIssue | undefined {
  const at = attachment.root.at('spec.nodeName');
  const attacher = settled(attachment.root.at('spec.attacher'));
  const csiNode = lookup.findUnique('CSINode', at.string);
  const drivers = csiNode?.root.at('spec.drivers');
  if (!attacher || !csiNode || !drivers || drivers.partial || (drivers.present && drivers.node?.type !== 'list'))
    return undefined;
  if (drivers.items.some((driver) => [attacher, undefined].includes(settled(driver.get('name'))))) return undefined;
  return {
    code: 'driver-not-on-node',
    state: 'stuck',
    at,
    headline: `The driver is not registered on ${nameIn(at, '')}`,
    cause: `The CSINode ${nameIn(at, '')} does not list ${brief(attacher)}, so the driver's node plugin has not registered there.`,
    evidence: [
      seen(csiNode, 'metadata.name'),
      ...drivers.items.slice(0, 5).map((driver) => ({ object: csiNode, at: driver.get('name') })),
    ],
    next: [
      {
        text: "Check that the driver's DaemonSet has a running pod on that node, and that it tolerates the node's taints.",
        command: describe({ kind: 'Node', name: at.string }),
      },
    ],
  };
}

export function downNode(attachment: KubeObject, lookup: ObjectLookup): StatusIssue | undefined {
  if (attachment.root.at('status.attached').boolean !== true) return undefined;
  const at = attachment.root.at('spec.nodeName');
  const node = lookup.findUnique('Node', at.string);
  const ready = node?.root
    .at('status.conditions')
    .items.find((item) => item.get('type').string === 'Ready')
    ?.get('status');
  if (node?.apiVersion !== 'v1' || !ready || !['False', 'Unknown'].includes(ready.string ?? '')) return undefined;
  const isTainted = node.root.at('spec.taints').items.some((taint) => taint.get('key').string === OUT_OF_SERVICE);
  const taint: Action = {
    risk: 'If the machine is still running, two nodes can write to the disk and corrupt it.',
    text: 'Only once you have confirmed that the machine is off, mark it out of service to detach at once.',
    command: kubectl('taint', node, `${OUT_OF_SERVICE}=nodeshutdown:NoExecute`),
  };
  return {
    code: 'attached-to-down-node',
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
      { text: 'Find out whether the machine is still running.', command: describe(node) },
      ...(isTainted ? [] : [taint]),
    ],
  };
}

export function multiAttach(
  attachment: KubeObject,
  source: Source | undefined,
  lookup: ObjectLookup,
): StatusIssue | undefined {
  const modes = source && source.object !== attachment ? accessModesOf(source.object) : undefined;
  const at = attachment.root.at('spec.nodeName');
  const nodeOf = ({ root }: KubeObject): string | undefined => settled(root.at('spec.nodeName'));
  if (!source?.object.name || !modes || modes.some((mode) => mode.endsWith('Many')) || !nodeOf(attachment))
    return undefined;
  const siblings = lookup.findAppliedWith(ATTACHMENTS_BY_VOLUME, source.object.name).slice(0, SAMPLE);
  const other = siblings.find((sibling) => ![undefined, at.string].includes(nodeOf(sibling)));
  if (!other || attachment.patch) return undefined;

  const age = (object: KubeObject): number =>
    Number(isDeleting(object)) * 2 + Number(object.root.at('status.attached').boolean === true);
  const old = age(other) > age(attachment) ? other : age(other) < age(attachment) ? attachment : undefined;
  const nodes = `${nameIn(at, '')} and ${brief(nodeOf(other) ?? '')}`;
  const where = old ? brief(nodeOf(old) ?? '') : 'the node that no longer needs it';
  return {
    code: 'multi-attach',
    state: 'stuck',
    at,
    headline: `On two nodes: ${nodes} both have an attachment`,
    cause: `The volume ${brief(source.object.name)} is ${modes.join(', ')}, which allows one node, but it has attachments on ${nodes}.`,
    evidence: [seen(other, 'spec.nodeName'), seen(other, 'status.attached'), seen(source.object, 'spec.accessModes')],
    next: [
      {
        text: `Let the detach from ${where} finish: stop the pod there, and fix any detach error.`,
        command: describe(old ?? other),
      },
    ],
  };
}
