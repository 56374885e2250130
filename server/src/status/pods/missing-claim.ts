// A pod whose claim does not exist.
import type { Rule } from '../../rules/rule';
import { CLAIM } from '../../workspace/keys';
import { ANY_NAMESPACE } from '../../workspace/object-lookup';
import { byName } from '../../workspace/lookup';
import { volumesReservedFor, type PodVolume } from '../chain';
import { findAcross, findCurrent, isMissing, nameMeant } from '../dump';
import { messageOf } from '../events';
import { evidenceAt, type StatusIssue } from '../explanation';
import { nameOf, quoteMessage, truncate } from '../words';
import { claimRefused, usedUpQuota } from './quota';
import { claimsKey, type UnscheduledPod } from './waiting-pod';

export const claimNotFound: Rule = {
  code: 'claim-not-found',
  severity: 'warning',
  summary: 'A pod waits for a claim that does not exist.',
  description:
    'The scheduler says so, or the dump lists claims and this one is not among them. A pod can use only the claims of its own namespace.',
};

function missingClaim(waiting: UnscheduledPod, used: PodVolume): StatusIssue {
  const { pod, verdict, lookup } = waiting;
  const { claimName = '', at } = used;
  const name = truncate(claimName);
  const meant = findCurrent(lookup, CLAIM, nameMeant(lookup, CLAIM, claimName, pod.namespace), pod.namespace);
  const [namesake] = meant ? [] : findAcross(lookup, byName(CLAIM), `${ANY_NAMESPACE}/${claimName}`);
  const left = volumesReservedFor({ ...pod, name: claimName }, lookup).find(
    ({ root }) => root.at('spec.claimRef.uid').string,
  );
  const quota = usedUpQuota(pod.namespace, lookup);
  const hints = [
    quota[0] &&
      ` The ResourceQuota ${nameOf(quota[0].object)} has no ${quota[0].at.name} left, so it cannot be created.`,
    meant && ` Did you mean ${nameOf(meant)}?`,
    namesake &&
      ` There is one in ${truncate(namesake.namespace ?? 'default')}, but a pod can use only the claims of its own namespace.`,
    left && ` The volume ${nameOf(left)} belonged to a claim of that name.`,
  ];
  return {
    rule: claimNotFound,
    state: 'stuck',
    at,
    headline: `Pending: its claim ${name} does not exist`,
    cause: `The pod uses the claim ${name}, which does not exist in the namespace ${truncate(pod.namespace ?? 'default')}.${hints.filter(Boolean).join('')}`,
    evidence: [
      verdict,
      evidenceAt(meant ?? namesake, 'metadata.name'),
      evidenceAt(left, 'spec.claimRef.name'),
      ...quota,
    ],
    incident: `missing ${claimsKey(waiting, [used])}`,
    next: [
      {
        text: left
          ? `A new claim would start empty. To get the old data back, set ${nameOf(left)} to Retain, and name it in the new claim's volumeName.`
          : "Create the claim, or correct claimName in the pod's template. A new claim starts empty, so restore it from a snapshot if it once held data.",
      },
    ],
  };
}

/** A controller creates the claim of an ephemeral volume, and says in an Event why it cannot. */
export function ephemeralClaimIssues({ pod, volumes, events, lookup }: UnscheduledPod): StatusIssue[] {
  return volumes.flatMap(({ name, at, claim, claimName = '', isEphemeral }): StatusIssue | [] => {
    const event = isEphemeral
      ? events.find(({ message }) => message.startsWith(`ephemeral volume ${name}:`))
      : undefined;
    const isOwn = claim?.root
      .at('metadata.ownerReferences')
      .items.some((owner) => owner.get('uid').string === pod.root.at('metadata.uid').string);
    if (!event || isOwn) return [];
    if (!claim) return { ...claimRefused(claimName, pod.namespace, event, lookup), at };
    return {
      rule: claimNotFound,
      state: 'stuck',
      at,
      headline: `Pending: the name of its ephemeral claim ${nameOf(claim)} is taken`,
      cause: `The pod needs a claim ${nameOf(claim)} of its own, but one of that name already exists.${quoteMessage(event.message)}`,
      evidence: [messageOf(event), evidenceAt(claim, 'metadata.name')],
      next: [{ text: 'Give the pod or its ephemeral volume another name.' }],
    };
  });
}

export function missingClaims(waiting: UnscheduledPod): StatusIssue[] {
  const { pod, volumes, verdict, message, lookup } = waiting;
  // The scheduler stops at the first claim that it misses, and any other verdict means that it found them all.
  const mayMissAny = !verdict || /persistentvolumeclaim ".*" not found/.test(message);
  const isGone = ({ claimName, isEphemeral }: PodVolume): boolean =>
    !isEphemeral &&
    lookup.findByName(CLAIM, claimName, pod.namespace).length === 0 &&
    (message.includes(`persistentvolumeclaim "${claimName}" not found`) ||
      (mayMissAny && isMissing(lookup, CLAIM, claimName, pod.namespace)));
  return volumes.filter(isGone).map((used) => missingClaim(waiting, used));
}
