// What the possible causes of a Pending claim share.
import type { Binding } from '../../cluster/binding/binder';
import type { KubeObject } from '../../model/objects';
import type { Rule } from '../../rules/rule';
import { volumesReservedFor } from '../chain';
import type { ClusterEvent } from '../events';
import type { NextAction, ExplainContext, StatusIssue } from '../explanation';
import { isOnlyMentioned, isPrinted, policyOf } from '../fields';
import { nameOf } from '../words';

export interface PendingClaim extends ExplainContext {
  readonly claim: KubeObject;
  readonly binding: Binding;
  /** The newest first. */
  readonly events: readonly ClusterEvent[];
  /** The provisioner that Kubernetes has handed the claim to. */
  readonly provisioner: string | undefined;
}

/** Its headline follows "Pending:". */
export interface PendingCause extends Omit<StatusIssue, 'rule' | 'at' | 'steps'> {
  readonly rule?: Rule;
  readonly waitsForPod?: boolean;
}

/** Ends in creating the claim again, since its spec cannot be edited. */
export function recreateClaim({ claim, lookup }: PendingClaim, otherWay: string, change: string): NextAction {
  const uid = claim.root.at('metadata.uid').string;
  // A volume that records the claim's uid is released when the claim is deleted, bound or not.
  const tied = volumesReservedFor(claim, lookup).find(
    (volume) =>
      (isPrinted(claim) || (uid && volume.root.at('spec.claimRef.uid').string === uid)) &&
      (policyOf(volume) ?? 'Retain') !== 'Retain',
  );
  const start = otherWay ? `${otherWay} Or, since` : 'Since';
  const recreate = `${start} a claim's spec cannot be edited, delete it and create it again ${change}.`;
  if (isOnlyMentioned(claim))
    return {
      risk: 'The claim may have bound since this Event, and its data can then be deleted with it. Confirm first that it is still Pending, or set its volume to Retain.',
      text: recreate,
    };
  return tied
    ? {
        risk: `The volume ${nameOf(tied)} is tied to this claim, so its data is deleted with the claim. Set the volume to Retain first.`,
        text: recreate,
      }
    : { text: `${start} this Pending claim holds no data, delete it and create it again ${change}.` };
}
