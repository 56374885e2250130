// A pod that no node can take, because of where its volumes are or may be provisioned.
import { bindingOf, NO_PROVISIONER } from '../../cluster/binding/binder';
import {
  classTopology,
  labelsOf,
  meets,
  refusalOf,
  volumeAffinity,
  volumeZone,
  type NodeConstraint,
} from '../../cluster/scheduling';
import type { KubeObject } from '../../model/objects';
import { requirementText } from '../../model/selector';
import type { Rule } from '../../rules/rule';
import type { PodVolume } from '../chain';
import { fetchEvidence } from '../../cluster/kubectl';
import { dumped, isListed } from '../dump';
import type { Evidence, StatusIssue } from '../explanation';
import { phaseOf } from '../fields';
import { nameOf, quoteMessage, someOf, truncate } from '../words';
import { claimsKey, objectsBehind, type UnscheduledPod } from './waiting-pod';

export const noNodeFitsVolume: Rule = {
  code: 'no-node-fits-volume',
  severity: 'warning',
  summary: "No node that can take a pod fits its volume's node affinity or its class's topology.",
  description:
    'A disk stays in its zone, and a local volume on its node. The message names the labels that differ, or what keeps the pod off the nodes ' +
    'that do fit. Give the pod a node there, or restore a snapshot to a new claim elsewhere.',
};

// The wording has changed between releases.
export const BOUND_ELSEWHERE =
  /volume node affinity conflict|PersistentVolume's node affinity|no available volume zone|satisfy plugin\(s\) \[[^\]]*VolumeBinding/;
const NONE_TO_BIND = /didn't find available persistent volumes to bind/;
const OTHER_REASON = /Insufficient|Too many pods|pod (?:anti-)?affinity|anti-affinity rules|topology spread|free ports/;

interface Placement extends NodeConstraint {
  readonly used: PodVolume;
  /** The volume or the class that states it. */
  readonly object: KubeObject;
}

function placementsOf(used: PodVolume, { lookup, verdict, message }: UnscheduledPod): Placement[] {
  const { claim, volume } = used;
  const of = (object: KubeObject, constraint: NodeConstraint | undefined): Placement[] =>
    constraint ? [{ ...constraint, used, object }] : [];
  if (volume)
    return !verdict || BOUND_ELSEWHERE.test(message) ? of(volume, volumeAffinity(volume) ?? volumeZone(volume)) : [];
  if (!claim || phaseOf(claim) !== 'Pending' || (verdict && !NONE_TO_BIND.test(message))) return [];
  const binding = bindingOf(claim, lookup);
  if (!('waitsForPod' in binding) || !binding.waitsForPod || !binding.storageClass) return [];
  if (binding.storageClass.root.get('provisioner').string !== NO_PROVISIONER)
    return of(binding.storageClass, classTopology(binding.storageClass));
  return binding.outcome === 'binds' ? of(binding.volume, volumeAffinity(binding.volume)) : [];
}

function needText({ object, terms }: Placement): string {
  const labels = truncate(terms.map((term) => term.map(requirementText).join(', ')).join(' or '), 300);
  return object.kind === 'StorageClass'
    ? `The class ${nameOf(object)} provisions only for nodes with ${labels}.`
    : `The volume ${nameOf(object)} can be used only on a node with ${labels}.`;
}

/** The labels that the nodes have in place of those that are needed. */
function differingLabels(
  placements: readonly Placement[],
  nodes: readonly KubeObject[],
): { text: string; evidence: Evidence[] } {
  const keys = [...new Set(placements.flatMap(({ terms }) => terms.flat().map(({ key }) => key)))].slice(0, 3);
  const sentences = keys.map((key) => {
    const values = nodes.flatMap((node) => labelsOf(node).get(key) ?? []);
    return values.length > 0
      ? ` The nodes have ${someOf(values.map((value) => `${key}=${value}`))}.`
      : ` No node has the label ${truncate(key)}.`;
  });
  const evidence = nodes
    .slice(0, 3)
    .flatMap((object) => keys.map((key) => ({ object, at: object.root.at('metadata.labels').get(key) })));
  return { text: sentences.join(''), evidence };
}

type NodeStory = Pick<StatusIssue, 'cause' | 'next'> & { readonly evidence: readonly Evidence[] };

function storyOf(waiting: UnscheduledPod, placements: readonly Placement[], nodes: readonly KubeObject[]): NodeStory {
  const { pod, message } = waiting;
  const fitting = nodes.filter((node) => placements.every(({ terms }) => meets(node, terms)));
  const open = nodes.filter((node) => !refusalOf(pod, node));
  const elsewhere = placements.some(({ used }) => used.volume)
    ? ' A disk does not move: to run elsewhere, restore a snapshot of it to a new claim.'
    : ' Or use a class or a volume for the nodes that you have.';
  if (nodes.length === 0)
    return {
      cause: quoteMessage(message),
      evidence: [],
      next: [
        {
          text: 'Fetch the nodes, and explain the output to see which labels differ.',
          command: fetchEvidence(pod.namespace),
        },
      ],
    };
  if (fitting.length === 0) {
    const { text, evidence } = differingLabels(placements, open.length > 0 ? open : nodes);
    const none = isListed(waiting.lookup, 'Node') ? 'No node' : 'None of the nodes here';
    const cause = placements.length > 1 ? ` ${none} fits them all.` : ` ${none} does.${text}`;
    const first =
      placements.length > 1
        ? 'The volumes of one pod must share a node.'
        : 'Add such a node, or bring back the one that is gone.';
    return { cause, evidence, next: [{ text: first + elsewhere }] };
  }
  const free = fitting.filter((node) => open.includes(node));
  if (free.length > 0) {
    const cause = ` That leaves ${someOf(free.map(({ name = '' }) => name))}, which the scheduler refuses for another reason.${quoteMessage(message)}`;
    return { cause, evidence: [], next: [{ text: `Make room for the pod there, or add such a node.${elsewhere}` }] };
  }
  const refusals = fitting
    .slice(0, 3)
    .flatMap((node) => [refusalOf(pod, node) ?? []].flat().map((refusal) => ({ ...refusal, node })));
  return {
    cause:
      refusals.map(({ node, text }) => ` ${nameOf(node)} fits, but ${truncate(text, 200)}.`).join('') +
      (open.length > 0
        ? differingLabels(placements, open).text.replace(/The nodes have/g, 'The nodes that the pod can use have')
        : ''),
    evidence: refusals,
    next: [{ text: `Let the pod run on that node, or add another such node.${elsewhere}` }],
  };
}

export function noNodeFits(waiting: UnscheduledPod): StatusIssue | undefined {
  const { pod, volumes, verdict, message, lookup } = waiting;
  // A table of nodes does not show their labels.
  const nodes = dumped(lookup, 'Node').filter(({ root }) => !root.at('metadata.labels').partial);
  const all = volumes.flatMap((used) => placementsOf(used, waiting));
  const open = all.length > 0 ? nodes.filter((node) => !refusalOf(pod, node)) : [];
  const fitsNoOpenNode = (placements: readonly Placement[]): boolean =>
    !open.some((node) => placements.every(({ terms }) => meets(node, terms)));
  // Without the scheduler's word, only nodes that all fail are proof.
  if (!verdict && (nodes.length === 0 || !isListed(lookup, 'Node') || !fitsNoOpenNode(all))) return undefined;
  // A node that fits has come since the scheduler last tried.
  if (all.length > 0 && !fitsNoOpenNode(all) && !OTHER_REASON.test(message)) return undefined;
  const alone = open.length > 0 ? all.find((placement) => fitsNoOpenNode([placement])) : undefined;
  const placements = alone ? [alone] : all;
  const [first] = placements;
  if (!first) return BOUND_ELSEWHERE.test(message) ? unknownPlacement(waiting) : undefined;

  const { cause, evidence, next } = storyOf(waiting, placements, nodes);
  const used = placements.map((placement) => placement.used);
  const what =
    first.object.kind === 'StorageClass'
      ? `the topology of the class ${nameOf(first.object)}`
      : `the volume${placements.length > 1 ? 's' : ''} ${someOf(placements.map(({ object }) => object.name ?? ''))}`;
  return {
    rule: noNodeFitsVolume,
    state: 'stuck',
    at: first.used.at,
    headline: `Pending: no available node fits ${what}`,
    cause: placements.slice(0, 3).map(needText).join(' ') + cause,
    evidence: [
      verdict,
      ...placements.slice(0, 3).flatMap(({ object, fields }) => fields.slice(0, 4).map((at) => ({ object, at }))),
      ...evidence,
    ],
    affects: objectsBehind(used),
    incident: `affinity ${claimsKey(waiting, used)}`,
    next,
  };
}

function unknownPlacement(waiting: UnscheduledPod): StatusIssue | undefined {
  const { pod, verdict, message } = waiting;
  const volumes = waiting.volumes.filter(({ claimName }) => claimName);
  return (
    volumes[0] && {
      rule: noNodeFitsVolume,
      state: 'stuck',
      at: volumes[0].at,
      headline: "Pending: no available node fits its volume's node affinity",
      cause: `A volume of the pod is tied to a zone or a node where the pod cannot run.${quoteMessage(message)}`,
      evidence: [verdict],
      affects: objectsBehind(volumes),
      incident: `affinity ${claimsKey(waiting, volumes)}`,
      next: [
        {
          text: 'Fetch the volumes and the nodes, and explain the output to see which labels differ.',
          command: fetchEvidence(pod.namespace),
        },
      ],
    }
  );
}
