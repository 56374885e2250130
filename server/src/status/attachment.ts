// The status of a VolumeAttachment.
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import { unattachableModes } from './access-modes';
import { deletedVolume, downNode, multiAttach, removePod, unregisteredDriver, wrongAttacher } from './attachment-links';
import { nameConcern, sourceOf, type Source } from './attachment-name';
import { describe, getYaml, removeFinalizer } from './commands';
import { seen, stepsOf, type Action, type StatusIssue, type StatusAnalysis, type ExplainContext } from './explanation';
import { deletionOf, finalizersOf, isDeleting } from './fields';
import { codeLabel, meaningOf, readError, type Meaning } from './grpc';
import { nameIn, quoteMessage } from './words';

const ATTACH_STEPS = [
  'Kubernetes asks for the attachment',
  "The driver's attacher takes it up",
  'The storage backend attaches the disk',
  'The kubelet can mount it',
];
const DETACH_STEPS = [
  'Kubernetes deletes the attachment',
  'The storage backend detaches the disk',
  'The attacher removes its finalizer, and the object goes',
];

/** Errors of the attacher itself, which come with no gRPC code. */
const VOLUME_GONE = /persistentvolumes? "[^"]{0,300}" not found/i;
const VOLUME_DELETED = /persistentvolume "[^"]{0,300}" is marked for deletion/i;
const OWN_ERRORS: readonly (readonly [RegExp, Meaning])[] = [
  [
    VOLUME_GONE,
    {
      meaning: 'its PersistentVolume no longer exists',
      advice: 'Create the PersistentVolume again with the same name, driver and handle, and the policy Retain.',
    },
  ],
  [
    VOLUME_DELETED,
    { meaning: 'its volume has been deleted', advice: 'The volume stays Terminating while this attachment exists.' },
  ],
  [
    /CSINode \S{1,300} does not contain driver/,
    {
      meaning: 'the driver is not registered on the node',
      advice: "Check that the driver's DaemonSet has a running pod there.",
    },
  ],
  [
    /(?:csi)?nodes?(?:\.storage\.k8s\.io)? "[^"]{0,300}" not found/i,
    { meaning: 'the node is gone', advice: 'See in the backend whether the machine exists and still has the disk.' },
  ],
  [/^context deadline exceeded/, meaningOf('DeadlineExceeded', 'attach')],
];

const nodeOf = ({ root }: KubeObject): string => nameIn(root.at('spec.nodeName'), 'the node');

const attacherFinalizer = (attachment: KubeObject): Field | undefined =>
  finalizersOf(attachment).find(({ string }) => string?.startsWith('external-attacher/'));

function lastResort(attachment: KubeObject): Action[] {
  const finalizer = attacherFinalizer(attachment);
  if (!finalizer?.string || !isDeleting(attachment)) return [];
  const risk = 'If the disk is in fact still attached, another node can attach it too and corrupt it.';
  const text = 'As a last resort, and only once the backend shows the disk as detached, remove the finalizer by hand.';
  return [{ risk, text, command: removeFinalizer(attachment, Number(finalizer.key), finalizer.string) }];
}

function errorConcern(
  attachment: KubeObject,
  operation: 'attach' | 'detach',
  source: Source | undefined,
): StatusIssue | undefined {
  const at = attachment.root.get('status').get(`${operation}Error`);
  if (at.entries.length === 0) return undefined;
  const { code, detail } = readError(at);
  const own = OWN_ERRORS.find(([pattern]) => (!code || pattern === VOLUME_GONE) && pattern.test(detail ?? ''));
  const { meaning, advice } = own?.[1] ?? meaningOf(code, operation);
  const isAttach = operation === 'attach';
  const title = `${isAttach ? 'Attach to' : 'Detach from'} ${nodeOf(attachment)}`;
  const command =
    code === 'ResourceExhausted'
      ? getYaml({ kind: 'CSINode', name: attachment.root.at('spec.nodeName').string })
      : undefined;
  const hopeless = own?.[0] === VOLUME_GONE ? ` The attacher needs that object, so no retry can succeed.` : '';
  return {
    code: `${operation}-error`,
    state: 'stuck',
    at,
    on: 'key',
    headline: `${title} failed: ${meaning}`,
    cause: `${title} failed: ${meaning}${codeLabel(code)}.${hopeless}${quoteMessage(detail)}`,
    evidence: [
      ...['errorCode', 'message', 'time'].map((key) => ({ object: attachment, at: at.get(key) })),
      { object: attachment, at: deletionOf(attachment) },
    ],
    steps: isAttach ? stepsOf(ATTACH_STEPS, 2, 'failed') : stepsOf(DETACH_STEPS, 1, 'failed'),
    next: [
      { text: advice, command },
      ...(own?.[0] === VOLUME_DELETED ? [removePod(attachment, source)] : []),
      ...(isAttach ? [] : lastResort(attachment)),
    ],
  };
}

function unfinishedDetach(attachment: KubeObject, hasError: boolean): StatusIssue | undefined {
  if (!isDeleting(attachment)) return undefined;
  const finalizer = attacherFinalizer(attachment) ?? finalizersOf(attachment)[0];
  const common = { code: 'detach-unfinished', at: deletionOf(attachment) } as const;
  if (!finalizer) {
    const next = [{ text: 'Wait. If it stays, look at its finalizers.', command: getYaml(attachment) }];
    return {
      ...common,
      state: 'waiting',
      severity: 'none',
      headline: `Detaching from ${nodeOf(attachment)}`,
      cause: 'The attachment has been deleted.',
      next,
    };
  }
  const doubt =
    attachment.root.at('status.attached').boolean === false
      ? ' attached: false does not prove that the disk is free; only the going of this object does.'
      : '';
  const text = hasError
    ? 'Fix the detach error.'
    : "Wait for the detach. If it does not finish, read the log of the driver's attacher.";
  return {
    ...common,
    state: 'stuck',
    severity: hasError ? 'info' : undefined,
    isConsequence: hasError,
    headline: `Detaching from ${nodeOf(attachment)}: a finalizer holds it until that is done`,
    cause: `The attachment has been deleted, but the finalizer ${nameIn(finalizer, '')} holds it until the detach from ${nodeOf(attachment)} is done.${doubt}`,
    evidence: [{ object: attachment, at: finalizer }, seen(attachment, 'status.attached')],
    steps: stepsOf(DETACH_STEPS, 1, hasError ? 'failed' : 'current'),
    next: [{ text, command: describe(attachment) }, ...lastResort(attachment)],
  };
}

function notAttached(attachment: KubeObject): StatusIssue | undefined {
  const { root } = attachment;
  const at = root.at('status.attached');
  if (at.boolean !== false) return undefined;
  const common = { code: 'attach-pending', state: 'waiting', at } as const;
  const attacher = nameIn(root.at('spec.attacher'), 'the driver');
  const next = [
    {
      text: `If this lasts, check that the controller pod of ${attacher} runs, and read the log of its csi-attacher sidecar.`,
    },
  ];
  if (attacherFinalizer(attachment)) {
    const cause = 'The attacher has taken it up, and the storage backend has not answered yet.';
    return {
      ...common,
      severity: 'none',
      headline: `Attaching to ${nodeOf(attachment)}: waiting for the storage backend`,
      cause,
      steps: stepsOf(ATTACH_STEPS, 2),
      next,
    };
  }
  if (root.at('metadata.finalizers').partial) {
    return {
      ...common,
      severity: 'none',
      headline: 'Not attached',
      cause: 'The disk is not reported as attached.',
      steps: stepsOf(ATTACH_STEPS, 2),
      next,
    };
  }
  const cause = `No attacher has handled this object yet: it is not attached, and has neither an error nor an attacher's finalizer.`;
  return {
    ...common,
    headline: `Not attached: waiting for the attacher of ${attacher}`,
    cause,
    steps: stepsOf(ATTACH_STEPS, 1),
    next,
  };
}

function calm(attachment: KubeObject): StatusAnalysis['calm'] {
  const { root } = attachment;
  if (root.at('status.attached').boolean !== true) return undefined;
  const [node, device] = [root.at('spec.nodeName'), root.at('status.attachmentMetadata.devicePath')];
  const headline = `Attached${node.string ? ` to ${nameIn(node, '')}` : ''}${device.string ? ` as ${nameIn(device, '')}` : ''}`;
  return { headline, steps: stepsOf(ATTACH_STEPS, ATTACH_STEPS.length) };
}

export function readAttachment(attachment: KubeObject, { lookup }: ExplainContext): StatusAnalysis {
  const source = sourceOf(attachment, lookup);
  const detachError = errorConcern(attachment, 'detach', source);
  const attachError = errorConcern(attachment, 'attach', source);
  const attacher = wrongAttacher(attachment, source, lookup);
  const own = [detachError, unfinishedDetach(attachment, detachError !== undefined), attachError];
  const links = [
    attacher,
    deletedVolume(attachment, source),
    downNode(attachment, lookup) ?? (attacher ? undefined : unregisteredDriver(attachment, lookup)),
    multiAttach(attachment, source, lookup),
    source?.object === attachment ? unattachableModes(attachment, source.spec, true) : undefined,
  ];
  const waiting = own.some(Boolean) || links.some(Boolean) ? undefined : notAttached(attachment);
  // An attachment's name is a hash, so these say whose volume it is.
  const owner = [seen(attachment, 'spec.source.persistentVolumeName'), seen(source?.object, 'spec.claimRef.name')];
  const issues = [...own, ...links, nameConcern(attachment, source), waiting];
  return {
    issues: issues.map((issue) => issue && { ...issue, evidence: [...(issue.evidence ?? []), ...owner] }),
    calm: calm(attachment),
  };
}
