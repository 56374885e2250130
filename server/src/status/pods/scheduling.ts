// Why a pod with storage has no node.
import { bindingOf, waitsForConsumer } from '../../cluster/binding/binder';
import type { Rule } from '../../rules/rule';
import { podCondition, podsUsing } from '../chain';
import { fetchEvidence, kubectlDescribe } from '../../cluster/kubectl';
import { messageOf } from '../events';
import { evidenceAt, type StatusIssue } from '../explanation';
import { nodeNameOf, phaseOf } from '../fields';
import { nameOf, quoteMessage, truncate } from '../words';
import { ephemeralClaimIssues, missingClaims } from './missing-claim';
import { noNodeFits } from './node-affinity';
import { attachLimit, noCapacity } from './node-limits';
import { claimsKey, objectsBehind, type UnscheduledPod, type WaitingPod } from './waiting-pod';

export const podUnschedulable: Rule = {
  code: 'pod-unschedulable',
  severity: 'warning',
  summary: 'A pod cannot be scheduled, and its storage waits for that or is the reason.',
  description:
    'The message quotes the scheduler. Under `WaitForFirstConsumer`, a pod that lacks CPU or a matching node keeps its claim Pending too. ' +
    'A pod whose claims are all Bound, and that waits for another reason, is not reported.',
};

export const claimInUse: Rule = {
  code: 'claim-in-use',
  severity: 'warning',
  summary: 'A pod waits for a ReadWriteOncePod claim that another pod is using.',
  description:
    'It starts once the other pod has stopped. A Deployment with such a claim needs one replica and the strategy `Recreate`.',
};

export const schedulingRules: readonly Rule[] = [podUnschedulable, claimInUse];

export const STORAGE_REFUSAL =
  /persistentvolume|persistent volume|volume (?:node affinity|zone|count)|VolumeBinding|free storage|available disk|non-existent pv/i;

export const withoutPreemption = (message: string): string =>
  message.replace(/ (?:no new claims to deallocate|preemption:|not found$).*/s, '');

function usedByAnotherPod(waiting: UnscheduledPod): StatusIssue | undefined {
  const { pod, volumes, verdict, message, lookup } = waiting;
  if (!message.includes('ReadWriteOncePod')) return undefined;
  const used =
    volumes.find(({ claim }) => claim?.root.at('spec.accessModes').strings.includes('ReadWriteOncePod')) ??
    volumes.find(({ claimName }) => claimName);
  if (!used) return undefined;
  const other = used.claim && podsUsing(used.claim, lookup).find((user) => user !== pod && nodeNameOf(user));
  const user = other ? `the pod ${nameOf(other)}` : 'another pod';
  return {
    rule: claimInUse,
    state: 'stuck',
    at: used.at,
    headline: `Pending: ${user} is using its claim`,
    cause: `The claim ${truncate(used.claimName ?? '')} is ReadWriteOncePod, which allows one pod, and ${user} is using it.`,
    evidence: [verdict, evidenceAt(used.claim, 'spec.accessModes'), evidenceAt(other, 'metadata.name')],
    affects: objectsBehind([used]),
    incident: `in use ${claimsKey(waiting, [used])}`,
    next: [
      {
        text: `Stop ${user}, or give each pod a claim of its own. A Deployment needs one replica and the strategy Recreate.`,
      },
    ],
  };
}

/** The scheduler's own words, where no cause is known in more detail. */
function unschedulable({ pod, volumes, verdict, message }: UnscheduledPod): StatusIssue | undefined {
  if (!verdict) return undefined;
  const unbound = volumes.filter(({ claim, claimName }) => claimName && (!claim || phaseOf(claim) !== 'Bound'));
  const common = { rule: podUnschedulable, evidence: [verdict] };
  if (STORAGE_REFUSAL.test(message)) {
    const used = unbound[0] ?? volumes[0];
    // A verdict on claims that have been bound since is out of date.
    if (!used || (unbound.length === 0 && !/non-existent|available disk/.test(message))) return undefined;
    const isKnown = unbound.length > 0 && unbound.every(({ claim }) => claim);
    const noneToBind = message.includes("didn't find available");
    // The claim's own entry tells what it waits for.
    if (isKnown && !noneToBind) return undefined;
    return {
      ...common,
      state: 'stuck',
      at: used.at,
      isSymptom: true,
      severity: isKnown ? 'info' : undefined,
      headline: noneToBind
        ? 'Pending: no node has a volume that fits its claim'
        : `Pending: waiting for the claim ${truncate(used.claimName ?? '')}`,
      cause: `The scheduler cannot place the pod because of its storage.${quoteMessage(message)}`,
      affects: objectsBehind(unbound),
      next: [
        {
          text: 'Fetch its claims, their classes, the volumes and the Events, and explain the output.',
          command: fetchEvidence(pod.namespace),
        },
      ],
    };
  }
  const held = unbound.filter(({ claim }) => claim && phaseOf(claim) === 'Pending');
  return (
    held[0] && {
      ...common,
      state: 'stuck',
      at: held[0].at,
      headline: 'Pending: it cannot be scheduled, for a reason other than storage',
      cause: `The scheduler finds no node for the pod, and storage is not the reason.${quoteMessage(message)} The claim ${nameOf(held[0].claim)} only waits for the pod.`,
      affects: objectsBehind(held),
      next: [
        {
          text: 'Give the pod a node that meets its needs, or lower them. The claim needs no change.',
          command: kubectlDescribe(pod),
        },
      ],
    }
  );
}

function causesOf(waiting: WaitingPod): (StatusIssue | undefined)[] {
  const { pod, events } = waiting;
  const scheduled = podCondition(pod, 'PodScheduled');
  if (scheduled?.get('status').string === 'True' || scheduled?.get('reason').string === 'SchedulingGated') return [];
  // The condition is rewritten on every attempt, so it is never older than an Event.
  const event = events.find(({ reason }) => reason === 'FailedScheduling');
  const verdict = scheduled?.get('message').string
    ? { object: pod, at: scheduled.get('message') }
    : event && messageOf(event);
  const unscheduled = { ...waiting, verdict, message: withoutPreemption(verdict?.at.string ?? '') };
  const missing = [...missingClaims(unscheduled), ...ephemeralClaimIssues(unscheduled)];
  if (missing.length > 0) return missing;
  // Nodes are refused one reason each. Those that failed only for room got furthest, and so come first.
  const limit = usedByAnotherPod(unscheduled) ?? noCapacity(unscheduled) ?? attachLimit(unscheduled);
  return [limit ?? noNodeFits(unscheduled) ?? unschedulable(unscheduled)];
}

export function schedulingIssues(waiting: WaitingPod): StatusIssue[] {
  // Whatever keeps the pod from a node keeps its late-binding claims Pending too.
  const late = waiting.volumes.flatMap(({ claim }) =>
    claim && phaseOf(claim) === 'Pending' && waitsForConsumer(bindingOf(claim, waiting.lookup).storageClass)
      ? claim
      : [],
  );
  return causesOf(waiting).flatMap((issue) =>
    issue ? { ...issue, affects: [...(issue.affects ?? []), ...late] } : [],
  );
}
