// A pod that waits for storage. Any other pod is not our subject.
import type { KubeObject } from '../../model/objects';
import {
  attachmentsOf,
  containerStatesOf,
  mayWaitForStorage,
  podCondition,
  volumeNamedIn,
  volumesOf,
  type PodVolume,
} from '../chain';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { fetchEvidence, kubectlDescribe } from '../../cluster/kubectl';
import { driverNotOnNode } from '../driver-registration';
import { MAX_RELATED } from '../dump';
import { eventsOf, messageOf, type ClusterEvent } from '../events';
import { evidenceAt, type ExplainContext, type StatusAnalysis, type StatusIssue } from '../explanation';
import { nodeNameOf, phaseOf, showsVolumes } from '../fields';
import { SUB_PATH } from '../other-warnings';
import { quoteMessage, truncate } from '../words';
import { attachIssue } from './attaching';
import { missingClaims } from './missing-claim';
import { isTimeout, mountFailed, mountIssue, timeoutIssue } from './mounting';
import { podUnschedulable, schedulingIssues } from './scheduling';
import { claimsKey, objectsBehind, type WaitingPod } from './waiting-pod';

/** The kubelet does these only once every volume is mounted. */
const AFTER_MOUNTING = ['Pulling', 'Pulled', 'Created', 'Started', 'FailedCreatePodSandBox', 'BackOff'];

/** The Events since the pod last got past mounting. */
export function sinceLastStart(events: readonly ClusterEvent[]): readonly ClusterEvent[] {
  const started = events.findIndex(({ reason }) => AFTER_MOUNTING.includes(reason));
  return started < 0 ? events : events.slice(0, started);
}

const hasUnseenClaim = ({ claim, claimName }: PodVolume): boolean => claimName !== undefined && !claim;

/** The name under which Events tell of a volume: that of its PersistentVolume, or else the pod's own. */
const eventNameOf = ({ claim, claimName, name }: PodVolume): string | undefined =>
  claimName ? claim?.root.at('spec.volumeName').string : name;

function isAbout({ message }: ClusterEvent, used: PodVolume): boolean {
  const named = volumeNamedIn(message);
  if (named) return named === eventNameOf(used);
  return (/unmounted volumes=\[([^\]]*)\]/.exec(message)?.[1] ?? '').split(' ').includes(used.name ?? '');
}

/** Without the claims, a name in an Event that the pod's spec does not have must be that of a PersistentVolume. */
function volumesOfUnseenClaims({ pod, volumes, events }: WaitingPod): PodVolume[] {
  const [unseen, another] = volumes.filter(hasUnseenClaim);
  if (!unseen) return [];
  const ownNames = pod.root.at('spec.volumes').items.map((item) => item.get('name').string);
  const known = new Set([undefined, ...ownNames, ...volumes.map(eventNameOf)]);
  const names = new Set(events.map(({ message }) => volumeNamedIn(message)).filter((name) => !known.has(name)));
  // Of several claims, nothing says which one the volume belongs to.
  const at = another ? pod.root.at('metadata.name') : unseen.at;
  return [...names].slice(0, MAX_RELATED).map((name) => ({ name, at }));
}

function volumeIssue(waiting: WaitingPod, used: PodVolume): StatusIssue | undefined {
  const { pod, lookup } = waiting;
  const { claim, volume } = used;
  // A claim that is not Bound has an entry of its own.
  if (claim && phaseOf(claim) !== 'Bound') return undefined;
  const events = waiting.events.filter((event) => isAbout(event, used));
  const label = truncate(eventNameOf(used) ?? used.claimName ?? '');
  const nodeName = nodeNameOf(pod);
  const wanted = { ...used, label, nodeName, namespace: pod.namespace, events, lookup };
  const timeout = events.find(isTimeout);
  const attach = attachIssue(wanted);
  const mount = mountIssue(wanted);
  const lacksDriver = mount?.rule === driverNotOnNode && mount.state === 'stuck';
  const issue = (lacksDriver ? mount : (attach ?? mount)) ?? (timeout && timeoutIssue(wanted, timeout));
  if (!issue) return undefined;
  // The attachment on this node reports a missing driver itself.
  const isReported =
    lacksDriver && volume && attachmentsOf(volume, lookup).some((attachment) => nodeNameOf(attachment) === nodeName);
  return {
    ...issue,
    ...(isReported && wanted.events.length === 0 ? { severity: 'none' } : {}),
    isSymptom: issue.isSymptom ?? isReported,
    at: used.at,
    evidence: [...(issue.evidence ?? []), evidenceAt(pod, 'spec.nodeName')],
    affects: [...objectsBehind([used]), ...(issue.affects ?? [])],
    incident: `${issue.headline} ${claimsKey(waiting, [used])}`,
  };
}

function withoutEvidence({ pod, volumes }: WaitingPod): StatusIssue | undefined {
  const first = volumes.find(({ claimName, driver }) => claimName ?? driver);
  if (!first || phaseOf(pod) !== 'Pending' || containerStatesOf(pod).length === 0) return undefined;
  return {
    rule: mountFailed,
    state: 'waiting',
    severity: 'none',
    isSymptom: true,
    at: first.at,
    headline: 'Starting: it may be waiting for its volumes',
    cause:
      "The pod's containers are not created yet. If a volume holds them up, only the pod's Events say so, and this dump has none.",
    next: [{ text: 'If this lasts, fetch the Events and explain the output.', command: fetchEvidence(pod.namespace) }],
  };
}

function nodeIssues(waiting: WaitingPod): (StatusIssue | undefined)[] {
  const events = sinceLastStart(waiting.events);
  if (events.length === 0 && waiting.events.length > 0) return [];
  // A pod that names its node skips the scheduler, so the kubelet is the one to miss its claim.
  const [latest] = events.filter(({ reason }) => reason === 'FailedMount');
  const unfetched = /error processing PVC .*persistentvolumeclaims (".*" not found)/.exec(latest?.message ?? '')?.[1];
  const missing =
    latest && unfetched
      ? missingClaims({ ...waiting, verdict: messageOf(latest), message: `persistentvolumeclaim ${unfetched}` })
      : [];
  if (missing.length > 0) return missing;
  const current = { ...waiting, events };
  const issuesOf = (volumes: readonly PodVolume[]): StatusIssue[] =>
    volumes.flatMap((used) => volumeIssue(current, used) ?? []);
  const named = issuesOf(volumesOfUnseenClaims(current));
  // All that is known of an unseen claim itself is a timeout, which a named failure explains.
  const issues = [...named, ...issuesOf(waiting.volumes.filter((used) => named.length === 0 || !hasUnseenClaim(used)))];
  // One missing driver is one cause, however many volumes need it.
  const distinct = issues.filter(
    ({ headline }, index) => issues.findIndex((other) => other.headline === headline) === index,
  );
  const merged = distinct.map((issue) => ({
    ...issue,
    affects: issues.flatMap(({ headline, affects = [] }) => (headline === issue.headline ? affects : [])),
  }));
  return merged.length > 0 || waiting.events.length > 0 ? merged : [withoutEvidence(waiting)];
}

/** A pod whose volumes are not shown. If it has Events, those speak for it. */
function withoutVolumes(pod: KubeObject, lookup: ObjectLookup): StatusIssue | undefined {
  if (!mayWaitForStorage(pod) || eventsOf(pod, lookup).length > 0) return undefined;
  return {
    rule: podUnschedulable,
    state: 'waiting',
    severity: 'none',
    isSymptom: true,
    at: pod.root.at('status.phase'),
    headline: 'Not started: this does not show whether storage holds it up',
    cause:
      'The pod could be waiting for a claim, an attachment or a mount, or for something else, such as a node with room.',
    next: [{ text: 'Its Events say which. Describe the pod, and explain the output.', command: kubectlDescribe(pod) }],
  };
}

/** The volumes are mounted by then, so only the container's state tells of it. */
function subPathIssue(pod: KubeObject): StatusIssue | undefined {
  const messages = containerStatesOf(pod).map((state) => state.at('waiting.message'));
  const at = messages.find(({ string = '' }) => SUB_PATH.pattern.test(string));
  if (!at) return undefined;
  const { state, headline, advice } = SUB_PATH;
  const cause = `${headline}.${quoteMessage(at.string)}`;
  return { rule: mountFailed, state, at, headline, cause, next: [{ text: advice }] };
}

export function analysePod(pod: KubeObject, { lookup }: ExplainContext): StatusAnalysis {
  if (!showsVolumes(pod)) return { issues: [withoutVolumes(pod, lookup)] };
  const volumes = mayWaitForStorage(pod) ? volumesOf(pod, lookup) : [];
  if (volumes.length === 0) return { issues: [subPathIssue(pod)] };
  const since =
    phaseOf(pod) === 'Running' ? podCondition(pod, 'PodReadyToStartContainers')?.get('lastTransitionTime') : undefined;
  const waiting = { pod, volumes, lookup, events: eventsOf(pod, lookup, since) };
  return { issues: nodeNameOf(pod) ? nodeIssues(waiting) : schedulingIssues(waiting) };
}
