// A claim that a controller cannot create, mostly for a ResourceQuota.
import { classField, sizeField } from '../../model/binding-spec';
import { isLive, templatesOf, type KubeObject } from '../../model/objects';
import type { Rule } from '../../rules/rule';
import { CLAIM } from '../../workspace/keys';
import { type IndexKey, type ObjectLookup } from '../../workspace/object-lookup';
import { kubectlDescribe } from '../../cluster/kubectl';
import { findAcross, isListed } from '../dump';
import { eventsOf, messageOf, type ClusterEvent } from '../events';
import { evidenceAt, type Evidence, type StatusAnalysis, type ExplainContext, type StatusIssue } from '../explanation';
import { isDeleting } from '../fields';
import { nameOf, quoteMessage, truncate } from '../words';

const quotaExceeded: Rule = {
  code: 'quota-exceeded',
  severity: 'warning',
  summary: 'A ResourceQuota keeps the claim of a StatefulSet or an ephemeral volume from being created.',
  description:
    'The pod waits, or is never created. Raise the quota or request less. The controller tries again by itself.',
};

const claimNotCreated: Rule = {
  code: 'claim-not-created',
  severity: 'warning',
  summary: 'The API server refuses the claim of a StatefulSet or an ephemeral volume.',
  description:
    "An Event holds the refusal, which can come from a LimitRange, an admission policy or a mistake in the claim's template.",
};

export const quotaRules: readonly Rule[] = [quotaExceeded, claimNotCreated];

const QUOTAS_BY_NAMESPACE: IndexKey = {
  kinds: ['ResourceQuota'],
  valuesOf: ({ namespace = 'default' }) => [namespace],
};
const CREATE_CLAIM = /^create Claim (\S{1,253}) (?:for )?Pod /i;
// One count, in the billionths that a quantity is kept in.
const ONE = 1_000_000_000n;

const limitsOf = (quota: KubeObject, resource: string): Evidence[] =>
  ['status.hard', 'status.used'].map((path) => ({ object: quota, at: quota.root.at(path).get(resource) }));

/** A storage limit of the namespace that leaves no room for another claim. */
export function usedUpQuota(namespace: string | undefined, lookup: ObjectLookup): Evidence[] {
  const limits = findAcross(lookup, QUOTAS_BY_NAMESPACE, namespace ?? 'default').flatMap((quota) =>
    ['persistentvolumeclaims', 'requests.storage'].map((resource) => limitsOf(quota, resource)),
  );
  return (
    limits.find(
      ([hard, used]) => hard?.at.quantity && used?.at.quantity && used.at.quantity.compare(hard.at.quantity) >= 0,
    ) ?? []
  );
}

function overQuota(
  claimName: string,
  namespace: string | undefined,
  quota: string,
  numbers: string,
  evidence: Evidence[],
): Omit<StatusIssue, 'at'> {
  return {
    rule: quotaExceeded,
    state: 'stuck',
    headline: `The claim ${truncate(claimName)} exceeds the quota ${truncate(quota)}`,
    cause: `The claim ${truncate(claimName)} cannot be created, because it exceeds the ResourceQuota ${truncate(quota)}: ${truncate(numbers, 400)}.`,
    evidence,
    next: [
      {
        text: 'Raise the quota, or request less. The controller tries again by itself.',
        command: kubectlDescribe({ kind: 'ResourceQuota', name: quota, namespace }),
      },
    ],
  };
}

export function claimRefused(
  claimName: string,
  namespace: string | undefined,
  event: ClusterEvent,
  lookup: ObjectLookup,
): Omit<StatusIssue, 'at'> {
  const [, name, numbers = '', resource = ''] =
    /exceeded quota: ([\w.-]+), (requested: ([\w./-]+).*)/.exec(event.message) ?? [];
  if (name) {
    const quota = findAcross(lookup, QUOTAS_BY_NAMESPACE, namespace ?? 'default').find((other) => other.name === name);
    return overQuota(claimName, namespace, name, numbers, [
      messageOf(event),
      ...(quota ? limitsOf(quota, resource) : []),
    ]);
  }
  return {
    rule: claimNotCreated,
    state: 'stuck',
    headline: `The claim ${truncate(claimName)} cannot be created`,
    cause: `The API server refuses the claim ${truncate(claimName)}.${quoteMessage(event.message)}`,
    evidence: [messageOf(event)],
    next: [{ text: "Correct what the message names, in the claim's template or in the policy that refuses it." }],
  };
}

/** The newest refusal among a StatefulSet's Events, unless that claim has been created since. */
export function refusedClaimIn(
  events: readonly ClusterEvent[],
  namespace: string | undefined,
  lookup: ObjectLookup,
): (Omit<StatusIssue, 'at'> & { event: ClusterEvent }) | undefined {
  const event = events.find(({ message }) => CREATE_CLAIM.test(message));
  const claimName = CREATE_CLAIM.exec(event?.message ?? '')?.[1];
  if (event?.reason !== 'FailedCreate' || !claimName || lookup.findByName(CLAIM, claimName, namespace).length > 0)
    return undefined;
  return { ...claimRefused(claimName, namespace, event, lookup), event };
}

/** Events expire after an hour, but the quota's own figures show the same. */
function nextClaimOverQuota(
  set: KubeObject,
  existing: number,
  lookup: ObjectLookup,
): Omit<StatusIssue, 'at'> | undefined {
  const ordinal = (set.root.at('spec.ordinals.start').integer ?? 0) + existing;
  const quotas = findAcross(lookup, QUOTAS_BY_NAMESPACE, set.namespace ?? 'default').filter(
    ({ root }) => root.at('spec.scopeSelector').absent,
  );
  for (const template of templatesOf(set).filter(({ name }) => name)) {
    const claimName = `${template.name}-${set.name}-${ordinal}`;
    const size = sizeField(template).quantity;
    if (!size || lookup.findByName(CLAIM, claimName, set.namespace).length > 0) continue;
    const needs = ['', `${classField(template).string}.storageclass.storage.k8s.io/`].flatMap((prefix) => [
      { resource: `${prefix}requests.storage`, amount: size.nanos, text: size.text },
      { resource: `${prefix}persistentvolumeclaims`, amount: ONE, text: '1' },
    ]);
    for (const quota of quotas) {
      for (const { resource, amount, text } of needs) {
        const evidence = limitsOf(quota, resource);
        const [hard, used] = evidence.map(({ at }) => at.quantity);
        if (hard && used && used.nanos + amount > hard.nanos)
          return overQuota(
            claimName,
            set.namespace,
            nameOf(quota),
            `it needs ${resource}=${text}, and ${used.text} of ${hard.text} is used`,
            evidence,
          );
      }
    }
  }
  return undefined;
}

export function analyseStatefulSet(set: KubeObject, { lookup }: ExplainContext): StatusAnalysis {
  const at = set.root.at('status.replicas');
  const existing = at.integer ?? 0;
  const wanted = set.root.at('spec.replicas').integer ?? 1;
  if (!isLive(set) || !at.present || isDeleting(set) || existing >= wanted) return { issues: [] };
  // The controller goes on to the next pod only when those before it are ready, and only a dump of claims shows that the next has none.
  const isNextDue =
    (set.root.at('status.readyReplicas').integer ?? 0) === existing &&
    (existing === 0 || isListed(lookup, CLAIM, set.namespace));
  const issue =
    refusedClaimIn(eventsOf(set, lookup), set.namespace, lookup) ??
    (isNextDue ? nextClaimOverQuota(set, existing, lookup) : undefined);
  return {
    issues: [issue && { ...issue, at, evidence: [evidenceAt(set, 'spec.replicas'), ...(issue.evidence ?? [])] }],
  };
}
