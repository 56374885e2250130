// Why the enlarging of a claim has failed.
import { getYaml, kubectlDescribe } from '../../cluster/kubectl';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { Rule } from '../../rules/rule';
import { meaningOfWords } from '../driver-words';
import { evidenceAt, stepsOf, type Evidence, type StatusIssue } from '../explanation';
import { codeLabel, readError } from '../grpc';
import { quoteMessage } from '../words';
import { BACKEND, NODE, sizesOf, STEPS } from './resize-steps';

export const resizeFailing: Rule = {
  code: 'resize-failing',
  severity: 'warning',
  summary: 'A resize failed and is being retried.',
  description:
    "The condition's message holds the driver's answer. `FailedPrecondition` is only information: the driver enlarges volumes offline, so stop the pods.",
};

export const resizeInfeasible: Rule = {
  code: 'resize-infeasible',
  severity: 'warning',
  summary: 'The driver or the kubelet has given up on a resize.',
  description:
    "If the backend refuses the size, lower the request to one that it allows and that is still above `status.capacity`. `NotFound` means that it cannot find the disk at all. If the node gave up, the disk has grown already: read the log of the driver's node plugin.",
};

export interface Stage {
  readonly step: number;
  readonly infeasible?: boolean;
}

export const sizeEvidence = (claim: KubeObject): (Evidence | undefined)[] => [
  evidenceAt(claim, 'spec.resources.requests.storage'),
  evidenceAt(claim, 'status.capacity.storage'),
];

export function resizeFailure(
  claim: KubeObject,
  { step, infeasible, at }: Stage & { at: Field },
  error: Evidence | undefined,
): StatusIssue {
  const { code, detail } = error ? readError(error.at) : { code: undefined, detail: undefined };
  const answer = `${codeLabel(code)}.${quoteMessage(detail)}`;
  const isOnNode = step !== BACKEND;
  const title = `Resize${sizesOf(claim)}`;
  const common = {
    state: 'stuck',
    at: infeasible || error?.object !== claim ? at : error.at.get('type'),
    evidence: [
      { object: claim, at },
      error && { ...error, at: error.at.get(error.at.get('note').present ? 'note' : 'message') },
      ...sizeEvidence(claim),
    ],
    steps: stepsOf(STEPS, isOnNode ? NODE : BACKEND, 'failed'),
  } as const;
  const byWords = meaningOfWords(detail, 'resize');
  if (byWords) {
    return {
      ...common,
      rule: infeasible ? resizeInfeasible : resizeFailing,
      headline: `${title} failed: ${byWords.meaning}`,
      cause: `Enlarging the volume failed: ${byWords.meaning}${answer}`,
      next: [{ text: byWords.advice, command: kubectlDescribe(claim) }],
    };
  }
  if (code === 'FailedPrecondition') {
    const cause = `The driver refuses the volume in its present state, which most often means that it enlarges volumes only while they are offline${answer}`;
    const next = [
      {
        text: 'Stop the pods that use the claim, let the resize finish, and start them again.',
        command: kubectlDescribe(claim),
      },
    ];
    return {
      ...common,
      rule: resizeFailing,
      severity: infeasible ? 'warning' : 'info',
      headline: `${title} is held up: the volume must not be in use`,
      cause,
      next,
    };
  }
  if (code === 'NotFound' && !isOnNode) {
    return {
      ...common,
      rule: infeasible ? resizeInfeasible : resizeFailing,
      headline: `${title} failed: the backend does not find the disk`,
      cause: `The driver says that the disk does not exist, so it may be gone, and no other size will help${answer}`,
      next: [
        {
          text: "Look the volume's handle up in the storage backend, under the account and region that the driver uses. Keep the claim and its volume until you know. If the disk is gone, restore a snapshot or a backup to a new claim.",
          command: getYaml({ kind: 'PersistentVolume', name: claim.root.at('spec.volumeName').string }),
        },
      ],
    };
  }
  const readLog = {
    text: `Read the log of the driver's ${isOnNode ? "plugin on the pod's node" : 'resizer'}, and the claim's events.`,
    command: kubectlDescribe(claim),
  };
  if (!infeasible) {
    const who = isOnNode ? 'the kubelet' : 'the resizer';
    const cause = `Enlarging the ${isOnNode ? 'file system' : 'disk'} failed, and ${who} keeps trying${answer}`;
    return {
      ...common,
      rule: resizeFailing,
      headline: `${title} is failing: ${who} is retrying`,
      cause,
      next: [readLog],
    };
  }
  if (isOnNode) {
    const cause = `The disk has grown, but the kubelet has given up on enlarging its file system${answer}`;
    const next = [{ ...readLog, text: `${readLog.text} Lowering the request does not shrink the disk again.` }];
    return {
      ...common,
      rule: resizeInfeasible,
      headline: `${title} failed: the kubelet gave up on the file system`,
      cause,
      next,
    };
  }
  const capacity = claim.root.at('status.capacity.storage').quantity?.text ?? 'status.capacity';
  const text =
    `Lower the request to a size that the backend allows, but above ${capacity}. ` +
    'Before Kubernetes 1.32, that takes the feature gate RecoverVolumeExpansionFailure.';
  const cause = `The driver refuses the new size${answer} The resizer now tries again only seldom.`;
  return {
    ...common,
    rule: resizeInfeasible,
    headline: `${title} failed: the driver refuses this size`,
    cause,
    next: [{ text }],
  };
}
