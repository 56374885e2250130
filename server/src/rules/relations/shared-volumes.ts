// Volumes that more than one party counts on.
import { removeEntry } from '../../model/edits';
import { bindingOf } from '../../cluster/binding/binder';
import { reservationOf } from '../../cluster/binding/checks';
import { isLive, type KubeObject } from '../../model/objects';
import { CLAIM, CLAIMS_BY_VOLUME, handleOf, VOLUME, VOLUMES_BY_HANDLE } from '../../workspace/keys';
import type { ObjectLookup } from '../../workspace/object-lookup';
import type { RelationCheck, Rule } from '../rule';
import { quoted } from '../../text/wording';
import { isFullyKnown, conflictingObjects, namesInConflict } from './conflicts';

const volumeClaimedTwice: Rule = {
  code: 'volume-claimed-twice',
  blocksBinding: 'another claim names its volume',
  severity: 'warning',
  summary: 'Two claims name the same volume.',
  description:
    'A volume binds to one claim, whatever its access modes, and the other stays Pending. Give each claim a volume of its own, or let the pods share one claim.',
};

const staleClaimRef: Rule = {
  code: 'stale-claim-ref',
  severity: 'warning',
  summary: "A volume's `claimRef` holds the uid of an earlier claim.",
  description:
    'The volume counts as released, and a new claim of the same name does not get it. Its pods could overwrite the data, so check whose it is, ' +
    'back it up and set the reclaim policy to `Retain`; then remove `uid` from `claimRef`.',
};

const sharedVolumeHandle: Rule = {
  code: 'shared-volume-handle',
  severity: 'warning',
  summary: 'Two volumes have the same driver and `volumeHandle`.',
  description:
    'The kubelet tells volumes apart by driver and handle, so a pod that mounts both never starts. A handle is immutable, and deleting ' +
    'either volume under the reclaim policy `Delete` deletes the disk of both, so set `Retain` first. Then make the handles differ, where the driver allows it. Volumes whose claims are in different namespaces are left alone, since no pod can mount both.',
};

const nameWithNamespace = ({ name = '', namespace }: KubeObject): string =>
  quoted(namespace ? `${namespace}/${name}` : name);

export const claimedTwice: RelationCheck = {
  rules: [volumeClaimedTwice],
  kinds: [CLAIM],
  run(claim, { lookup, report }) {
    const at = claim.root.at('spec.volumeName');
    if (!at.string || claim.owner || ['Bound', 'Lost'].includes(claim.root.at('status.phase').string ?? '')) return;
    const others = conflictingObjects(claim, CLAIMS_BY_VOLUME, at.string, lookup);
    // A claimRef settles who gets the volume, and the loser is told so by the binder's own rule.
    if (others.length === 0 || lookup.findUnique(VOLUME, at.string)?.root.at('spec.claimRef').present) return;
    report(volumeClaimedTwice, {
      at,
      message: `The volume ${quoted(at.string)} is also named by ${namesInConflict(others.map(nameWithNamespace))}, and binds to one claim only. Give each claim its own volume.`,
      related: others.map((object) => ({
        object,
        at: object.root.at('spec.volumeName'),
        message: 'This claim names the same volume.',
      })),
    });
  },
};

export const staleReference: RelationCheck = {
  rules: [staleClaimRef],
  kinds: [VOLUME],
  run(volume, { lookup, report }) {
    const claimRef = volume.root.at('spec.claimRef');
    const uid = claimRef.get('uid');
    const claim = uid.string
      ? lookup.findUnique(CLAIM, claimRef.get('name').string, claimRef.get('namespace').string)
      : undefined;
    if (!claim || !isFullyKnown(volume) || !isFullyKnown(claim) || reservationOf(volume, claim, lookup) !== 'stale')
      return;
    // Without the uid a Lost claim stays Lost. Its own finding says what helps.
    if (claim.root.at('status.phase').string === 'Lost') return;
    // A retained volume that a claim of the same name has moved on from is an ordinary sight in a cluster.
    const wanted = claim.root.at('spec.volumeName').text;
    if (wanted !== volume.name && (wanted !== '' || (isLive(volume) && bindingOf(claim, lookup).outcome !== 'blocked')))
      return;
    const policy = volume.root.at('spec.persistentVolumeReclaimPolicy');
    const isRetained = policy.absent || policy.string === 'Retain';
    const first = isRetained ? '' : 'Set the reclaim policy to Retain first, or the data is deleted. ';
    report(staleClaimRef, {
      at: uid,
      message: `This uid belongs to an earlier claim, so the claim ${nameWithNamespace(claim)} does not get this volume. ${first}That claim's pods could overwrite the data: check whose it is and back it up, then remove the uid.`,
      related: [
        {
          object: claim,
          at: claim.root.at('metadata.uid').present ? claim.root.at('metadata.uid') : claim.root.at('metadata.name'),
          message: 'This claim has another uid.',
        },
      ],
      fixes: () =>
        isRetained
          ? [
              {
                title: 'Remove the uid',
                warning: "the new claim's pods could overwrite the data; back it up first",
                edits: removeEntry(volume.chunk, uid),
              },
            ]
          : [],
    });
  },
};

/** The namespace of the claim that a volume serves. Empty if that is not known. */
function namespaceServed(volume: KubeObject, lookup: ObjectLookup): string {
  const [claim, another] = lookup.lookupFrom(volume).findNearest(CLAIMS_BY_VOLUME, volume.name ?? '');
  return volume.root.at('spec.claimRef.namespace').string ?? (claim && !another ? lookup.namespaceOf(claim) : '');
}

const isRetired = (volume: KubeObject): boolean =>
  ['Released', 'Failed'].includes(volume.root.at('status.phase').string ?? '');

export const sharedHandle: RelationCheck = {
  rules: [sharedVolumeHandle],
  kinds: [VOLUME],
  run(volume, { lookup, report }) {
    const handle = handleOf(volume);
    const at = volume.root.at('spec.csi.volumeHandle');
    // Words such as <volume-id> are waiting to be filled in.
    if (!handle || isRetired(volume) || /[<[{]|^[A-Z_]+$/.test(at.string ?? '')) return;
    const others = conflictingObjects(volume, VOLUMES_BY_HANDLE, handle, lookup).filter((other) => {
      const ours = namespaceServed(volume, lookup);
      const theirs = namespaceServed(other, lookup);
      return !isRetired(other) && (ours === '' || theirs === '' || ours === theirs);
    });
    if (others.length === 0) return;
    report(sharedVolumeHandle, {
      at,
      message: `The volumeHandle ${quoted(at.string ?? '')} is also that of ${namesInConflict(others.map(nameWithNamespace))}, so a pod that mounts both never starts. Deleting either can delete the disk of both: set their reclaim policy to Retain first. Then give each its own handle.`,
      related: others.map((object) => ({
        object,
        at: object.root.at('spec.csi.volumeHandle'),
        message: 'This volume has the same driver and handle.',
      })),
    });
  },
};
