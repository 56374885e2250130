// Ways to use a claim that the server accepts and the kubelet does not.
import { volumeModeOf } from '../../model/binding-spec';
import type { Field } from '../../model/field';
import { isLive, templatesOf, type KubeObject } from '../../model/objects';
import { ownVolumesOf, usesOf } from '../../model/pod-wiring';
import { quoted } from '../../text/wording';
import { CLAIM, WORKLOAD_KINDS } from '../../workspace/keys';
import type { ObjectLookup } from '../../workspace/object-lookup';
import type { RelationCheck, Rule } from '../rule';
import { isFullyKnown } from './conflicts';

const volumeModeMismatch: Rule = {
  code: 'volume-mode-mismatch',
  severity: 'warning',
  summary: 'A container mounts a Block claim, or uses a Filesystem claim as a device.',
  description:
    "The pod is accepted and never starts. A Block claim goes under `volumeDevices`, and a Filesystem claim, the default, under `volumeMounts`. A claim's `volumeMode` cannot change.",
};

const claimListedTwice: Rule = {
  code: 'claim-listed-twice',
  severity: 'warning',
  summary: 'A pod lists one claim as two volumes.',
  description:
    'Before Kubernetes 1.35 the kubelet mounts the claim under one of the names and waits for the other for ever. List it once, and mount that volume twice, with `subPath` if need be. With a `kubernetesVersion` of 1.35 or later this is not reported.',
};

const SHARED_CLAIMS_SINCE = 35;

/** The claim or claim template behind each volume, by the volume's name. */
function claimsByVolume(workload: KubeObject, lookup: ObjectLookup): Map<string | undefined, KubeObject> {
  const claims = new Map<string | undefined, KubeObject>();
  for (const volume of ownVolumesOf(workload)) {
    const claim = lookup.findUnique(CLAIM, volume.at('persistentVolumeClaim.claimName').string, workload.namespace);
    if (claim && isFullyKnown(claim)) claims.set(volume.get('name').string, claim);
  }
  for (const template of templatesOf(workload)) {
    const isEphemeral = template.root.name === 'volumeClaimTemplate';
    claims.set(isEphemeral ? template.root.parent?.parent?.get('name').string : template.name, template);
  }
  return claims;
}

export const volumeModes: RelationCheck = {
  rules: [volumeModeMismatch],
  kinds: WORKLOAD_KINDS,
  run(workload, { lookup, report }) {
    if (!isFullyKnown(workload) || workload.declaredBy) return;
    const claims = claimsByVolume(workload, lookup);
    const cases = [
      ['volumeMounts', 'Block', 'List it under volumeDevices, with a devicePath.'],
      ['volumeDevices', 'Filesystem', 'List it under volumeMounts, or use a claim with volumeMode: Block.'],
    ] as const;
    for (const [key, mode, advice] of cases) {
      for (const at of usesOf(workload, key).map((use) => use.get('name'))) {
        const claim = at.string === undefined ? undefined : claims.get(at.string);
        const written = claim?.root.at('spec.volumeMode');
        // A chart or an operator may set a mode of its own.
        if (!claim || !written || volumeModeOf(claim) !== mode || (claim.declaredBy && !written.present)) continue;
        report(volumeModeMismatch, {
          at,
          message: `The volume ${quoted(at.string ?? '')} has volumeMode ${mode}, so under ${key} the pod never starts. ${advice}`,
          related: [{ object: claim, at: written, message: `The claim's volumeMode is ${mode}.` }],
        });
      }
    }
  },
};

export const repeatedClaims: RelationCheck = {
  rules: [claimListedTwice],
  kinds: WORKLOAD_KINDS,
  run(workload, { release, isReleaseChosen, report }) {
    const isFixed = isReleaseChosen && release >= SHARED_CLAIMS_SINCE;
    const runs = isLive(workload) && ['Running', 'Succeeded'].includes(workload.root.at('status.phase').string ?? '');
    if (isFixed || runs || workload.declaredBy || workload.chunk.template === 'structure') return;
    // The kubelet leaves out a volume that no container uses.
    const used = new Set(
      [...usesOf(workload, 'volumeMounts'), ...usesOf(workload, 'volumeDevices')].map((use) => use.get('name').string),
    );
    const first = new Map<string, Field>();
    for (const volume of ownVolumesOf(workload)) {
      const name = volume.get('name');
      const at = volume.at('persistentVolumeClaim.claimName');
      if (!at.string || !name.string || !used.has(name.string)) continue;
      const earlier = first.get(at.string);
      if (!earlier) first.set(at.string, name);
      if (!earlier || earlier.string === name.string) continue;
      const other = quoted(earlier.string ?? '');
      report(claimListedTwice, {
        at,
        message: `The claim ${quoted(at.string)} is already the volume ${other}, and before Kubernetes 1.35 such a pod never starts. Mount ${other} twice instead.`,
        related: [{ object: workload, at: earlier, message: 'This volume has the same claim.' }],
      });
    }
  },
};
