// Why a claim has no volume yet.
import { bindingOf, waitsForConsumer } from '../../cluster/binding/binder';
import { annotation, classField, provisionerAnnotation } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import type { Rule } from '../../rules/rule';
import { podsUsing, waitingPodsOf } from '../chain';
import { fetchEvidence, kubectlDescribe } from '../../cluster/kubectl';
import { nameMeant } from '../dump';
import { eventsOf, eventsRegarding, messageOf, type ClusterEvent } from '../events';
import { evidenceAt, stepsOf, withFetch, type ExplainContext, type StatusIssue } from '../explanation';
import { isOnlyMentioned, mayBeOver, nodeNameOf } from '../fields';
import { nameOf, quoteMessage, truncate } from '../words';
import { missingClass, noClass } from './missing-class';
import { misfit, namedVolume, noVolumeAtAll, remedyFor } from './no-volume';
import { recreateClaim, type PendingCause, type PendingClaim } from './pending-cause';
import { failedProvisioning, faultyClass, missingDriver, SELECTED_NODE, waitingForProvisioner } from './provisioning';

export const claimPending: Rule = {
  code: 'claim-pending',
  severity: 'info',
  summary: 'A claim has no volume yet, and the dump shows what it waits for.',
  description:
    'Under `WaitForFirstConsumer` that is a pod, which is normal. Once the claim carries a `storage-provisioner` annotation, it is that provisioner, ' +
    "and the claim's Events tell the rest.",
};

const POD_STEP = 'The scheduler picks a node for a pod that uses it';
const VOLUME_STEP = 'A volume is found or provisioned for it';
export const BINDING_STEPS: readonly string[] = ['The claim is created', VOLUME_STEP, 'The claim is Bound'];

/** A rule that has already reported on the claim, and says of itself that it keeps a claim Pending. */
function fromFinding(pending: PendingClaim): PendingCause | undefined {
  const { claim, binding, earlier = [] } = pending;
  const blocking = earlier.filter(({ rule, severity }) => rule.blocksBinding && severity !== 'hint');
  const finding = blocking.find(({ severity }) => severity !== 'info') ?? blocking[0];
  if (!finding) return undefined;
  const { rule, severity, message, related = [] } = finding;
  const common = { severity: 'none', headline: rule.blocksBinding ?? '', cause: message } as const;
  if (severity === 'info')
    return {
      ...common,
      state: 'waiting',
      evidence: related,
      next: [{ text: 'Wait until the source is ready.', command: kubectlDescribe(claim) }],
    };
  if (binding.outcome !== 'blocked')
    return { ...common, state: 'stuck', evidence: related, next: [recreateClaim(pending, '', 'with that corrected')] };
  const compared = binding.failures.map(({ onClaim }) => ({ object: claim, at: onClaim }));
  return { ...common, state: 'stuck', evidence: [...compared, ...related], ...remedyFor(pending, binding) };
}

/** A provisioner that fails on one node takes the node's annotation off again and leaves its own. */
function needsScheduler({ claim, binding, events }: PendingClaim): boolean {
  const selectedNode = annotation(claim, SELECTED_NODE);
  // A table does not show the annotation, so only the newest Event can tell that no node has been picked.
  if (!selectedNode.absent) return !selectedNode.present && events[0]?.reason.startsWith('WaitFor') === true;
  if ('waitsForPod' in binding) return binding.waitsForPod;
  const isLate = binding.storageClass
    ? waitsForConsumer(binding.storageClass)
    : events.some(({ reason }) => reason.startsWith('WaitFor'));
  return isLate && claim.root.at('spec.volumeName').empty;
}

function lateBinding({ claim, binding }: PendingClaim): string {
  const name = binding.storageClass?.name ?? classField(claim).string;
  return `${name ? `The class ${truncate(name)}` : 'Its class'} uses WaitForFirstConsumer, so the claim stays Pending until a pod that uses it is scheduled.`;
}

function pinnedPod(pending: PendingClaim): PendingCause | undefined {
  const { claim, binding, lookup } = pending;
  const pods = needsScheduler(pending) ? podsUsing(claim, lookup) : [];
  const [pinned] = pods;
  if (!pinned || !pods.every(nodeNameOf)) return undefined;
  return {
    state: 'stuck',
    severity: binding.storageClass ? 'none' : undefined,
    waitsForPod: true,
    headline: 'its pod bypasses the scheduler',
    cause: `${lateBinding(pending)} The pod ${nameOf(pinned)} sets nodeName, so the scheduler never sees it.`,
    evidence: [evidenceAt(binding.storageClass, 'volumeBindingMode'), evidenceAt(pinned, 'spec.nodeName')],
    next: [{ text: 'Create the pod again with a nodeSelector in place of nodeName.' }],
  };
}

function waitingForPod(pending: PendingClaim): PendingCause | undefined {
  if (!needsScheduler(pending)) return undefined;
  const { claim, binding, events, lookup } = pending;
  const common = {
    waitsForPod: true,
    isSymptom: true,
    evidence: [evidenceAt(binding.storageClass, 'volumeBindingMode')],
  };
  const waiting = {
    ...common,
    state: 'waiting',
    headline: 'waiting for a pod to be scheduled',
    cause: lateBinding(pending),
  } as const;
  const [pod] = podsUsing(claim, lookup);
  if (pod)
    return {
      ...waiting,
      next: [{ text: `See why the pod ${nameOf(pod)} is not scheduled.`, command: kubectlDescribe(pod) }],
    };

  const name = /^waiting for pods? ([\w.-]+)/.exec(
    events.find(({ reason }) => reason.startsWith('WaitFor'))?.message ?? '',
  )?.[1];
  const command = fetchEvidence(claim.namespace);
  const [latest] = name ? eventsRegarding({ kind: 'Pod', namespace: claim.namespace, name }, lookup) : [];
  if (!name || latest?.reason !== 'FailedScheduling')
    return {
      ...waiting,
      next: [{ text: 'That is normal. If such a pod exists, fetch it and explain the output.', command }],
    };
  return {
    ...common,
    state: 'stuck',
    headline: `its pod ${truncate(name)} cannot be scheduled`,
    cause: `${lateBinding(pending)} The scheduler finds no node for ${truncate(name)}.${quoteMessage(latest.message)}`,
    evidence: [...common.evidence, messageOf(latest)],
    next: [{ text: 'Fetch the pod and the nodes, and explain the output.', command }],
  };
}

function possibleCauses({ claim, binding: { storageClass }, lookup }: PendingClaim): string {
  const name = classField(claim).string;
  const meant = storageClass ? undefined : nameMeant(lookup, 'StorageClass', name);
  const ofClass = `its class${name ? ` ${truncate(name)}` : ''} could be missing${meant ? ` (there is one named ${truncate(meant)})` : ''}`;
  const causes = [
    ...(storageClass ? [] : [ofClass]),
    ...(!storageClass || waitsForConsumer(storageClass) ? ['it could be waiting for a pod'] : []),
    'its provisioner could be slow, failing or not running',
    'no free volume may fit it',
  ];
  return `The claim has no volume yet, and this does not show why: ${causes.join('; ')}.`;
}

function noCauseShown(pending: PendingClaim): PendingCause {
  const { claim, binding } = pending;
  const fitting = binding.outcome === 'binds' ? nameOf(binding.volume) : undefined;
  return {
    state: 'waiting',
    severity: 'none',
    headline: fitting ? `it should bind to ${fitting}` : 'no volume is bound yet',
    cause: fitting
      ? `The volume ${fitting} fits the claim, and the binder has not paired them yet.`
      : possibleCauses(pending),
    evidence: [{ object: claim, at: classField(claim) }],
    next: [
      {
        text: 'If this lasts, fetch its Events, classes and pods, and explain the output.',
        command: fetchEvidence(claim.namespace),
      },
    ],
  };
}

const unlessItBinds =
  (find: (pending: PendingClaim) => PendingCause | undefined) =>
  (pending: PendingClaim): PendingCause | undefined =>
    pending.binding.outcome === 'binds' ? undefined : find(pending);

/** The deepest cause first: each of these would also produce the symptoms of those below it. */
const RANKED_CAUSES = [
  fromFinding,
  misfit,
  namedVolume,
  unlessItBinds(missingClass),
  unlessItBinds(noClass),
  faultyClass,
  pinnedPod,
  noVolumeAtAll,
  unlessItBinds(missingDriver),
  unlessItBinds(failedProvisioning),
  waitingForPod,
  waitingForProvisioner,
];

/** Where the annotation is not shown, an Event names the provisioner, as in `by the external provisioner 'ebs.csi.aws.com'`. */
function provisionerOf(claim: KubeObject, events: readonly ClusterEvent[]): string | undefined {
  const written = provisionerAnnotation(claim);
  if (written.present || written.absent) return written.string || undefined;
  return events.map(({ message }) => /external provisioner ['"]([^'"]+)/.exec(message)?.[1]).find(Boolean);
}

/** An old Event is history, so the last step, which fetches the present state, comes first. */
const asHistory = (issue: StatusIssue): StatusIssue => ({
  ...issue,
  state: 'waiting',
  headline: `Was ${issue.headline}`,
  cause: `The last Event is not recent, and binding leaves no Event, so the claim may be Bound by now. If it is still Pending: ${issue.cause}`,
  next: [...issue.next.slice(-1), ...issue.next.slice(0, -1)],
  steps: undefined,
});

export function pendingIssue(claim: KubeObject, context: ExplainContext): StatusIssue {
  const { lookup, release, earlier } = context;
  const binding = bindingOf(claim, lookup);
  const events = eventsOf(claim, lookup);
  const pending = { lookup, release, earlier, claim, binding, events, provisioner: provisionerOf(claim, events) };
  const found = RANKED_CAUSES.reduce<PendingCause | undefined>((cause, find) => cause ?? find(pending), undefined);
  const { waitsForPod, ...cause } = found ?? noCauseShown(pending);
  const texts =
    waitsForPod || waitsForConsumer(binding.storageClass) ? BINDING_STEPS.toSpliced(1, 0, POD_STEP) : BINDING_STEPS;
  const issue: StatusIssue = {
    rule: claimPending,
    ...cause,
    at: claim.root.at('status.phase'),
    headline: `Pending: ${cause.headline}`,
    next: isOnlyMentioned(claim) ? withFetch(cause.next, claim.namespace) : cause.next,
    steps: stepsOf(
      texts,
      texts.indexOf(waitsForPod ? POD_STEP : VOLUME_STEP),
      cause.state === 'stuck' ? 'failed' : 'current',
    ),
    affects: [...waitingPodsOf(claim, lookup), ...(cause.affects ?? [])],
  };
  return mayBeOver(claim) ? asHistory(issue) : issue;
}
