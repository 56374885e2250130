// A Pending claim that needs an existing volume, when none fits.
import { checkVolumeFits, type FailedCheck } from '../../cluster/binding/checks';
import { VolumeIndex } from '../../cluster/binding/volume-index';
import { claimTerms, classField } from '../../model/binding-spec';
import { isLive, type KubeObject } from '../../model/objects';
import type { Rule } from '../../rules/rule';
import { VOLUME, VOLUMES_BY_CLASS } from '../../workspace/keys';
import { fetchEvidence, kubectlDescribe } from '../../cluster/kubectl';
import { isListed, isMissing, nameMeant } from '../dump';
import { messageOf } from '../events';
import type { NextAction } from '../explanation';
import { nameOf, quoteMessage, truncate } from '../words';
import { recreateClaim, type PendingCause, type PendingClaim } from './pending-cause';
import { holderOf, reassignVolume, useAnotherVolume } from './taken-volume';

export const noVolumeFits: Rule = {
  code: 'no-volume-fits',
  severity: 'warning',
  summary: 'A Pending claim needs an existing volume, and none in the cluster fits it.',
  description:
    'The message names the nearest volume and what differs, or the volume that the claim names and that does not exist. Create a volume that fits.',
};

interface Miss {
  readonly volume: KubeObject;
  readonly failures: readonly FailedCheck[];
}

/** Of the free volumes of the claim's class. Undefined if one of them may fit. */
function nearestMiss({ claim, lookup }: PendingClaim): Miss | undefined {
  const terms = claimTerms(claim);
  if (terms.className === undefined) return undefined;
  const index = VolumeIndex.of(lookup.findNearest(VOLUMES_BY_CLASS, terms.className));
  if (index.fitting(terms)?.length !== 0) return undefined;
  const misses = index.closest(terms).map((volume) => checkVolumeFits(terms, volume, lookup));
  return misses.filter(({ failures }) => failures.length > 0).sort((a, b) => a.failures.length - b.failures.length)[0];
}

const isMeantFor = ({ claim }: PendingClaim, volume: KubeObject): boolean =>
  volume.name === claim.root.at('spec.volumeName').string || volume.root.at('spec.claimRef.name').string === claim.name;

/** The next steps, and the volume itself if its state is part of the trouble. */
export function remedyFor(pending: PendingClaim, { volume, failures }: Miss): Pick<PendingCause, 'next' | 'affects'> {
  const { claim, lookup } = pending;
  if (isMeantFor(pending, volume) && failures.some(({ check }) => check === 'claimRef')) {
    const holder = holderOf(volume, claim, lookup);
    return holder
      ? { next: [useAnotherVolume(holder)] }
      : { next: reassignVolume(volume, claim, 'without-uid'), affects: [volume] };
  }
  const otherWay = claim.root.at('spec.volumeName').empty ? 'Create a PersistentVolume that fits the claim.' : '';
  return {
    next: [{ ...recreateClaim(pending, otherWay, 'so that it fits the volume'), command: kubectlDescribe(volume) }],
  };
}

function fromMiss(pending: PendingClaim, miss: Miss): PendingCause {
  const { volume, failures } = miss;
  const { claim, lookup } = pending;
  const className = classField(claim).string;
  const isClassUnknown = className && !isListed(lookup, 'StorageClass') && claim.root.at('spec.volumeName').empty;
  return {
    rule: noVolumeFits,
    state: 'stuck',
    headline: 'no volume fits it',
    cause: `No volume fits this claim, and ${isClassUnknown ? `nothing shows that the class ${truncate(className)} provisions any` : 'none is provisioned for it'}. The nearest is ${nameOf(volume)}: ${failures.map(({ text }) => text).join('; ')}.`,
    evidence: failures.flatMap(({ onClaim, onVolume }) => [
      { object: claim, at: onClaim },
      { object: volume, at: onVolume },
    ]),
    ...remedyFor(pending, miss),
  };
}

/** For a claim whose class may exist, or may only label volumes that are created by hand. */
export function misfit(pending: PendingClaim): PendingCause | undefined {
  const { claim, binding, provisioner, events } = pending;
  const waitsForPod = events.some(({ reason }) => reason.startsWith('WaitFor'));
  if (!isLive(claim) || provisioner || waitsForPod || !['blocked', 'unknown'].includes(binding.outcome))
    return undefined;
  if (binding.outcome === 'blocked' && isMeantFor(pending, binding.volume)) return fromMiss(pending, binding);
  const isByClass = classField(claim).string && claim.root.at('spec.volumeName').empty;
  const miss = isByClass ? nearestMiss(pending) : undefined;
  return miss && fromMiss(pending, miss);
}

export function namedVolume({ claim, binding, lookup, events }: PendingClaim): PendingCause | undefined {
  const at = claim.root.at('spec.volumeName');
  if (!at.string || binding.outcome === 'binds') return undefined;
  const name = truncate(at.string);
  const evidence = [{ object: claim, at }];
  const stuck = { rule: noVolumeFits, state: 'stuck' } as const;
  if (isLive(claim) && isMissing(lookup, VOLUME, at.string)) {
    const meant = nameMeant(lookup, VOLUME, at.string);
    return {
      ...stuck,
      headline: `its volume ${name} does not exist`,
      cause: `The claim names the volume ${name}, which does not exist. No other will do, and none is provisioned.${meant ? ` Did you mean ${truncate(meant)}?` : ''}`,
      evidence,
      next: [
        {
          text: 'Create the PersistentVolume with the policy Retain, or create a new claim with the right volumeName.',
        },
      ],
    };
  }
  const fetch: NextAction = {
    text: 'See whether the volume exists, is free and fits: fetch it, and explain the output.',
    command: fetchEvidence(claim.namespace),
  };
  const event = events.find(({ reason }) => reason === 'VolumeMismatch' || reason === 'FailedBinding');
  if (event) {
    const cause = `The binder refuses the volume ${name} that the claim names.${quoteMessage(event.message)}`;
    return {
      ...stuck,
      headline: `it cannot bind to ${name}`,
      cause,
      evidence: [...evidence, messageOf(event)],
      next: [fetch],
    };
  }
  const cause = `The claim names the volume ${name}, and no other will do.`;
  return { state: 'waiting', severity: 'none', headline: `not yet bound to ${name}`, cause, evidence, next: [fetch] };
}

export function noVolumeAtAll({ claim, binding, lookup, events }: PendingClaim): PendingCause | undefined {
  if (binding.outcome !== 'needs-volume') return undefined;
  const event = events.find(({ reason }) => reason === 'FailedBinding' || reason === 'ProvisioningFailed');
  const evidence = [{ object: claim, at: classField(claim) }, event && messageOf(event)];
  if (event || (isLive(claim) && isListed(lookup, VOLUME))) {
    const cause = 'Nothing provisions a volume for this claim, and no free volume of its class fits it.';
    const next = [{ text: 'Create a PersistentVolume that fits the claim.' }];
    return { rule: noVolumeFits, state: 'stuck', headline: 'no volume fits it', cause, evidence, next };
  }
  return {
    state: 'waiting',
    headline: 'waiting for a volume to be supplied',
    cause: 'Nothing provisions a volume for this claim, so it waits for one that fits.',
    evidence,
    next: [
      {
        text: 'Create a PersistentVolume for it. To see why none fits, fetch the volumes and explain the output.',
        command: fetchEvidence(claim.namespace),
      },
    ],
  };
}
