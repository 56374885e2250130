// The status of a PersistentVolume.
import { driverFor } from '../catalog/drivers';
import { removeEntry, replaceValue } from '../model/edits';
import type { KubeObject } from '../model/objects';
import { listed } from '../text/wording';
import { sizeField } from '../model/binding-spec';
import type { ObjectLookup } from '../workspace/object-lookup';
import { mixesAccessModes, unattachableModes } from './access-modes';
import { ATTACHMENTS_BY_VOLUME } from './attachment-links';
import { describe, patch, retain } from './commands';
import { seen, type Action, type StatusIssue, type StatusAnalysis, type ExplainContext } from './explanation';
import { deletionOf, finalizersOf, isDeleting } from './fields';
import { brief, nameIn, quoteMessage } from './words';

const POLICY = 'spec.persistentVolumeReclaimPolicy';

function claimNameOf({ root }: KubeObject): string | undefined {
  const [namespace, name] = [root.at('spec.claimRef.namespace').string, root.at('spec.claimRef.name').string];
  return name && brief(namespace ? `${namespace}/${name}` : name, 160);
}

const keepData = (volume: KubeObject): Action => ({
  text: 'To keep the data, set the volume to Retain first.',
  command: retain(volume.name),
});

function released(volume: KubeObject): StatusIssue {
  const claim = `Its claim${claimNameOf(volume) ? ` ${claimNameOf(volume)}` : ''}`;
  const common = {
    code: 'volume-released',
    state: 'waiting',
    at: volume.root.at('status.phase'),
    evidence: [seen(volume, POLICY), seen(volume, 'spec.claimRef.uid')],
  } as const;
  if (volume.root.at(POLICY).string === 'Delete') {
    return {
      ...common,
      headline: 'Released: its disk is about to be deleted',
      cause: `${claim} is gone and its policy is Delete, so the provisioner deletes the disk next.`,
      next: [
        keepData(volume),
        { text: "If it should go and does not, read its events and the provisioner's log.", command: describe(volume) },
      ],
    };
  }
  return {
    ...common,
    headline: 'Released: its claim is gone, and no other can bind to it',
    cause: `${claim} is gone. The data is still there, and no claim can bind to the volume while claimRef holds the old uid.`,
    next: [
      {
        risk: 'The next claim of that name gets the old data, and can overwrite it.',
        text: 'To use it again, check whose data it holds, then take the uid out of claimRef.',
        command: patch(volume, { spec: { claimRef: { uid: null, resourceVersion: null } } }),
      },
    ],
  };
}

function failed(volume: KubeObject): StatusIssue {
  return {
    code: 'volume-failed',
    state: 'stuck',
    at: volume.root.at('status.phase'),
    headline: 'Failed: Kubernetes could not reclaim it',
    cause: `Its claim is gone, and deleting or recycling the volume failed.${quoteMessage(volume.root.at('status.message').string)}`,
    evidence: [seen(volume, 'status.message'), seen(volume, 'status.reason'), seen(volume, POLICY)],
    next: [
      keepData(volume),
      {
        risk: 'Once the cause is fixed, the data is deleted.',
        text: "Otherwise go by the message and the volume's events.",
        command: describe(volume),
      },
    ],
  };
}

function terminating(volume: KubeObject, lookup: ObjectLookup): StatusIssue {
  const finalizers = finalizersOf(volume);
  const [attachment] = lookup.findAppliedWith(ATTACHMENTS_BY_VOLUME, volume.name ?? '');
  const isBound = volume.root.at('status.phase').string === 'Bound';
  const holders = [
    isBound && `its claim ${claimNameOf(volume) ?? ''}`.trim(),
    attachment && `its attachment on ${nameIn(attachment.root.at('spec.nodeName'), 'a node')}`,
  ];
  const known = holders.flatMap((holder) => holder || []);
  const holder = listed(
    known.length > 0 ? known : finalizers.slice(0, 3).map((finalizer) => nameIn(finalizer, '')),
    'and',
  );
  const isKept = volume.root.at(POLICY).string === 'Retain';
  const finish: Action = {
    risk: isKept ? undefined : 'Unless the policy is Retain, the disk is deleted with the volume.',
    text:
      known.length > 0
        ? 'To let it go, remove the pods that use it, and then its claim.'
        : "If it stays, read its events and the log of the driver's controller.",
    command: describe(volume),
  };
  return {
    code: 'volume-terminating',
    state: holder ? 'stuck' : 'waiting',
    at: deletionOf(volume),
    headline: `Terminating: ${holder ? `held by ${holder}` : 'about to go'}`,
    cause: `The volume has been deleted, which cannot be undone${holder && `, and is held by ${holder}`}.`,
    evidence: [
      ...finalizers.map((at) => ({ object: volume, at })),
      seen(volume, POLICY),
      seen(attachment, 'spec.nodeName'),
    ],
    next: isKept ? [finish] : [keepData(volume), finish],
  };
}

/** A volume that is tied to the uid of a claim that is no more. */
function staleUidWithDelete(volume: KubeObject, lookup: ObjectLookup): StatusIssue | undefined {
  const { root, chunk } = volume;
  const [policy, claimRef] = [root.at(POLICY), root.at('spec.claimRef')];
  const at = claimRef.get('uid');
  if (policy.string !== 'Delete' || !at.string) return undefined;
  const claim = lookup.findUnique(
    'PersistentVolumeClaim',
    claimRef.get('name').string,
    claimRef.get('namespace').string,
  );
  const liveUid = claim?.root.at('metadata.uid').string;
  // A dump need not hold the claim. Only a volume without a status is one to be applied.
  const isExport = root.at('status.phase').absent && !lookup.isPatched(volume);
  if (liveUid === undefined ? !isExport : liveUid === at.string) return undefined;
  const mismatch = liveUid
    ? 'The claim of that name has another uid than claimRef'
    : 'A claim that is created anew gets another uid than the one in claimRef';
  return {
    code: 'volume-will-be-deleted',
    state: 'stuck',
    at,
    headline: 'About to lose its disk: claimRef holds a stale uid, and the policy is Delete',
    cause: `${mismatch}. Kubernetes then takes the volume for released and, under the policy Delete, deletes its disk.`,
    evidence: [seen(volume, POLICY), seen(claim, 'metadata.uid')],
    next: [isExport ? { text: 'Set the policy to Retain and remove the uid before applying it.' } : keepData(volume)],
    fixes: () => {
      const [kept, freed] = [replaceValue(chunk, policy, 'Retain'), removeEntry(chunk, at)];
      return [{ title: 'Set the policy to Retain and remove the uid', edits: kept && freed && [...kept, ...freed] }];
    },
  };
}

function isAttached(volume: KubeObject, lookup: ObjectLookup): boolean | undefined {
  const name = volume.root.at('spec.csi.driver').string;
  const required = lookup.findUnique('CSIDriver', name)?.root.at('spec.attachRequired');
  if (required) return required.absent || required.boolean;
  return lookup.findAppliedWith(ATTACHMENTS_BY_VOLUME, volume.name ?? '').length > 0 || driverFor(name)?.attaches;
}

function calm(volume: KubeObject): StatusAnalysis['calm'] {
  const phase = volume.root.at('status.phase').string;
  if (!phase) return undefined;
  const [claim, policy] = [claimNameOf(volume), volume.root.at(POLICY).string];
  const title =
    phase === 'Bound'
      ? `Bound${claim ? ` to ${claim}` : ''}`
      : phase === 'Available'
        ? `Available${claim ? `, reserved for ${claim}` : ''}`
        : `Phase ${brief(phase)}`;
  const fate =
    policy === 'Delete' ? 'deleted with its claim' : policy === 'Retain' ? 'kept when its claim goes' : undefined;
  return {
    headline: [title, [sizeField(volume).quantity?.text, fate].filter(Boolean).join(', ')].filter(Boolean).join(': '),
  };
}

export function readVolume(volume: KubeObject, { lookup }: ExplainContext): StatusAnalysis {
  const phase = volume.root.at('status.phase').string;
  const spec = volume.root.get('spec');
  const deletion = isDeleting(volume) ? terminating(volume, lookup) : undefined;
  const fate =
    phase === 'Failed'
      ? failed(volume)
      : deletion
        ? undefined
        : phase === 'Released'
          ? released(volume)
          : staleUidWithDelete(volume, lookup);
  const modes = mixesAccessModes(spec) ? unattachableModes(volume, spec, isAttached(volume, lookup)) : undefined;
  return { issues: [fate, deletion, modes], calm: calm(volume) };
}
