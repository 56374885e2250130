// What the scheduler's verdict on a pod means where its words are all that is known.
import type { Rule } from '../../rules/rule';
import { claimTerminating } from '../claims/claim';
import { truncate } from '../words';
import { claimNotFound } from './missing-claim';
import { BOUND_ELSEWHERE, noNodeFitsVolume } from './node-affinity';
import { attachLimitReached, noStorageCapacity } from './node-limits';
import { claimInUse, podUnschedulable } from './scheduling';

interface VerdictMeaning {
  readonly rule: Rule;
  readonly headline: string;
  readonly cause: string;
  readonly advice?: string;
}

/** Nodes are refused one reason each. Those that failed only for room got furthest, and so come first. */
const MEANINGS: readonly (readonly [RegExp, VerdictMeaning])[] = [
  [
    /persistentvolumeclaim "[^"]{1,253}" is being deleted/,
    {
      rule: claimTerminating,
      headline: 'its claim is being deleted',
      cause:
        "The pod's claim has been deleted, and stays only while an older pod uses it. Its data can be deleted with it.",
      advice: "To keep the data, set the claim's volume to Retain before that pod stops.",
    },
  ],
  [
    /ReadWriteOncePod/,
    {
      rule: claimInUse,
      headline: 'another pod is using its claim',
      cause: 'The claim is ReadWriteOncePod, which allows one pod, and another pod is using it.',
      advice: 'Stop that pod, or give each pod a claim of its own. A Deployment needs the strategy Recreate.',
    },
  ],
  [
    /did not have enough free storage/,
    {
      rule: noStorageCapacity,
      headline: 'no node has enough storage capacity',
      cause: "No node that could take the pod has room for its new volume, by the driver's own figures.",
      advice: 'Add capacity to the storage backend, or use a new claim that requests less.',
    },
  ],
  [
    /exceed max volume count/,
    {
      rule: attachLimitReached,
      headline: "the nodes' attach limit is reached",
      cause: 'The nodes that could take the pod are at their limit of attached volumes.',
      advice: 'Add a node, or move pods with volumes to other nodes.',
    },
  ],
  [
    BOUND_ELSEWHERE,
    {
      rule: noNodeFitsVolume,
      headline: "no available node fits its volume's node affinity",
      cause: 'A volume of the pod is tied to a zone or a node where the pod cannot run.',
      advice:
        'Give the pod a node there. A disk does not move: to run elsewhere, restore a snapshot of it to a new claim.',
    },
  ],
  [
    /didn't find available/,
    {
      rule: podUnschedulable,
      headline: 'no node has a volume that fits its claim',
      cause:
        "There could be no free volume of the claim's class, size and access mode, or one only on another node, or the class could be limited to other zones.",
    },
  ],
  [
    /unbound (?:immediate )?PersistentVolumeClaims/,
    {
      rule: podUnschedulable,
      headline: 'it waits for a claim that is not Bound',
      cause:
        "A claim of the pod has no volume. Its class could be missing, its provisioner could be failing or not running, or no volume may fit it. The claim's own Events say which.",
    },
  ],
];

export function meaningOfVerdict(message: string): VerdictMeaning {
  const missing = /persistentvolumeclaim "([^"]*)" not found/.exec(message)?.[1];
  const cause = 'The scheduler cannot place the pod.';
  if (missing) return { rule: claimNotFound, headline: `its claim ${truncate(missing)} does not exist`, cause };
  const known = MEANINGS.find(([pattern]) => pattern.test(message))?.[1];
  return known ?? { rule: podUnschedulable, headline: 'it cannot be scheduled because of its storage', cause };
}
