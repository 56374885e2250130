// A pod that no node can take, for lack of attachment slots or of storage capacity.
import { bindingOf } from '../../cluster/binding/binder';
import { capacityReaches, refusalOf } from '../../cluster/scheduling';
import { workingDriverName } from '../../catalog/drivers';
import { classField, sizeField } from '../../model/binding-spec';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { Rule } from '../../rules/rule';
import { type IndexKey, type ObjectLookup } from '../../workspace/object-lookup';
import type { PodVolume } from '../chain';
import { nodesWithDriver } from '../driver-registration';
import { dumped, findCurrent, isListed } from '../dump';
import { evidenceAt, type Evidence, type StatusIssue } from '../explanation';
import { phaseOf } from '../fields';
import { nameIn, nameOf, quoteMessage, someOf, truncate } from '../words';
import { claimsKey, objectsBehind, type UnscheduledPod } from './waiting-pod';

export const attachLimitReached: Rule = {
  code: 'attach-limit-reached',
  severity: 'warning',
  summary: 'The nodes that could take a pod have as many volumes attached as they allow.',
  description:
    "The limit is `allocatable.count` in each node's CSINode. Add a node, or move pods with volumes to other nodes.",
};

export const noStorageCapacity: Rule = {
  code: 'no-storage-capacity',
  severity: 'warning',
  summary: "No node has room for a pod's new volume.",
  description:
    'For a driver with `storageCapacity: true`, the scheduler needs a CSIStorageCapacity of the class that is large enough and reaches the node.',
};

export const nodeLimitRules: readonly Rule[] = [attachLimitReached, noStorageCapacity];

const CAPACITIES_BY_CLASS: IndexKey = {
  kinds: ['CSIStorageCapacity'],
  valuesOf: ({ root }) => [root.get('storageClassName').string ?? []].flat(),
};

function driverOf({ claim, driver }: PodVolume, lookup: ObjectLookup): string | undefined {
  return driver ?? (claim && workingDriverName(bindingOf(claim, lookup).storageClass?.root.get('provisioner').string));
}

function limitsFor(driver: string, { pod, lookup }: UnscheduledPod): Evidence[] {
  return nodesWithDriver(driver, lookup).flatMap((csiNode) => {
    const node = findCurrent(lookup, 'Node', csiNode.name);
    const at = csiNode.root
      .at('spec.drivers')
      .items.find((item) => item.get('name').string === driver)
      ?.at('allocatable.count');
    return at?.present && !(node && refusalOf(pod, node)) ? { object: csiNode, at } : [];
  });
}

export function attachLimit(waiting: UnscheduledPod): StatusIssue | undefined {
  const { verdict, message, lookup } = waiting;
  const volumes = waiting.volumes.filter(({ claimName }) => claimName);
  if (!message.includes('exceed max volume count') || !volumes[0]) return undefined;
  const drivers = new Set(volumes.flatMap((used) => driverOf(used, lookup) ?? []));
  const limits = [...drivers].flatMap((driver) => limitsFor(driver, waiting));
  const numbers =
    limits.length > 0
      ? ` For ${someOf([...drivers])}, ${someOf(limits.map(({ object, at }) => `${object.name} allows ${at.integer}`))}.`
      : '';
  return {
    rule: attachLimitReached,
    state: 'stuck',
    at: volumes[0].at,
    headline: "Pending: the nodes' attach limit is reached",
    cause: `The nodes that could take the pod are at their limit of attached volumes.${numbers}${quoteMessage(message)}`,
    evidence: [verdict, ...limits.slice(0, 3)],
    affects: objectsBehind(volumes),
    incident: `limit ${claimsKey(waiting, volumes)}`,
    next: [
      {
        text: 'Add a node, or move pods with volumes to other nodes. A VolumeAttachment that is left over takes a slot too.',
        command: 'kubectl get volumeattachment,csinode -o yaml',
      },
    ],
  };
}

const roomIn = ({ root }: KubeObject): Field =>
  root.get('maximumVolumeSize').present ? root.get('maximumVolumeSize') : root.get('capacity');
const nanosOf = (field: Field): bigint => field.quantity?.nanos ?? 0n;

/** Undefined where the dump shows enough room. */
function shortage(
  claim: KubeObject,
  { pod, lookup }: UnscheduledPod,
): { text: string; evidence: Evidence[]; isShown: boolean } | undefined {
  const className = classField(claim).string ?? '';
  const nodes = dumped(lookup, 'Node').filter((node) => !refusalOf(pod, node));
  const published = lookup.findNearest(CAPACITIES_BY_CLASS, className);
  const [largest] = published
    .filter((capacity) => nodes.length === 0 || nodes.some((node) => capacityReaches(capacity, node)))
    .sort((a, b) => Number(nanosOf(roomIn(b)) - nanosOf(roomIn(a))));
  const request = sizeField(claim);
  if (largest && nanosOf(roomIn(largest)) >= nanosOf(request)) return undefined;
  const isShown = isListed(lookup, 'CSIStorageCapacity');
  const none = isShown ? ', and no CSIStorageCapacity of that class reaches a node that the pod can use' : '';
  const room = largest ? `, and the most that a node has room for is ${roomIn(largest).quantityText ?? '0'}` : none;
  return {
    isShown,
    text: `The claim ${nameOf(claim)} requests ${truncate(request.quantityText ?? 'a volume')} of the class ${nameIn(classField(claim), '')}${room}.`,
    evidence: [{ object: claim, at: request }, ...(largest ? [{ object: largest, at: roomIn(largest) }] : [])],
  };
}

export function noCapacity(waiting: UnscheduledPod): StatusIssue | undefined {
  const { verdict, message, lookup } = waiting;
  if (verdict && !message.includes('did not have enough free storage')) return undefined;
  const unbound = waiting.volumes.flatMap((used) =>
    used.claimName && (!used.claim || phaseOf(used.claim) === 'Pending') ? used : [],
  );
  const trackedBy = (used: PodVolume): Evidence | undefined =>
    evidenceAt(findCurrent(lookup, 'CSIDriver', driverOf(used, lookup)), 'spec.storageCapacity');
  const short = unbound
    .map((used) => ({ used, found: used.claim && shortage(used.claim, waiting) }))
    .find(({ used, found }) => found && trackedBy(used)?.at.boolean !== false);
  // The room has come since the scheduler last tried.
  if (!short && unbound.length === 1 && unbound[0]?.claim) return undefined;
  const used = short?.used ?? unbound[0];
  // Without the scheduler's word, only the driver's own figures are proof.
  if (!used || (!verdict && !(short?.found?.isShown && trackedBy(used)?.at.boolean))) return undefined;
  return {
    rule: noStorageCapacity,
    state: 'stuck',
    at: used.at,
    headline: `Pending: no node has enough storage capacity for ${truncate(used.claimName ?? '')}`,
    cause: `No node has enough free storage. ${short?.found?.text ?? quoteMessage(message).trim()}`,
    evidence: [verdict, ...(short?.found?.evidence ?? []), trackedBy(used)],
    affects: [used.claim],
    incident: `capacity ${claimsKey(waiting, [used])}`,
    next: [
      {
        text: "Add capacity to the storage backend, or use a new claim that requests less. If there is room, check that the driver's provisioner publishes it.",
        command: 'kubectl get csistoragecapacity --all-namespaces -o yaml',
      },
    ],
  };
}
