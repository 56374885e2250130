// Where the enlarging of a claim stands, and who acts next.
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { sizeField } from '../../model/binding-spec';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { getYaml, kubectlDescribe } from '../../cluster/kubectl';
import { stepsOf, type StatusIssue, type Evidence } from '../explanation';
import { attachmentsOf, podsUsing, volumeOf, waitingPodsOf } from '../chain';
import { eventsOf, messageOf } from '../events';
import { condition, isPrinted, phaseOf } from '../fields';
import { resizeFailing, resizeFailure, resizeInfeasible, sizeEvidence, type Stage } from './resize-failure';
import { notStarted, resizeNotStarted } from './resize-not-started';
import { BACKEND, MOUNT, NODE, PICK_UP, sizesOf, STEPS } from './resize-steps';
import { nameOf } from '../words';
import type { Rule } from '../../rules/rule';

const resizeInProgress: Rule = {
  code: 'resize-in-progress',
  severity: 'info',
  summary: 'A resize is under way.',
  description: 'The backend enlarges the disk, and the kubelet enlarges the file system once a pod mounts the volume.',
};

const resizeRemembered: Rule = {
  code: 'resize-remembered',
  severity: 'info',
  summary: 'allocatedResources is above the request.',
  description: 'An earlier resize asked for more. Quota counts the larger figure, and nothing needs editing.',
};

export const resizeRules: readonly Rule[] = [resizeInProgress, resizeFailing, resizeInfeasible, resizeRemembered];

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

function whoMounts(claim: KubeObject, lookup: ObjectLookup): string {
  const user = podsUsing(claim, lookup).find((pod) => phaseOf(pod) === 'Running' || phaseOf(pod) === undefined);
  if (user) return `The pod ${nameOf(user)} uses the claim, so its kubelet should go on soon.`;
  const volume = volumeOf(claim, lookup);
  if (volume && attachmentsOf(volume, lookup).some(({ root }) => root.at('status.attachError').present))
    return 'A pod is waiting for the volume, but its attach has failed, so see to that first.';
  const [starting] = waitingPodsOf(claim, lookup);
  return starting
    ? `The resize goes on once the pod ${nameOf(starting)} has started.`
    : 'Start a pod that mounts the claim, if none does.';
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
  return {
    ...common,
    // Whatever keeps pods from the volume holds the resize up too.
    isSymptom: true,
    headline: `${title}: waiting for a pod to mount it`,
    cause:
      'The disk has grown, but its file system has not. The kubelet enlarges that once a pod has the volume mounted.',
    next: [
      {
        text: `${whoMounts(claim, lookup)} Restart a running pod only if this persists, and keep the claim.`,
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

const RESIZE_REASON = /^(?:ExternalExpanding|Resizing|VolumeResize\w+|FileSystemResize\w+)$/;

/** A claim shows its volume's capacity, except between the resize of the disk and that of the file system. */
function hasLargerVolume(claim: KubeObject, lookup: ObjectLookup): boolean {
  const volume = volumeOf(claim, lookup);
  const size = volume && sizeField(volume).quantity;
  const capacity = claim.root.at('status.capacity.storage').quantity;
  return size !== undefined && capacity !== undefined && size.compare(capacity) > 0;
}

/** kubectl's text does not show a claim's request, so its newest Event has to say whether a resize is unfinished. */
function resizeInEvents(claim: KubeObject, lookup: ObjectLookup): StatusIssue | undefined {
  const events = eventsOf(claim, lookup).filter(({ reason }) => RESIZE_REASON.test(reason));
  // The resizer announces each retry, which says nothing of how it ends.
  const latest = events.find(({ reason }) => reason !== 'Resizing' && reason !== 'ExternalExpanding') ?? events[0];
  const at = claim.root.at('status.phase');
  if (!latest) return hasLargerVolume(claim, lookup) ? progress(claim, { step: MOUNT, at }, lookup) : undefined;
  if (latest.reason.endsWith('Successful')) return undefined;
  if (latest.reason.endsWith('Failed'))
    return resizeFailure(
      claim,
      { step: /^FileSystem|NodeExpand/.test(latest.reason + latest.message) ? NODE : BACKEND, at },
      { object: latest.object, at: latest.object.root },
    );
  const evidence = [messageOf(latest)];
  if (latest.reason !== 'ExternalExpanding')
    return { ...progress(claim, { step: latest.reason === 'Resizing' ? BACKEND : MOUNT, at }, lookup), evidence };
  return {
    rule: resizeNotStarted,
    state: 'waiting',
    at,
    headline: `Resize${sizesOf(claim)}: no resizer has picked it up yet`,
    cause:
      'The request was raised, and no Event shows that a resizer has seen it. The driver could be unable to enlarge volumes, or its csi-resizer sidecar may not be running.',
    evidence,
    steps: stepsOf(STEPS, PICK_UP),
    next: [{ text: 'If this lasts, fetch the claim and explain the output.', command: getYaml(claim) }],
  };
}

export function resizeIssue(claim: KubeObject, lookup: ObjectLookup): StatusIssue | undefined {
  const stage = stageOf(claim);
  if (stage) {
    const error = errorOf(claim, stage, lookup);
    return stage.infeasible || error ? resizeFailure(claim, stage, error) : progress(claim, stage, lookup);
  }
  if (isPrinted(claim)) return resizeInEvents(claim, lookup);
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
