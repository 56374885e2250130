// An Event about a pod or a StatefulSet that the dump leaves out, so that the Event has to stand for it.
import type { KubeObject } from '../../model/objects';
import { CLAIM, VOLUME } from '../../workspace/keys';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { boundClaimOf, volumeNamedIn } from '../chain';
import { fetchEvidence } from '../../cluster/kubectl';
import { dumped, findCurrent } from '../dump';
import { eventsRegarding, messageOf, readEvent, regardingOf, type ClusterEvent, type Regarding } from '../events';
import type { ExplainContext, StatusAnalysis, StatusIssue } from '../explanation';
import { quoteMessage, truncate } from '../words';
import { attachIssue } from './attaching';
import { claimNotFound } from './missing-claim';
import { mountIssue } from './mounting';
import { sinceLastStart } from './pod';
import { refusedClaimIn } from './quota';
import { podUnschedulable, STORAGE_REFUSAL, withoutPreemption } from './scheduling';

const FAILURES = ['FailedScheduling', 'FailedAttachVolume', 'FailedMount', 'FailedMapVolume', 'FailedCreate'];
/** Verdicts that the claim's own entry accounts for. */
const ABOUT_UNBOUND_CLAIM =
  /unbound immediate|didn't find available|free storage|PreBind|is being deleted|non-existent/;

type Found = Omit<StatusIssue, 'at'> | undefined;

function unscheduled(event: ClusterEvent, { namespace }: Regarding, lookup: ObjectLookup): Found {
  const message = withoutPreemption(event.message);
  const missing = /persistentvolumeclaim "([^"]*)" not found/.exec(message)?.[1];
  if (!STORAGE_REFUSAL.test(message) || lookup.findByName(CLAIM, missing, namespace).length > 0) return undefined;
  if (ABOUT_UNBOUND_CLAIM.test(message) && dumped(lookup, CLAIM).length > 0) return undefined;
  return {
    rule: missing ? claimNotFound : podUnschedulable,
    state: 'stuck',
    headline: missing
      ? `Its claim ${truncate(missing)} does not exist`
      : 'It cannot be scheduled because of its storage',
    cause: `The scheduler cannot place the pod.${quoteMessage(message)}`,
    next: [],
  };
}

function notMounted(
  event: ClusterEvent,
  events: readonly ClusterEvent[],
  { namespace }: Regarding,
  lookup: ObjectLookup,
): Found {
  const name = volumeNamedIn(event.message);
  const volume = findCurrent(lookup, VOLUME, name);
  // The same Events report on ConfigMaps and Secrets, which are not our subject.
  if (
    !name ||
    !(
      volume ||
      event.reason === 'FailedAttachVolume' ||
      /^pvc-/.test(name) ||
      /rpc error|kubernetes\.io\/csi/.test(event.message)
    )
  )
    return undefined;
  const about = events.filter(({ message }) => volumeNamedIn(message) === name);
  const claim = volume && boundClaimOf(volume, lookup);
  const nodeName = events.map(({ message }) => /^Successfully assigned \S+ to (\S+)/.exec(message)?.[1]).find(Boolean);
  const wanted = { label: truncate(name), volume, claim, nodeName, namespace, events: about, lookup };
  const issue = attachIssue(wanted) ?? mountIssue(wanted);
  return about[0]?.object === event.object && issue
    ? { ...issue, isSymptom: true, affects: [claim, volume, ...(issue.affects ?? [])] }
    : undefined;
}

function findIssue(event: ClusterEvent, regarding: Regarding, lookup: ObjectLookup): Found {
  const events = sinceLastStart(eventsRegarding({ ...regarding, uid: undefined }, lookup));
  if (regarding.kind === 'StatefulSet') {
    const refused = refusedClaimIn(events, regarding.namespace, lookup);
    return refused?.event.object === event.object ? refused : undefined;
  }
  if (event.reason !== 'FailedScheduling') return notMounted(event, events, regarding, lookup);
  return events[0]?.object === event.object ? unscheduled(event, regarding, lookup) : undefined;
}

export function analyseEvent(object: KubeObject, { lookup }: ExplainContext): StatusAnalysis {
  const event = readEvent(object);
  const regarding = regardingOf(object);
  const { kind, name = '', namespace } = regarding;
  if (!FAILURES.includes(event.reason) || !['Pod', 'StatefulSet'].includes(kind)) return { issues: [] };
  // Where the dump lists that kind, the object speaks for itself, or has been deleted.
  if (dumped(lookup, kind).length > 0 || lookup.findByName(kind, name, namespace).length > 0) return { issues: [] };
  const issue = findIssue(event, regarding, lookup);
  const fetch = {
    text: `The ${kind} is not in the dump, and may be gone by now. Fetch it, and explain the output.`,
    command: fetchEvidence(namespace),
  };
  return {
    issues: [
      issue && {
        ...issue,
        at: messageOf(event).at,
        headline: `${kind} ${truncate(name)}: ${issue.headline}`,
        next: [...issue.next, fetch],
      },
    ],
  };
}
