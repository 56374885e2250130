// The status of a VolumeAttachment.
import type { Field } from '../../model/field';
import { isLive, type KubeObject } from '../../model/objects';
import { unattachableModes } from '../volumes/access-modes';
import { deletedVolume, downNode, onTwoNodes, removePod, attacherIssue } from './links';
import { nameIssue, sourceOf, type AttachedVolume } from './name';
import { kubectlDescribe, getYaml, removeFinalizer } from '../../cluster/kubectl';
import {
  evidenceAt,
  stepsOf,
  type NextAction,
  type StatusIssue,
  type HealthyState,
  type StatusAnalysis,
  type ExplainContext,
} from '../explanation';
import { heldUpByAttachment } from '../chain';
import { driverMissingOn } from '../driver-registration';
import { meaningOfWords, type Meaning } from '../driver-words';
import { deletionOf, finalizersOf, isDeleting, literalValue, nodeNameOf } from '../fields';
import { codeLabel, meaningOf, readError, type DriverError } from '../grpc';
import { nameIn, quoteMessage } from '../words';
import type { Rule } from '../../rules/rule';

const attachPending: Rule = {
  code: 'attach-pending',
  severity: 'info',
  summary: 'No attacher has handled an attachment.',
  description: "It has no finalizer, no error and is not attached. Check the driver's controller pod.",
};

export const attachError: Rule = {
  code: 'attach-error',
  severity: 'warning',
  summary: 'An attach failed.',
  description:
    "The message goes by the driver's own words, and else by the gRPC code, taken from `errorCode`, the text of the error or the pod's Event. On an attachment that was never in a cluster it is information.",
};

const detachError: Rule = {
  code: 'detach-error',
  severity: 'warning',
  summary: 'A detach failed.',
  description:
    'The attachment stays until a retry succeeds, and a single-node volume cannot move meanwhile. If its PersistentVolume is gone, create that again with the policy `Retain`.',
};

const detachUnfinished: Rule = {
  code: 'detach-unfinished',
  severity: 'warning',
  summary: 'A deleted attachment is held by a finalizer.',
  description:
    'The attacher removes it once the disk is detached. A disk that is still attached can be corrupted by a second node, so confirm first that the backend shows it as detached if you remove the finalizer by hand. No quick fix does that.',
};

export const attachmentRules: readonly Rule[] = [attachPending, attachError, detachError, detachUnfinished];

const ATTACH_STEPS = [
  'Kubernetes asks for the attachment',
  "The driver's attacher picks it up",
  'The storage backend attaches the disk',
  'The kubelet can mount it',
];
const DETACH_STEPS = [
  'Kubernetes deletes the attachment',
  'The storage backend detaches the disk',
  'The attacher removes its finalizer, and the object is deleted',
];

/** Errors of the attacher itself, which come with no gRPC code. */
const VOLUME_GONE = /persistentvolumes? "[^"]{0,300}" not found/i;
const VOLUME_DELETED = /persistentvolume "[^"]{0,300}" is marked for deletion/i;
const OWN_ERRORS: readonly (readonly [RegExp, Meaning])[] = [
  [
    VOLUME_GONE,
    {
      meaning: 'its PersistentVolume no longer exists',
      advice:
        'Create the PersistentVolume again with the same name, driver, handle and claimRef, and the policy Retain.',
    },
  ],
  [
    VOLUME_DELETED,
    { meaning: 'its volume has been deleted', advice: 'The volume stays Terminating while this attachment exists.' },
  ],
  [
    /CSINode \S{1,300} does not contain driver|has no NodeID annotation|cannot find NodeID for driver/,
    {
      meaning: 'the driver is not registered on the node',
      advice: "Check that the driver's DaemonSet has a running pod there.",
    },
  ],
  [
    /(?:csi)?nodes?(?:\.storage\.k8s\.io)? "[^"]{0,300}" not found/i,
    { meaning: 'the node is gone', advice: 'See in the backend whether the machine exists and still has the disk.' },
  ],
  [
    /timed out waiting for external-attacher|(?:Attach|attachdetachment) timeout for volume/,
    {
      meaning: "the driver's attacher does not answer",
      advice:
        "Check that the driver's controller pod is running, and read the log of its csi-attacher sidecar. A driver that does not attach needs a CSIDriver with attachRequired: false.",
    },
  ],
  [/^context deadline exceeded/, meaningOf('DeadlineExceeded', 'attach')],
];

const ownErrorOf = ({ code, detail }: DriverError): (typeof OWN_ERRORS)[number] | undefined =>
  OWN_ERRORS.find(([pattern]) => (!code || pattern === VOLUME_GONE) && pattern.test(detail ?? ''));

export const meaningOfError = (error: DriverError, operation: 'attach' | 'detach'): Meaning =>
  ownErrorOf(error)?.[1] ?? meaningOfWords(error.detail, operation) ?? meaningOf(error.code, operation);

const nodeOf = ({ root }: KubeObject): string => nameIn(root.at('spec.nodeName'), 'the node');

const attacherFinalizer = (attachment: KubeObject): Field | undefined =>
  finalizersOf(attachment).find(({ string }) => string?.startsWith('external-attacher/'));

function lastResort(attachment: KubeObject): NextAction[] {
  const finalizer = attacherFinalizer(attachment);
  if (!finalizer?.string || !isDeleting(attachment)) return [];
  const risk =
    'If the disk is in fact still attached, another node can attach it too and corrupt it. Confirm first that the backend shows it as detached.';
  const text = 'As a last resort, remove the finalizer by hand.';
  return [{ risk, text, command: removeFinalizer(attachment, Number(finalizer.key), finalizer.string) }];
}

function errorIssue(
  attachment: KubeObject,
  operation: 'attach' | 'detach',
  source: AttachedVolume | undefined,
): StatusIssue | undefined {
  const at = attachment.root.get('status').get(`${operation}Error`);
  if (at.entries.length === 0) return undefined;
  const { code, detail } = readError(at);
  const own = ownErrorOf({ code, detail });
  const { meaning, advice, risk } = meaningOfError({ code, detail }, operation);
  // An error that somebody typed describes a state. It is no incident.
  const isHandWritten =
    !isLive(attachment) && !attachment.root.at('metadata.creationTimestamp').present && !isDeleting(attachment);
  const isAttach = operation === 'attach';
  const title = `${isAttach ? 'Attach to' : 'Detach from'} ${nodeOf(attachment)}`;
  const command =
    code === 'ResourceExhausted'
      ? getYaml({ kind: 'CSINode', name: attachment.root.at('spec.nodeName').string })
      : undefined;
  const hopeless = own?.[0] === VOLUME_GONE ? ` The attacher needs that object, so no retry can succeed.` : '';
  return {
    rule: isAttach ? attachError : detachError,
    severity: isHandWritten ? 'info' : undefined,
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
      { risk, text: advice, command },
      ...(own?.[0] === VOLUME_DELETED ? [removePod(attachment, source)] : []),
      ...(isAttach ? [] : lastResort(attachment)),
    ],
  };
}

function detaching(attachment: KubeObject, hasError: boolean): StatusIssue | undefined {
  if (!isDeleting(attachment)) return undefined;
  const finalizer = attacherFinalizer(attachment) ?? finalizersOf(attachment)[0];
  const common = { rule: detachUnfinished, at: deletionOf(attachment) } as const;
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
      ? ' The disk may still be attached until this VolumeAttachment is gone, even with attached: false.'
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
    evidence: [{ object: attachment, at: finalizer }, evidenceAt(attachment, 'status.attached')],
    steps: stepsOf(DETACH_STEPS, 1, hasError ? 'failed' : 'current'),
    next: [{ text, command: kubectlDescribe(attachment) }, ...lastResort(attachment)],
  };
}

function notAttached(attachment: KubeObject): StatusIssue | undefined {
  const { root } = attachment;
  const at = root.at('status.attached');
  if (at.boolean !== false) return undefined;
  const common = { rule: attachPending, state: 'waiting', at, isSymptom: true } as const;
  const attacher = nameIn(root.at('spec.attacher'), 'the driver');
  const next = [
    {
      text: `If this lasts, check that the controller pod of ${attacher} runs, and read the log of its csi-attacher sidecar.`,
    },
  ];
  if (attacherFinalizer(attachment)) {
    const cause = 'The attacher has picked it up, and the storage backend has not answered yet.';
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
      cause:
        'The disk is not reported as attached. The attach could be under way or could have failed, or no attacher may be running.',
      steps: stepsOf(ATTACH_STEPS, 2),
      next: [{ text: 'Its error, if it has one, says which.', command: kubectlDescribe(attachment) }, ...next],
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

function healthy(attachment: KubeObject): HealthyState | undefined {
  const { root } = attachment;
  if (root.at('status.attached').boolean !== true) return undefined;
  const node = root.at('spec.nodeName');
  const device = root.at('status.attachmentMetadata.devicePath');
  const headline = `Attached${node.string ? ` to ${nameIn(node, '')}` : ''}${device.string ? ` as ${nameIn(device, '')}` : ''}`;
  return { headline, steps: stepsOf(ATTACH_STEPS, ATTACH_STEPS.length) };
}

function unregisteredDriver(attachment: KubeObject, { lookup }: ExplainContext): StatusIssue | undefined {
  const missing = driverMissingOn(nodeNameOf(attachment), literalValue(attachment.root.at('spec.attacher')), lookup);
  return missing && { ...missing, at: attachment.root.at('spec.nodeName') };
}

export function analyseAttachment(attachment: KubeObject, context: ExplainContext): StatusAnalysis {
  const { lookup } = context;
  const source = sourceOf(attachment, lookup);
  const failedDetach = errorIssue(attachment, 'detach', source);
  const attacher = attacherIssue(attachment, source, lookup);
  const known = [
    failedDetach,
    detaching(attachment, failedDetach !== undefined),
    errorIssue(attachment, 'attach', source),
    attacher,
    deletedVolume(attachment, source),
    downNode(attachment, lookup) ?? (attacher ? undefined : unregisteredDriver(attachment, context)),
    onTwoNodes(attachment, source, lookup),
    source?.object === attachment ? unattachableModes(attachment, source.spec, true) : undefined,
  ];
  const waiting = known.some(Boolean) ? undefined : notAttached(attachment);
  const issues = [...known, nameIssue(attachment, source), waiting].filter((issue) => issue !== undefined);
  // An attachment's name is a hash, so these say whose volume it is.
  const owner = [
    evidenceAt(attachment, 'spec.source.persistentVolumeName'),
    evidenceAt(source?.object, 'spec.claimRef.name'),
  ];
  return {
    issues: issues.map((issue) => ({
      ...issue,
      evidence: [...(issue.evidence ?? []), ...owner],
      affects: [...(issue.affects ?? []), ...heldUpByAttachment(attachment, issue.rule === attachError, lookup)],
    })),
    healthy,
  };
}
