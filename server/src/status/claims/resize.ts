// Where the enlarging of a claim stands, and who acts next.
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { sizeField } from '../../model/binding-spec';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { getYaml, kubectlDescribe } from '../../cluster/kubectl';
import { evidenceAt, stepsOf, type StatusIssue, type Evidence } from '../explanation';
import { podsUsing } from '../chain';
import { eventsOf } from '../events';
import { condition } from '../fields';
import { notStarted } from './resize-not-started';
import { BACKEND, MOUNT, NODE, sizesOf, STEPS } from './resize-steps';
import { codeLabel, readError } from '../grpc';
import { truncate, quoteMessage } from '../words';
import type { Rule } from '../../rules/rule';

const resizeInProgress: Rule = {
  code: 'resize-in-progress',
  severity: 'info',
  summary: 'A resize is under way.',
  description: 'The backend enlarges the disk, and the kubelet enlarges the file system once a pod mounts the volume.',
};

const resizeFailing: Rule = {
  code: 'resize-failing',
  severity: 'warning',
  summary: 'A resize failed and is being retried.',
  description:
    "The condition's message holds the driver's answer. `FailedPrecondition` is only information: the driver enlarges volumes offline, so stop the pods.",
};

const resizeInfeasible: Rule = {
  code: 'resize-infeasible',
  severity: 'warning',
  summary: 'The driver or the kubelet has given up on a resize.',
  description:
    "If the backend refuses the size, lower the request to one that it allows and that is still above `status.capacity`. `NotFound` means that it cannot find the disk at all. If the node gave up, the disk has grown already: read the log of the driver's node plugin.",
};

const resizeRemembered: Rule = {
  code: 'resize-remembered',
  severity: 'info',
  summary: 'allocatedResources is above the request.',
  description: 'An earlier resize asked for more. Quota counts the larger figure, and nothing needs editing.',
};

export const resizeRules: readonly Rule[] = [resizeInProgress, resizeFailing, resizeInfeasible, resizeRemembered];

interface Stage {
  readonly step: number;
  readonly infeasible?: boolean;
}

/** Kubernetes has renamed these twice: in 1.28, and again in 1.31. */
const STAGES: ReadonlyMap<string, Stage> = new Map(
  (
    [
      [{ step: BACKEND }, 'ControllerExpansionInProgress', 'ControllerResizeInProgress'],
      [
        { step: BACKEND, infeasible: true },
        'ControllerExpansionFailed',
        'ControllerResizeFailed',
        'ControllerResizeInfeasible',
      ],
      [{ step: MOUNT }, 'NodeExpansionPending', 'NodeResizePending'],
      [{ step: NODE }, 'NodeExpansionInProgress', 'NodeResizeInProgress'],
      [{ step: NODE, infeasible: true }, 'NodeExpansionFailed', 'NodeResizeFailed', 'NodeResizeInfeasible'],
    ] as const
  ).flatMap(([stage, ...names]) => names.map((name): [string, Stage] => [name, stage])),
);

/** The later step first, since an earlier condition can linger. */
const STEPS_BY_CONDITION = [
  ['NodeResizeError', NODE],
  ['FileSystemResizePending', MOUNT],
  ['ControllerResizeError', BACKEND],
  ['Resizing', BACKEND],
] as const;

const RESIZE_RESULTS = ['VolumeResizeFailed', 'VolumeResizeSuccessful', 'FileSystemResizeRequired'];

const stateFields = ({ root }: KubeObject): Field[] => [
  root.at('status.allocatedResourceStatuses.storage'),
  root.at('status.resizeStatus'),
];

function stageOf(claim: KubeObject): (Stage & { at: Field }) | undefined {
  for (const at of stateFields(claim)) {
    const stage = STAGES.get(at.string ?? '');
    if (stage) return { ...stage, at };
  }
  for (const [type, step] of STEPS_BY_CONDITION) {
    const at = condition(claim, type)?.get('type');
    if (at) return { step, at };
  }
  return undefined;
}

const sizeEvidence = (claim: KubeObject): (Evidence | undefined)[] => [
  evidenceAt(claim, 'spec.resources.requests.storage'),
  evidenceAt(claim, 'status.capacity.storage'),
];

function failure(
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
  if (code === 'FailedPrecondition') {
    const cause = `The driver enlarges this volume only while it is offline${answer}`;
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

function progress(claim: KubeObject, { step, at }: Stage & { at: Field }, lookup: ObjectLookup): StatusIssue {
  const common = {
    rule: resizeInProgress,
    state: 'waiting',
    at,
    evidence: sizeEvidence(claim),
    steps: stepsOf(STEPS, step),
  } as const;
  const title = `Resizing${sizesOf(claim)}`;
  if (step !== MOUNT) {
    const work =
      step === BACKEND ? 'the storage backend is enlarging the disk' : 'the kubelet is enlarging the file system';
    const next = [{ text: "Wait. If it takes long, read the claim's events.", command: kubectlDescribe(claim) }];
    return { ...common, headline: `${title}: ${work}`, cause: `A resize is under way: ${work}.`, next };
  }
  const pod = podsUsing(claim, lookup).find(({ root }) => root.at('status.phase').string === 'Running');
  const start = pod
    ? `The pod ${truncate(pod.name ?? '')} uses the claim, so its kubelet should go on soon.`
    : 'Start a pod that mounts the claim.';
  return {
    ...common,
    headline: `${title}: waiting for a pod to mount it`,
    cause:
      'The disk has grown, but its file system has not. The kubelet enlarges that once a pod has the volume mounted.',
    next: [
      {
        text: `${start} Restart a running pod only if this persists, and keep the claim.`,
        command: kubectlDescribe(claim),
      },
    ],
  };
}

/** Before Kubernetes 1.31 the resizer's error is only in an Event. */
function errorOf(claim: KubeObject, { step }: Stage, lookup: ObjectLookup): Evidence | undefined {
  const at = condition(claim, step === BACKEND ? 'ControllerResizeError' : 'NodeResizeError');
  if (at) return { object: claim, at };
  const hasWaitedSince = condition(claim, 'Resizing')?.get('lastTransitionTime');
  const [latest] =
    step === BACKEND
      ? eventsOf(claim, lookup, hasWaitedSince).filter(({ reason }) => RESIZE_RESULTS.includes(reason))
      : [];
  return latest?.reason === 'VolumeResizeFailed' ? { object: latest.object, at: latest.object.root } : undefined;
}

export function resizeIssue(claim: KubeObject, lookup: ObjectLookup): StatusIssue | undefined {
  const stage = stageOf(claim);
  if (stage) {
    const error = errorOf(claim, stage, lookup);
    return stage.infeasible || error ? failure(claim, stage, error) : progress(claim, stage, lookup);
  }
  const request = sizeField(claim).quantity;
  const capacity = claim.root.at('status.capacity.storage').quantity;
  // A state that is unknown here may be a newer one, and a patch need not show any.
  const isIdle = stateFields(claim).every((field) => field.empty);
  return isIdle && request && capacity && request.compare(capacity) > 0 ? notStarted(claim, lookup) : undefined;
}

export function rememberedSize(claim: KubeObject): StatusIssue | undefined {
  const at = claim.root.at('status.allocatedResources.storage');
  const allocated = at.quantity;
  const request = sizeField(claim).quantity;
  if (!allocated || !request || allocated.compare(request) <= 0) return undefined;
  return {
    rule: resizeRemembered,
    state: 'waiting',
    at,
    headline: `Quota counts ${allocated.text} from an earlier resize, not the ${request.text} requested`,
    cause: `An earlier resize asked for ${allocated.text}, more than the ${request.text} requested now. Storage quota counts the larger figure.`,
    evidence: sizeEvidence(claim),
    next: [{ text: 'Nothing needs editing.' }],
  };
}
