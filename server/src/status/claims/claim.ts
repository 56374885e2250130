// The status of a PersistentVolumeClaim.
import { CONTROLLER_ANNOTATIONS } from '../../catalog/kinds';
import { removeEntry } from '../../model/edits';
import { isLive, type KubeObject } from '../../model/objects';
import { listed } from '../../text/wording';
import { annotation, sizeField } from '../../model/binding-spec';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { kubectlDescribe, retain } from '../../cluster/kubectl';
import {
  evidenceAt,
  stepsOf,
  type NextAction,
  type StatusIssue,
  type HealthyState,
  type StatusAnalysis,
  type ExplainContext,
} from '../explanation';
import { podsUsing, volumeOf, waitingPodsOf } from '../chain';
import { deletionOf, finalizersOf, isDeleting, isPrinted, nodeNameOf, phaseOf, policyOf } from '../fields';
import { eventsOf } from '../events';
import { otherWarnings } from '../other-warnings';
import { lostIssue } from './lost';
import { isModifyCancelled, modifyIssue } from './modify';
import { BINDING_STEPS, pendingIssue } from './pending';
import { rememberedSize, resizeIssue } from './resize';
import { truncate, nameIn, quoteMessage } from '../words';
import type { Rule } from '../../rules/rule';

export const claimTerminating: Rule = {
  code: 'claim-terminating',
  severity: 'warning',
  summary: 'A deleted claim is held by a finalizer.',
  description:
    '`kubernetes.io/pvc-protection` holds it until its last pod is deleted. Under the policy `Delete` the disk is then deleted too, so set the volume to `Retain` first to keep it.',
};

const exportedBinding: Rule = {
  code: 'exported-binding',
  severity: 'warning',
  summary: 'A claim is marked as bound but has no uid.',
  description:
    'It is an export that was only half cleaned. With `pv.kubernetes.io/bind-completed`, the binder does not look for a volume, and the claim can come up Lost.',
};

const volumeUnhealthy: Rule = {
  code: 'volume-unhealthy',
  severity: 'warning',
  summary: "The driver reports a problem with a claim's volume.",
  description: 'It comes from `status.healthStatus`, on clusters that monitor volume health.',
};

export const claimRules: readonly Rule[] = [claimTerminating, exportedBinding, volumeUnhealthy];

const BIND_COMPLETED = 'pv.kubernetes.io/bind-completed';
const IN_USE = 'kubernetes.io/pvc-protection';
const DELETION_STEPS = [
  'Somebody deletes the claim',
  'The last pod that uses it is deleted',
  'The claim is removed',
  "The volume's reclaim policy keeps or deletes the disk",
];

function terminating(claim: KubeObject, lookup: ObjectLookup): StatusIssue {
  const finalizers = finalizersOf(claim);
  const isInUse = finalizers.some(({ string }) => string === IN_USE);
  const volume = volumeOf(claim, lookup);
  const volumeName = claim.root.at('spec.volumeName');
  // Only a pod that has a node holds the claim.
  const pods = podsUsing(claim, lookup)
    .filter((pod) => !pod.root.at('spec.nodeName').empty || !isLive(pod))
    .slice(0, 3);
  const users =
    pods.length > 0
      ? listed(
          pods.map(({ name = '' }) => truncate(name)),
          'and',
        )
      : undefined;
  const holders = listed(
    finalizers.slice(0, 3).map((finalizer) => nameIn(finalizer, '')),
    'and',
  );

  const policy = policyOf(volume);
  const isSafe = policy === 'Retain' || volumeName.empty;
  const fate = policy
    ? `The volume's policy is ${truncate(policy)}, so its data is deleted with the claim.`
    : "Unless the volume's policy is Retain, its data is deleted with the claim.";
  const risk = isSafe ? undefined : `${fate} Set the volume to Retain first.`;
  const protect: NextAction[] = isSafe
    ? []
    : [{ text: 'To keep the data, set the volume to Retain first.', command: retain(volumeName.string) }];
  const kept = policy === 'Retain' ? "The volume's policy is Retain, so its data stays. " : '';
  const finish = isInUse
    ? `${kept}Stop ${users ?? 'the pods that use it'} to finish the deletion.`
    : 'See which finalizer holds it, and why the controller that owns it has not finished.';
  const areFinalizersShown = !isPrinted(claim) || claim.root.at('metadata.finalizers').present;
  const byOthers = holders ? `is held by ${holders}` : 'is about to be removed';
  const notInUse = areFinalizersShown ? byOthers : 'is held by a finalizer, most often because a pod still uses it';
  const held = isInUse ? `is removed as soon as no pod uses it${users ? `; here that is ${users}` : ''}` : notInUse;
  return {
    rule: claimTerminating,
    state: finalizers.length > 0 || !areFinalizersShown ? 'stuck' : 'waiting',
    at: deletionOf(claim),
    headline: `Terminating: ${isInUse ? 'waiting for its pods to stop' : `it ${held}`}${policy === 'Delete' ? '. The disk will then be deleted' : ''}`,
    cause: `The claim has been deleted, which cannot be undone, and ${held}.${isSafe ? '' : ` ${fate}`}`,
    affects: [
      ...waitingPodsOf(claim, lookup).filter((pod) => !nodeNameOf(pod)),
      volume && isDeleting(volume) ? volume : undefined,
    ],
    evidence: [
      ...finalizers.map((at) => ({ object: claim, at })),
      evidenceAt(volume, 'spec.persistentVolumeReclaimPolicy'),
      ...pods.map((pod) => evidenceAt(pod, 'metadata.name')),
    ],
    steps: isInUse ? stepsOf(DELETION_STEPS, 1) : undefined,
    next: [...protect, { risk, text: finish, command: kubectlDescribe(claim) }],
  };
}

/** An export from which the uid was removed, but not the mark that it is bound. */
function boundWithoutUid(claim: KubeObject): StatusIssue | undefined {
  const at = annotation(claim, BIND_COMPLETED);
  if (!at.present || !claim.root.at('metadata.uid').absent) return undefined;
  const annotations = claim.root.at('metadata.annotations');
  const owned = annotations.entries.filter(({ name }) => CONTROLLER_ANNOTATIONS.has(name));
  const isFlow = annotations.node?.type === 'map' && annotations.node.flow;
  const removable = isFlow ? [at] : owned;
  const removed = owned.length === annotations.entries.length ? [annotations] : removable;
  return {
    rule: exportedBinding,
    state: 'stuck',
    at,
    on: 'key',
    headline: 'Marked as bound, but has no uid: it may come up Lost',
    cause: `${BIND_COMPLETED} tells Kubernetes that this claim is bound already. Created anew, it comes up Lost if its volume is missing or still records the old uid.`,
    next: [{ text: "Remove the annotations that Kubernetes' controllers wrote." }],
    fixes: () => {
      const edits = removed.map((field) => removeEntry(claim.chunk, field));
      return [
        {
          title: "Remove the controllers' annotations",
          edits: edits.includes(undefined) ? undefined : edits.flatMap((edit) => edit ?? []),
        },
      ];
    },
  };
}

function unhealthy(claim: KubeObject): StatusIssue | undefined {
  const report = claim.root.at('status.healthStatus.healthConditions').items.find((item) => item.get('status').string);
  if (!report) return undefined;
  const state = `${nameIn(report.get('status'), '')} (${nameIn(report.get('reason'), 'no reason given')})`;
  return {
    rule: volumeUnhealthy,
    state: 'stuck',
    at: report.get('status'),
    headline: `Unhealthy: ${state}`,
    cause: `The driver reports the volume as ${state}.${quoteMessage(report.get('message').string)}`,
    next: [
      {
        text: 'Look at the disk in the storage backend, and check that you have a recent backup.',
        command: kubectlDescribe(claim),
      },
    ],
  };
}

const CANCELLED_NOTE =
  'The change of attributes class was cancelled: the claim no longer names one. modifyVolumeStatus and ModifyVolumeError only record the last attempt.';
const ROOMY_NOTE =
  'A volume larger than the request is normal: backends round up, and an existing volume may be bigger. Volumes never shrink, so to get a smaller one, copy the data to a new claim.';

function healthy(claim: KubeObject): HealthyState | undefined {
  const { root } = claim;
  const capacity = root.at('status.capacity.storage').quantity;
  const request = sizeField(claim).quantity;
  const isRoomy = capacity && request && capacity.compare(request) > 0;
  const attributes = root.at('status.currentVolumeAttributesClassName').string;
  const modes = [...new Set(root.at('status.accessModes').strings)].slice(0, 4).map((mode) => truncate(mode));
  const details = [
    capacity && `${capacity.text}${isRoomy ? ` (${request.text} requested)` : ''}`,
    ...modes,
    attributes && `attributes class ${truncate(attributes)}`,
    isModifyCancelled(claim) && 'change of attributes class cancelled',
  ];
  const summary = details.filter(Boolean).join(', ');
  const phase = root.at('status.phase').string;
  if (phase !== 'Bound')
    return phase || summary
      ? { headline: [phase ? `Phase ${truncate(phase)}` : 'Claim status', summary].filter(Boolean).join(': ') }
      : undefined;
  const volumeName = root.at('spec.volumeName').string;
  const roomNote = isRoomy ? ROOMY_NOTE : undefined;
  return {
    headline: `Bound${volumeName ? ` to ${truncate(volumeName)}` : ''}${summary && `: ${summary}`}`,
    steps: stepsOf(BINDING_STEPS, BINDING_STEPS.length),
    note: isModifyCancelled(claim) ? CANCELLED_NOTE : roomNote,
  };
}

export function analyseClaim(claim: KubeObject, context: ExplainContext): StatusAnalysis {
  const { lookup } = context;
  const phase = phaseOf(claim);
  const deletion = isDeleting(claim) ? terminating(claim, lookup) : undefined;
  if (phase === 'Lost') return { issues: [deletion, lostIssue(claim, lookup)] };
  if (!claim.root.get('status').present) return { issues: [deletion, boundWithoutUid(claim)] };
  const pending = phase === 'Pending' && !deletion ? pendingIssue(claim, context) : undefined;
  const modify = modifyIssue(claim, lookup);
  const changes = [resizeIssue(claim, lookup), modify, rememberedSize(claim)];
  const warnings = isPrinted(claim) && !modify ? otherWarnings(eventsOf(claim, lookup), claim.namespace) : [];
  const warned = warnings.map((warning) => ({ ...warning, at: claim.root.at('status.phase') }));
  return { issues: [deletion, unhealthy(claim), ...changes, ...warned, pending, boundWithoutUid(claim)], healthy };
}
