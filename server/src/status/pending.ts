// Why a claim has no volume yet.
import { claimFaults } from '../rules/drivers/claim-faults';
import { classFaults } from '../rules/drivers/class-faults';
import type { KubeObject } from '../model/objects';
import { relationRules } from '../rules/relations';
import type { FindingInput } from '../rules/rule';
import { bindingOf, waitsForConsumer, type Binding } from '../cluster/binding/binder';
import { annotation, classField } from '../model/binding-spec';
import { describe } from './commands';
import { seen, stepsOf, type StatusIssue, type Evidence, type ExplainContext } from './explanation';
import { podsUsing } from './fields';
import { brief } from './words';

const SELECTED_NODE = 'volume.kubernetes.io/selected-node';
const PROVISIONER_MARKS = ['volume.kubernetes.io/storage-provisioner', 'volume.beta.kubernetes.io/storage-provisioner'];
const POD_STEP = 'The scheduler picks a node for a pod that uses it';
const VOLUME_STEP = 'A volume is found or made for it';

const HEADLINES: ReadonlyMap<string, string> = new Map([
  ['claim-cannot-bind', 'no volume fits it'],
  ['selector-blocks-provisioning', 'its selector stops provisioning'],
  ['volume-claimed-twice', 'another claim names its volume'],
  ['restore-mismatch', 'it does not fit the snapshot that it restores'],
  ['clone-mismatch', 'it does not fit the claim that it clones'],
  ['source-not-ready', 'waiting for its data source'],
  ['attributes-class-mismatch', 'its attributes class is for another driver'],
  ['unsupported-access-mode', 'its driver cannot provide this mode'],
]);

type Verdict = Pick<StatusIssue, 'state' | 'headline' | 'cause' | 'evidence' | 'next' | 'severity'> & {
  readonly step?: string;
};
type Finding = FindingInput & { readonly code: string };

/** What other rules already report on the claim, the gravest first. */
function findingsOn(claim: KubeObject, { lookup, release }: ExplainContext): Finding[] {
  const findings: Finding[] = claimFaults(claim, lookup);
  for (const { kinds, run } of relationRules.relationChecks ?? []) {
    if (!kinds?.includes(claim.kind)) continue;
    run(claim, {
      lookup,
      release,
      isReleaseChosen: true,
      report: ({ code, severity }, report) => findings.push({ code, severity, ...report }),
    });
  }
  return [
    ...findings.filter(({ severity = 'warning' }) => severity === 'warning'),
    ...findings.filter(({ severity }) => severity === 'info'),
  ];
}

function fromFinding(claim: KubeObject, { code, severity, message, at, related = [] }: Finding): Verdict {
  const recreate = {
    text: 'Resolve the mismatch. The spec of a claim cannot be edited, so a change to it means creating the claim anew.',
    command: describe(claim),
  };
  return {
    state: severity === 'info' ? 'waiting' : 'stuck',
    severity: 'none',
    headline: HEADLINES.get(code) ?? 'it cannot get a volume as it is',
    cause: message,
    evidence: [{ object: claim, at }, ...related],
    next: [severity === 'info' ? { text: 'Wait until the source is ready.', command: describe(claim) } : recreate],
  };
}

function fromClass({ outcome, storageClass }: Binding, { release }: ExplainContext): Verdict | undefined {
  const fault =
    outcome === 'provisioned' && storageClass
      ? classFaults(storageClass, release, true).find(({ blocks }) => blocks)
      : undefined;
  if (!storageClass || !fault) return undefined;
  const name = brief(storageClass.name ?? '');
  return {
    state: 'stuck',
    severity: 'info',
    headline: `its class ${name} cannot provision`,
    cause: `The class ${name} is at fault: ${fault.message}`,
    evidence: [{ object: storageClass, at: fault.at }],
    next: [
      {
        text: 'Correct the class. It cannot be edited, so delete it and create it again; that leaves its volumes alone.',
      },
    ],
  };
}

function waitingForPod(claim: KubeObject, { storageClass }: Binding, { lookup }: ExplainContext): Verdict {
  const pods = podsUsing(claim, lookup);
  const pinned = pods.find(({ root }) => root.at('spec.nodeName').string);
  const mode = seen(storageClass, 'volumeBindingMode');
  const cause = `The class ${brief(storageClass?.name ?? '')} uses WaitForFirstConsumer, so the claim stays Pending until a pod that uses it is scheduled.`;
  if (pinned) {
    return {
      state: 'stuck',
      severity: 'none',
      step: POD_STEP,
      headline: 'its pod bypasses the scheduler',
      cause: `${cause} The pod ${brief(pinned.name ?? '')} sets nodeName, so the scheduler never sees it.`,
      evidence: [mode, seen(pinned, 'spec.nodeName')],
      next: [{ text: 'Recreate the pod with a nodeSelector in place of nodeName.' }],
    };
  }
  const [pod] = pods;
  const next = pod
    ? { text: `See why the pod ${brief(pod.name ?? '')} is not scheduled.`, command: describe(pod) }
    : {
        text: 'That is normal. Create such a pod, or see why the one that exists is not scheduled.',
        command: describe(claim),
      };
  return {
    state: 'waiting',
    step: POD_STEP,
    headline: 'waiting for a pod to be scheduled',
    cause,
    evidence: [mode],
    next: [next],
  };
}

function fromAnnotations(claim: KubeObject, binding: Binding, around: ExplainContext): Verdict {
  const mark = PROVISIONER_MARKS.map((key) => annotation(claim, key)).find(({ string }) => string);
  const node = annotation(claim, SELECTED_NODE);
  const isLate =
    'waitsForPod' in binding
      ? binding.waitsForPod
      : waitsForConsumer(binding.storageClass) && claim.root.at('spec.volumeName').empty;
  // A provisioner that fails on one node takes the node's annotation off again and leaves its own.
  if (isLate && node.absent) return waitingForPod(claim, binding, around);

  const events = describe(claim);
  if (mark?.string) {
    const provisioner = brief(mark.string);
    return {
      state: 'waiting',
      headline: `waiting for ${provisioner} to make a volume`,
      cause: `Kubernetes has handed the claim to the provisioner ${provisioner}, which has made no volume yet.`,
      evidence: [mark, node].map((at): Evidence => ({ object: claim, at })),
      next: [{ text: "Read the claim's events, and check that the provisioner is running.", command: events }],
    };
  }
  const quiet = { state: 'waiting', severity: 'none', evidence: [{ object: claim, at: classField(claim) }] } as const;
  if (binding.outcome === 'needs-volume') {
    const cause = 'No provisioner makes a volume for this claim, so it waits for one that fits.';
    const next = [{ text: 'Create a PersistentVolume for it, or see why none fits.', command: events }];
    return { ...quiet, severity: 'info', headline: 'waiting for a volume to be supplied', cause, next };
  }
  const volumeName = claim.root.at('spec.volumeName');
  if (volumeName.string && binding.outcome !== 'binds') {
    const name = brief(volumeName.string);
    const next = [
      {
        text: 'Check that the volume exists, is free and fits the claim.',
        command: describe({ kind: 'PersistentVolume', name: volumeName.string }),
      },
    ];
    const evidence = [{ object: claim, at: volumeName }];
    return {
      ...quiet,
      headline: `not yet bound to ${name}`,
      cause: `The claim names the volume ${name}, and no other will do.`,
      evidence,
      next,
    };
  }
  const fitting = binding.outcome === 'binds' ? brief(binding.volume.name ?? '') : undefined;
  return {
    ...quiet,
    headline: fitting ? `it should bind to ${fitting}` : 'no volume is bound yet',
    cause: fitting
      ? `The volume ${fitting} fits the claim, and the binder has not paired them yet.`
      : 'The claim has no volume yet, and nothing here shows why.',
    next: [{ text: "Read the claim's events.", command: events }],
  };
}

export const BINDING_STEPS: readonly string[] = ['The claim is created', VOLUME_STEP, 'The claim is Bound'];

export function pendingConcern(claim: KubeObject, around: ExplainContext): StatusIssue {
  const binding = bindingOf(claim, around.lookup);
  const [finding] = findingsOn(claim, around);
  const verdict = finding
    ? fromFinding(claim, finding)
    : (fromClass(binding, around) ?? fromAnnotations(claim, binding, around));
  const texts = waitsForConsumer(binding.storageClass) ? BINDING_STEPS.toSpliced(1, 0, POD_STEP) : BINDING_STEPS;
  const steps = stepsOf(
    texts,
    texts.indexOf(verdict.step ?? VOLUME_STEP),
    verdict.state === 'stuck' ? 'failed' : 'current',
  );
  return {
    ...verdict,
    code: 'claim-pending',
    at: claim.root.at('status.phase'),
    headline: `Pending: ${verdict.headline}`,
    steps,
  };
}
