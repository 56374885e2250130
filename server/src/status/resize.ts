// Where the enlarging of a claim stands, and who acts next.
import { driverFor, workingDriverName } from '../catalog/drivers';
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import { classField, sizeField } from '../model/binding-spec';
import type { ObjectLookup } from '../workspace/object-lookup';
import { describe, patch } from './commands';
import { seen, stepsOf, type StatusIssue, type Evidence } from './explanation';
import { condition, podsUsing } from './fields';
import { codeLabel, readError } from './grpc';
import { brief, quoteMessage } from './words';

const STEPS = [
  'You raise the request',
  "The driver's resizer takes it up",
  'The storage backend enlarges the disk',
  'A pod mounts the volume',
  'The kubelet enlarges the file system',
  'status.capacity shows the new size',
];
const [PICK_UP, BACKEND, MOUNT, NODE] = [1, 2, 3, 4];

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

/** Such as ` 10Gi → 20Gi`, as far as the sizes are known. */
function sizesOf(claim: KubeObject): string {
  const from = claim.root.at('status.capacity.storage').quantity;
  const targets = [sizeField(claim), claim.root.at('status.allocatedResources.storage')].map(
    ({ quantity }) => quantity,
  );
  const to = targets.find((size) => size && (!from || size.compare(from) > 0));
  return from && to ? ` ${from.text} → ${to.text}` : to ? ` to ${to.text}` : from ? ` from ${from.text}` : '';
}

const sizeEvidence = (claim: KubeObject): (Evidence | undefined)[] => [
  seen(claim, 'spec.resources.requests.storage'),
  seen(claim, 'status.capacity.storage'),
];

function failure(
  claim: KubeObject,
  { step, infeasible, at }: Stage & { at: Field },
  error: Field | undefined,
): StatusIssue {
  const { code, detail } = error ? readError(error) : { code: undefined, detail: undefined };
  const answer = `${codeLabel(code)}.${quoteMessage(detail)}`;
  const isOnNode = step !== BACKEND;
  const title = `Resize${sizesOf(claim)}`;
  const common = {
    state: 'stuck',
    at: infeasible || !error ? at : error.get('type'),
    evidence: [{ object: claim, at }, error && { object: claim, at: error.get('message') }, ...sizeEvidence(claim)],
    steps: stepsOf(STEPS, isOnNode ? NODE : BACKEND, 'failed'),
  } as const;
  if (code === 'FailedPrecondition') {
    const cause = `The driver enlarges this volume only while it is offline${answer}`;
    const next = [
      {
        text: 'Stop the pods that use the claim, let the resize finish, and start them again.',
        command: describe(claim),
      },
    ];
    return {
      ...common,
      code: 'resize-failing',
      severity: infeasible ? 'warning' : 'info',
      headline: `${title} is held up: the volume must not be in use`,
      cause,
      next,
    };
  }
  const readLog = {
    text: `Read the log of the driver's ${isOnNode ? "plugin on the pod's node" : 'resizer'}, and the claim's events.`,
    command: describe(claim),
  };
  if (!infeasible) {
    const who = isOnNode ? 'the kubelet' : 'the resizer';
    const cause = `Enlarging the ${isOnNode ? 'file system' : 'disk'} failed, and ${who} keeps trying${answer}`;
    return {
      ...common,
      code: 'resize-failing',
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
      code: 'resize-infeasible',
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
    code: 'resize-infeasible',
    headline: `${title} failed: the driver refuses this size`,
    cause,
    next: [{ text }],
  };
}

function progress(claim: KubeObject, { step, at }: Stage & { at: Field }, lookup: ObjectLookup): StatusIssue {
  const common = {
    code: 'resize-in-progress',
    state: 'waiting',
    at,
    evidence: sizeEvidence(claim),
    steps: stepsOf(STEPS, step),
  } as const;
  const title = `Resizing${sizesOf(claim)}`;
  if (step !== MOUNT) {
    const work =
      step === BACKEND ? 'the storage backend is enlarging the disk' : 'the kubelet is enlarging the file system';
    const next = [{ text: "Wait. If it takes long, read the claim's events.", command: describe(claim) }];
    return { ...common, headline: `${title}: ${work}`, cause: `A resize is under way: ${work}.`, next };
  }
  const pod = podsUsing(claim, lookup).find(({ root }) => root.at('status.phase').string === 'Running');
  const start = pod
    ? `The pod ${brief(pod.name ?? '')} uses the claim, so its kubelet should go on soon.`
    : 'Start a pod that mounts the claim.';
  return {
    ...common,
    headline: `${title}: waiting for a pod to mount it`,
    cause:
      'The disk has grown, but its file system has not. The kubelet enlarges that once a pod has the volume mounted.',
    next: [
      {
        text: `${start} Restart a running pod only if this persists, and do not recreate the claim.`,
        command: describe(claim),
      },
    ],
  };
}

/** The request is above the capacity, and no controller has said a word. */
function notStarted(claim: KubeObject, lookup: ObjectLookup): StatusIssue {
  const at = sizeField(claim);
  const title = `Resize${sizesOf(claim)} has not started`;
  const capacity = seen(claim, 'status.capacity.storage');
  const common = { code: 'resize-not-started', state: 'stuck', at, steps: stepsOf(STEPS, PICK_UP) } as const;
  const gap = `The request is ${at.quantityText} and the capacity ${capacity?.at.quantityText}`;

  const volume = lookup.findUnique('PersistentVolume', claim.root.at('spec.volumeName').string);
  const volumeSize = volume && sizeField(volume).quantity;
  if (volumeSize && at.quantity && volumeSize.compare(at.quantity) >= 0) {
    return {
      ...common,
      severity: 'info',
      headline: `${title}: the volume already claims ${volumeSize.text}`,
      cause: `${gap}, while the volume already says ${volumeSize.text}. If somebody edited the volume by hand, Kubernetes sees nothing left to enlarge.`,
      evidence: [capacity, seen(volume, 'spec.capacity.storage')],
      next: [
        { text: "Compare with the real disk. If it is smaller, set the volume's capacity back to the real size." },
      ],
    };
  }
  const className = classField(claim).string;
  const storageClass = lookup.findUnique('StorageClass', className);
  const driver = driverFor(workingDriverName(storageClass?.root.get('provisioner').string));
  if (className === '' || driver?.expands === false) {
    const reason = driver
      ? `the ${driver.title} driver does not enlarge volumes`
      : 'a claim without a class cannot be enlarged';
    const next = [{ text: 'If the volume is really too small, copy its data to a larger claim.' }];
    return {
      ...common,
      headline: `${title}: ${reason}`,
      cause: `${gap}, and ${reason}.`,
      evidence: [capacity, seen(storageClass, 'provisioner')],
      next,
    };
  }
  const allowed =
    storageClass && !lookup.isPatched(storageClass) ? storageClass.root.get('allowVolumeExpansion') : undefined;
  if (storageClass && allowed && (allowed.absent || allowed.boolean === false)) {
    return {
      ...common,
      headline: `${title}: its class does not allow expansion`,
      cause: `${gap}, but the class ${brief(className ?? '')} lacks allowVolumeExpansion: true, so the API server refuses to raise the request.`,
      evidence: [capacity, seen(storageClass, allowed.absent ? 'metadata.name' : 'allowVolumeExpansion')],
      next: [
        {
          text: 'If its driver can enlarge volumes, allow it on the class first.',
          command: patch(storageClass, { allowVolumeExpansion: true }),
        },
      ],
    };
  }
  return {
    ...common,
    headline: `${title}: no resizer has taken it up`,
    cause: `${gap}, but no resizer has taken the change up.`,
    evidence: [capacity],
    next: [
      {
        text: 'Check that the driver can enlarge volumes, and that its csi-resizer sidecar is running.',
        command: describe(claim),
      },
    ],
  };
}

export function resizeConcern(claim: KubeObject, lookup: ObjectLookup): StatusIssue | undefined {
  const stage = stageOf(claim);
  if (stage) {
    const error = condition(claim, stage.step === BACKEND ? 'ControllerResizeError' : 'NodeResizeError');
    return stage.infeasible || error ? failure(claim, stage, error) : progress(claim, stage, lookup);
  }
  const [request, capacity] = [sizeField(claim).quantity, claim.root.at('status.capacity.storage').quantity];
  // A state that is unknown here may be a newer one, and a patch need not show any.
  const isIdle = stateFields(claim).every((field) => field.empty);
  return isIdle && request && capacity && request.compare(capacity) > 0 ? notStarted(claim, lookup) : undefined;
}

export function rememberedSize(claim: KubeObject): StatusIssue | undefined {
  const at = claim.root.at('status.allocatedResources.storage');
  const [allocated, request] = [at.quantity, sizeField(claim).quantity];
  if (!allocated || !request || allocated.compare(request) <= 0) return undefined;
  return {
    code: 'resize-remembered',
    state: 'waiting',
    at,
    headline: `Quota counts ${allocated.text} from an earlier resize, not the ${request.text} requested`,
    cause: `An earlier resize asked for ${allocated.text}, more than the ${request.text} requested now. Storage quota counts the larger figure.`,
    evidence: sizeEvidence(claim),
    next: [{ text: 'Nothing needs editing.' }],
  };
}
