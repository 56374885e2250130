// A pasted error, or an Event about a pod or a StatefulSet that the dump leaves out, so that the Event has to stand for it.
import type { KubeObject } from '../../model/objects';
import { CLAIM, VOLUME } from '../../workspace/keys';
import type { IndexKey, ObjectLookup } from '../../workspace/object-lookup';
import { boundClaimOf, mayWaitForStorage, volumeNamedIn } from '../chain';
import { fetchEvidence } from '../../cluster/kubectl';
import { findCurrent, isListed } from '../dump';
import { ERROR_MESSAGE, errorMessageIssue } from '../error-messages';
import { eventsRegarding, messageOf, readEvent, regardingOf, type ClusterEvent, type Regarding } from '../events';
import { withFetch, type ExplainContext, type StatusAnalysis, type StatusIssue } from '../explanation';
import { isPrinted, nodeNameOf, phaseOf, showsVolumes } from '../fields';
import { isOtherWarning, otherWarnings } from '../other-warnings';
import { capitalised } from '../../text/wording';
import { quoteMessage, truncate } from '../words';
import { attachIssue } from './attaching';
import { claimNotFound } from './missing-claim';
import { isTimeout, mountFailed, mountIssue, OF_CONFIGURATION, timeoutIssue } from './mounting';
import { sinceLastStart } from './pod';
import { claimRefused, refusedClaimIn } from './quota';
import { STORAGE_REFUSAL, withoutPreemption } from './scheduling';
import { meaningOfVerdict } from './verdicts';

const FAILURES = [
  'FailedScheduling',
  'FailedAttachVolume',
  'FailedMount',
  'FailedMapVolume',
  'FailedCreate',
  'FailedBinding',
];
/** Verdicts that the claim's own entry accounts for. */
const ABOUT_UNBOUND_CLAIM =
  /unbound immediate|didn't find available|free storage|PreBind|is being deleted|non-existent/;

/** Matches `for volume "pvc-0a1b"`, a driver's error, and the output of a failed `mount`. */
const OF_PERSISTENT_VOLUME =
  /for volume "?pvc?-|rpc error|kubernetes\.io\/csi|mount failed: |MountDevice|WaitForAttach|NewMounter|MapVolume/;

const OF_AUTOSCALER = /^(?:NotTriggerScaleUp|TriggeredScaleUp|FailedScaleUp|Nominated)$/;

const PENDING_CLAIMS: IndexKey = {
  kinds: [CLAIM],
  valuesOf: (claim) => (phaseOf(claim) === 'Pending' ? [claim.namespace ?? ''] : []),
};

const isFailure = ({ reason }: ClusterEvent): boolean => FAILURES.includes(reason);

type Found = Omit<StatusIssue, 'at'> | undefined;

function unscheduled(event: ClusterEvent, { namespace }: Regarding, lookup: ObjectLookup): Found {
  const message = withoutPreemption(event.message);
  const missing = /persistentvolumeclaim "([^"]*)" not found/.exec(message)?.[1];
  if (!STORAGE_REFUSAL.test(message) || lookup.findByName(CLAIM, missing, namespace).length > 0) return undefined;
  if (ABOUT_UNBOUND_CLAIM.test(message) && isListed(lookup, CLAIM, namespace) && !isPrinted(event.object))
    return undefined;
  if (message.includes('unbound immediate') && lookup.findNearest(PENDING_CLAIMS, namespace ?? '').length > 0)
    return undefined;
  const { rule, headline, cause, advice } = meaningOfVerdict(message);
  return {
    rule,
    state: 'stuck',
    headline: capitalised(headline),
    cause: `${cause}${quoteMessage(message)}`,
    next: advice ? [{ text: advice }] : [],
  };
}

/** The kubelet's complaint about a pod's volumes as a whole counts only where no other failure names one. */
function forAllVolumes(
  event: ClusterEvent,
  events: readonly ClusterEvent[],
  namespace: string | undefined,
  lookup: ObjectLookup,
): Found {
  const failures = events.filter((other) => isFailure(other) && !OF_CONFIGURATION.test(other.message));
  const isOnlyWord = failures[0]?.object === event.object && failures.every(({ message }) => !volumeNamedIn(message));
  const isOfConfiguration = events.some(({ message }) => OF_CONFIGURATION.test(message) && /failed/.test(message));
  const label = truncate(/unmounted volumes=\[([^\]]+)\]/.exec(event.message)?.[1] ?? 'a volume');
  if (!isOnlyWord || (isOfConfiguration && isTimeout(event))) return undefined;
  // Matches `error processing PVC shop/db: PVC is not bound`.
  const [, claim, fault = ''] = /error processing PVC [\w-]{1,63}\/([\w.-]{1,253}): (.*)/.exec(event.message) ?? [];
  if (claim) {
    const isMissing = fault.includes('not found');
    return {
      rule: isMissing ? claimNotFound : mountFailed,
      state: 'stuck',
      headline: `Its claim ${claim} ${isMissing ? 'does not exist' : 'cannot be used'}`,
      cause: `The kubelet cannot use the claim ${claim}.${quoteMessage(event.message)}`,
      next: [],
    };
  }
  const wanted = { label, nodeName: undefined, namespace, events: failures, lookup };
  const failure = isPrinted(event.object) ? (attachIssue(wanted) ?? mountIssue(wanted)) : undefined;
  return failure ?? (isTimeout(event) ? timeoutIssue(wanted, event) : undefined);
}

function notMounted(
  event: ClusterEvent,
  events: readonly ClusterEvent[],
  { namespace, name: podName }: Regarding,
  lookup: ObjectLookup,
): Found {
  const name = volumeNamedIn(event.message);
  const volume = findCurrent(lookup, VOLUME, name);
  // The same Events report on ConfigMaps and Secrets, which are not our subject.
  const mayBeStorage = isPrinted(event.object)
    ? !OF_CONFIGURATION.test(event.message)
    : OF_PERSISTENT_VOLUME.test(event.message);
  if (!name) return forAllVolumes(event, events, namespace, lookup);
  if (!volume && event.reason !== 'FailedAttachVolume' && !mayBeStorage) return undefined;
  const about = events.filter(({ message }) => volumeNamedIn(message) === name);
  const claim = volume && boundClaimOf(volume, lookup);
  const pod = findCurrent(lookup, 'Pod', podName, namespace);
  const assigned = events.map(({ message }) => /^Successfully assigned \S+ to (\S+)/.exec(message)?.[1]).find(Boolean);
  const nodeName = (pod && nodeNameOf(pod)) ?? assigned;
  const wanted = { label: truncate(name), volume, claim, nodeName, namespace, events: about, lookup };
  const issue = attachIssue(wanted) ?? mountIssue(wanted);
  return about.find(isFailure)?.object === event.object && issue
    ? { ...issue, isSymptom: true, affects: [claim, volume, ...(issue.affects ?? [])] }
    : undefined;
}

function findIssue(event: ClusterEvent, regarding: Regarding, lookup: ObjectLookup): Found {
  const events = sinceLastStart(
    eventsRegarding({ ...regarding, uid: regarding.name ? undefined : regarding.uid }, lookup),
  );
  if (regarding.kind === 'StatefulSet') {
    const refused = refusedClaimIn(events, regarding.namespace, lookup);
    return refused?.event.object === event.object ? refused : undefined;
  }
  // Matches `ephemeral volume scratch: create PVC app-scratch: …`.
  const refusal = events.find(({ message }) => /^ephemeral volume \S+ create PVC /.test(message));
  const refusedClaim = refusal && /create PVC ([\w.-]+)/.exec(refusal.message)?.[1];
  if (refusedClaim && lookup.findByName(CLAIM, refusedClaim, regarding.namespace).length === 0)
    return refusal.object === event.object ? claimRefused(refusedClaim, regarding.namespace, event, lookup) : undefined;
  if (event.reason !== 'FailedScheduling') return notMounted(event, events, regarding, lookup);
  // An autoscaler adds Events of its own, but any other one comes from the pod's node.
  const latest = events.find(({ reason }) => !OF_AUTOSCALER.test(reason));
  return latest?.object === event.object ? unscheduled(event, regarding, lookup) : undefined;
}

/** Whether the object speaks for itself, has moved on or has been deleted, so that its Events need not stand for it. */
function isAccountedFor({ kind, name, namespace }: Regarding, lookup: ObjectLookup): boolean {
  if (!name) return false;
  const [object] = lookup.findByName(kind, name, namespace);
  if (!object) return isListed(lookup, kind, namespace);
  return showsVolumes(object) || (phaseOf(object) !== undefined && !mayWaitForStorage(object));
}

export function analyseEvent(object: KubeObject, { lookup }: ExplainContext): StatusAnalysis {
  const event = readEvent(object);
  const regarding = regardingOf(object);
  const { kind, name = '', namespace } = regarding;
  const { at } = messageOf(event);
  if (event.reason === ERROR_MESSAGE) return { issues: [{ ...errorMessageIssue(event.message, namespace), at }] };
  if (kind !== CLAIM && isPrinted(object) && isOtherWarning(event)) {
    const warnings = otherWarnings(eventsRegarding(regarding, lookup), namespace);
    return { issues: warnings.filter((one) => one.event.object === object).map((one) => ({ ...one, at })) };
  }
  const isOfWorkload = isFailure(event) && ['Pod', 'StatefulSet'].includes(kind);
  const issue = isOfWorkload && !isAccountedFor(regarding, lookup) ? findIssue(event, regarding, lookup) : undefined;
  if (!issue) return { issues: [] };
  // The report heads a printed Event with its object's name.
  if (isPrinted(object)) return { issues: [{ ...issue, at, next: withFetch(issue.next, namespace) }] };
  const fetch = {
    text: `The ${kind} is not in the dump, and may be gone by now. Fetch it, and explain the output.`,
    command: fetchEvidence(namespace),
  };
  const isFetchedAlready = issue.next.some(({ command }) => command === fetch.command);
  const next = isFetchedAlready ? issue.next : [...issue.next, fetch];
  return { issues: [{ ...issue, at, headline: `${kind} ${truncate(name)}: ${issue.headline}`, next }] };
}
