// A claim that counts as bound while its volume is gone or belongs to another claim.
import type { KubeObject } from '../../model/objects';
import type { Rule } from '../../rules/rule';
import { VOLUME } from '../../workspace/keys';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { volumeOf, waitingPodsOf } from '../chain';
import { fetchEvidence } from '../../cluster/kubectl';
import { isMissing } from '../dump';
import { evidenceAt, type StatusIssue } from '../explanation';
import { POLICY } from '../fields';
import { nameIn } from '../words';
import { holderOf, reassignVolume, useAnotherVolume } from './taken-volume';

export const claimLost: Rule = {
  code: 'claim-lost',
  severity: 'warning',
  summary: "A claim's volume is gone, or bound to another claim.",
  description:
    'This often follows a restore, where the claim gets a new uid, and the disk may well exist. Set the volume to `Retain` first. The claim ' +
    'binds again once `claimRef` holds its uid. If another claim is using the volume, leave the volume as it is.',
};

type LostCause = Pick<StatusIssue, 'headline' | 'cause' | 'next' | 'evidence' | 'affects'>;

function withoutVolume(claim: KubeObject, named: string, lookup: ObjectLookup): LostCause {
  if (!isMissing(lookup, VOLUME, claim.root.at('spec.volumeName').string)) {
    return {
      headline: `${named} is gone or bound to another claim`,
      cause: `The claim was bound, but ${named} has been deleted or is bound to another claim. The disk itself may well be intact.`,
      next: [
        {
          text: 'Change nothing until you know which. Fetch the volume and the other claims, and explain those.',
          command: fetchEvidence(claim.namespace),
        },
      ],
    };
  }
  return {
    headline: `${named} is gone`,
    cause: `The claim was bound, but ${named} has been deleted. The disk itself may well be intact.`,
    evidence: [evidenceAt(claim, 'metadata.uid')],
    next: [
      { text: 'Find the disk in the storage backend, and take a snapshot of it there.' },
      {
        text: "Create the PersistentVolume again with the same name and handle, the policy Retain, and a claimRef with this claim's namespace, name and uid. The claim then binds again by itself.",
      },
    ],
  };
}

function withVolume(claim: KubeObject, volume: KubeObject, named: string, lookup: ObjectLookup): LostCause {
  const ownUid = claim.root.at('metadata.uid');
  const heldUid = volume.root.at('spec.claimRef.uid');
  const evidence = [
    { object: claim, at: ownUid },
    evidenceAt(volume, 'spec.claimRef.name'),
    { object: volume, at: heldUid },
    evidenceAt(volume, POLICY),
  ];
  const holder = holderOf(volume, claim, lookup);
  if (holder) {
    return {
      headline: `${named} belongs to the claim ${holder}`,
      cause: `The claim counts as bound, but ${named} belongs to the claim ${holder}.`,
      evidence,
      next: [useAnotherVolume(holder)],
    };
  }
  if (!heldUid.present && heldUid.partial) {
    return {
      headline: `${named} may record another claim's uid`,
      cause: `The claim counts as bound and ${named} exists, so its claimRef most likely holds another uid, as happens after a restore. This text does not show uids. The disk itself may well be intact.`,
      evidence,
      affects: [volume],
      next: [
        {
          text: 'Change nothing yet. Fetch the objects and explain the output.',
          command: fetchEvidence(claim.namespace),
        },
      ],
    };
  }
  if (volume.root.at('spec.claimRef').absent || (ownUid.string && ownUid.string === heldUid.string)) {
    return {
      headline: `${named} is back, and the binder has not caught up`,
      cause: `The claim was marked Lost, but ${named} exists and no other claim has it, so the binder should bind them again.`,
      evidence,
      next: [{ text: 'Wait a minute, and dump them again.', command: fetchEvidence(claim.namespace) }],
    };
  }
  return {
    headline: `${named} ${heldUid.string ? "records another claim's uid" : "does not record this claim's uid"}`,
    cause: `The claim counts as bound, but ${named} ${heldUid.string ? "records another claim's uid" : 'records no uid'}, as happens after a restore. The disk itself may well be intact.`,
    evidence,
    affects: [volume],
    // For a claim that counts as bound the binder compares uids, so a claimRef without one would not do.
    next: reassignVolume(volume, claim, 'with-uid'),
  };
}

export function lostIssue(claim: KubeObject, lookup: ObjectLookup): StatusIssue {
  const volumeName = claim.root.at('spec.volumeName');
  const volume = volumeOf(claim, lookup);
  const named = `its volume ${nameIn(volumeName, '')}`.trim();
  const {
    headline,
    evidence = [],
    affects = [],
    ...rest
  } = volume ? withVolume(claim, volume, named, lookup) : withoutVolume(claim, named, lookup);
  return {
    ...rest,
    rule: claimLost,
    state: 'stuck',
    at: claim.root.at('status.phase'),
    headline: `Lost: ${headline}`,
    evidence: [{ object: claim, at: volumeName }, ...evidence],
    affects: [...waitingPodsOf(claim, lookup), ...affects],
  };
}
