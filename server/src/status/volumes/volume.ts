// The status of a PersistentVolume.
import { driverFor } from '../../catalog/drivers';
import { mayChangeInBuild } from '../../model/certainty';
import { removeEntry, replaceValue } from '../../model/edits';
import type { KubeObject } from '../../model/objects';
import { listed } from '../../text/wording';
import { sizeField } from '../../model/binding-spec';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { mixesAccessModes, unattachableModes } from './access-modes';
import { attachmentsOf, boundClaimOf } from '../chain';
import { findCurrent } from '../dump';
import { eventsOf, messageOf } from '../events';
import { kubectlDescribe, patch, retain } from '../../cluster/kubectl';
import {
  evidenceAt,
  type NextAction,
  type Evidence,
  type StatusIssue,
  type HealthyState,
  type StatusAnalysis,
  type ExplainContext,
} from '../explanation';
import { deletionOf, finalizersOf, isDeleting, isOnlyMentioned, isPrinted, phaseOf, POLICY, policyOf } from '../fields';
import { truncate, nameIn, quoteMessage } from '../words';
import type { Rule } from '../../rules/rule';

const volumeReleased: Rule = {
  code: 'volume-released',
  severity: 'info',
  summary: "A volume's claim is gone.",
  description:
    'Under `Delete` the disk is deleted next, and under `Recycle` its files: set `Retain` first to keep the data. Under `Retain`, no claim can bind while `claimRef` holds the old uid.',
};

const volumeFailed: Rule = {
  code: 'volume-failed',
  severity: 'warning',
  summary: 'Kubernetes could not delete or recycle a released volume.',
  description: '`status.message` or an Event says why. To keep the data, set the policy to `Retain`.',
};

const volumeTerminating: Rule = {
  code: 'volume-terminating',
  severity: 'warning',
  summary: 'A deleted volume is still held.',
  description:
    'It is removed once its claim and its attachments are. Under the policy `Delete` its disk is deleted too, so set `Retain` first to keep it.',
};

const volumeWillBeDeleted: Rule = {
  code: 'volume-will-be-deleted',
  severity: 'warning',
  summary: 'A volume with the policy Delete or Recycle is tied to a uid that no claim has.',
  description:
    'Applying an exported volume does this, because its claim gets a new uid. Kubernetes takes the volume for released and deletes the disk. ' +
    'Set `Retain` and remove `claimRef.uid` first. A dumped volume is reported only if its claim is there with another uid.',
};

export const volumeRules: readonly Rule[] = [volumeReleased, volumeFailed, volumeTerminating, volumeWillBeDeleted];

function claimNameOf({ root }: KubeObject): string | undefined {
  const namespace = root.at('spec.claimRef.namespace').string;
  const name = root.at('spec.claimRef.name').string;
  return name && truncate(namespace ? `${namespace}/${name}` : name, 160);
}

const keepData = (volume: KubeObject): NextAction => ({
  text: 'To keep the data, set the volume to Retain first.',
  command: retain(volume.name),
});

function released(volume: KubeObject, lookup: ObjectLookup): StatusIssue {
  const claim = `Its claim${claimNameOf(volume) ? ` ${claimNameOf(volume)}` : ''}`;
  const common = {
    rule: volumeReleased,
    isSymptom: true,
    state: 'waiting',
    at: volume.root.at('status.phase'),
    evidence: [evidenceAt(volume, POLICY), evidenceAt(volume, 'spec.claimRef.uid')],
  } as const;
  if (policyOf(volume) === 'Recycle') {
    return {
      ...common,
      headline: 'Released: its files are about to be deleted',
      cause: `${claim} is gone and its policy is Recycle, so Kubernetes scrubs the volume next: it deletes every file, and offers the volume to other claims. That may have begun.`,
      next: [
        keepData(volume),
        {
          text: 'Then look at what is left. Retain does not stop a recycler pod that is already running.',
          command: kubectlDescribe(volume),
        },
      ],
    };
  }
  if (policyOf(volume) === 'Delete') {
    const failure = eventsOf(volume, lookup, volume.root.at('status.lastPhaseTransitionTime')).find(
      ({ reason }) => reason === 'VolumeFailedDelete',
    );
    if (failure) return failed(volume, messageOf(failure));
    return {
      ...common,
      headline: 'Released: its disk is about to be deleted',
      cause: `${claim} is gone and its policy is Delete, so the provisioner deletes the disk next.`,
      next: [
        keepData(volume),
        {
          text: "If it is meant to be deleted and stays, read its events and the provisioner's log.",
          command: kubectlDescribe(volume),
        },
      ],
    };
  }
  return {
    ...common,
    headline: 'Released: its claim is gone, and no other can bind to it',
    cause: `${claim} is gone. The data is still there, and no claim can bind to the volume while claimRef holds the old uid.`,
    next: [
      {
        risk: 'The next claim of that name gets the old data, and can overwrite it. Check whose data it holds, and back it up first.',
        text: 'To use it again, take the uid out of claimRef.',
        command: patch(volume, { spec: { claimRef: { uid: null, resourceVersion: null } } }),
      },
    ],
  };
}

function failed(
  volume: KubeObject,
  message: Evidence = { object: volume, at: volume.root.at('status.message') },
): StatusIssue {
  return {
    rule: volumeFailed,
    state: 'stuck',
    at: volume.root.at('status.phase'),
    // An Event does not tell the phase, which stays Released under a CSI driver.
    headline: `${isOnlyMentioned(volume) ? 'Not deleted' : phaseOf(volume)}: Kubernetes could not reclaim it`,
    cause: `Its claim is gone, and deleting or recycling the volume failed.${quoteMessage(message.at.string)}`,
    evidence: [message, evidenceAt(volume, 'status.reason'), evidenceAt(volume, POLICY)],
    next: [
      keepData(volume),
      {
        risk: 'Once the cause is fixed, the data is deleted, unless you set the volume to Retain first.',
        text: "Otherwise read the message and the volume's events.",
        command: kubectlDescribe(volume),
      },
    ],
  };
}

function terminating(volume: KubeObject, lookup: ObjectLookup): StatusIssue {
  const finalizers = finalizersOf(volume);
  const [attachment] = attachmentsOf(volume, lookup);
  // kubectl prints Terminating in place of the phase.
  const isBound = isPrinted(volume) ? boundClaimOf(volume, lookup) !== undefined : phaseOf(volume) === 'Bound';
  const holders = [
    isBound && `its claim ${claimNameOf(volume) ?? ''}`.trim(),
    attachment && `its attachment on ${nameIn(attachment.root.at('spec.nodeName'), 'a node')}`,
  ];
  const known = holders.flatMap((holder) => holder || []);
  const unshown = isPrinted(volume) && !volume.root.at('metadata.finalizers').present ? ['a finalizer'] : [];
  const holder = listed(
    known.length > 0 ? known : [...finalizers.slice(0, 3).map((finalizer) => nameIn(finalizer, '')), ...unshown],
    'and',
  );
  const isKept = volume.root.at(POLICY).string === 'Retain';
  const finish: NextAction = {
    risk: isKept ? undefined : 'The disk is deleted with the volume, unless you set the volume to Retain first.',
    text:
      known.length > 0
        ? `${isKept ? "The policy is Retain, so the disk stays; save the volume's YAML to find it again. " : ''}To finish the deletion, stop the pods that use it, and then delete its claim.`
        : "If it stays, read its events and the log of the driver's controller.",
    command: kubectlDescribe(volume),
  };
  return {
    rule: volumeTerminating,
    isSymptom: true,
    state: holder ? 'stuck' : 'waiting',
    at: deletionOf(volume),
    headline: `Terminating: ${holder ? `held by ${holder}` : 'about to be removed'}`,
    cause: `The volume has been deleted, which cannot be undone${holder && `, and is held by ${holder}`}.`,
    evidence: [
      ...finalizers.map((at) => ({ object: volume, at })),
      evidenceAt(volume, POLICY),
      evidenceAt(attachment, 'spec.nodeName'),
    ],
    next: isKept ? [finish] : [keepData(volume), finish],
  };
}

/** A volume that is tied to the uid of a claim that no longer exists. */
function staleUidWithDelete(volume: KubeObject, lookup: ObjectLookup): StatusIssue | undefined {
  const { root, chunk } = volume;
  const policy = root.at(POLICY);
  const claimRef = root.at('spec.claimRef');
  const at = claimRef.get('uid');
  if (!['Delete', 'Recycle'].includes(policy.string ?? '') || !at.string) return undefined;
  const claim = findCurrent(
    lookup,
    'PersistentVolumeClaim',
    claimRef.get('name').string,
    claimRef.get('namespace').string,
  );
  const liveUid = claim?.root.at('metadata.uid').string;
  // A dump need not hold the claim. Only a volume without a status is one to be applied.
  const isExport = root.at('status.phase').absent && !mayChangeInBuild(volume);
  if (liveUid === undefined ? !isExport : liveUid === at.string) return undefined;
  const mismatch = liveUid
    ? 'The claim of that name has another uid than claimRef'
    : 'A claim that is created anew gets another uid than the one in claimRef';
  return {
    rule: volumeWillBeDeleted,
    state: 'stuck',
    at,
    headline: `About to lose its data: claimRef holds a stale uid, and the policy is ${policy.string}`,
    cause: `${mismatch}. Kubernetes then takes the volume for released and, under the policy ${policy.string}, deletes its ${policy.string === 'Delete' ? 'disk' : 'files'}.`,
    evidence: [evidenceAt(volume, POLICY), evidenceAt(claim, 'metadata.uid')],
    next: [isExport ? { text: 'Set the policy to Retain and remove the uid before applying it.' } : keepData(volume)],
    fixes: () => {
      const kept = replaceValue(chunk, policy, 'Retain');
      const freed = removeEntry(chunk, at);
      return [{ title: 'Set the policy to Retain and remove the uid', edits: kept && freed && [...kept, ...freed] }];
    },
  };
}

function isAttached(volume: KubeObject, lookup: ObjectLookup): boolean | undefined {
  const name = volume.root.at('spec.csi.driver').string;
  const required = findCurrent(lookup, 'CSIDriver', name)?.root.at('spec.attachRequired');
  if (required) return required.absent || required.boolean;
  return attachmentsOf(volume, lookup).length > 0 || driverFor(name)?.attaches;
}

const FATES = new Map([
  ['Delete', 'deleted with its claim'],
  ['Retain', 'kept when its claim is deleted'],
]);

function healthy(volume: KubeObject): HealthyState | undefined {
  const phase = volume.root.at('status.phase').string;
  if (!phase) return undefined;
  const claim = claimNameOf(volume);
  const policy = volume.root.at(POLICY).string;
  const titles = new Map([
    ['Bound', `Bound${claim ? ` to ${claim}` : ''}`],
    ['Available', `Available${claim ? `, reserved for ${claim}` : ''}`],
  ]);
  const title = titles.get(phase) ?? `Phase ${truncate(phase)}`;
  const fate = FATES.get(policy ?? '');
  return {
    headline: [title, [sizeField(volume).quantity?.text, fate].filter(Boolean).join(', ')].filter(Boolean).join(': '),
  };
}

function fateOf(volume: KubeObject, lookup: ObjectLookup): StatusIssue | undefined {
  if (phaseOf(volume) === 'Failed') return failed(volume);
  if (isDeleting(volume)) return undefined;
  return phaseOf(volume) === 'Released' ? released(volume, lookup) : staleUidWithDelete(volume, lookup);
}

export function analyseVolume(volume: KubeObject, { lookup }: ExplainContext): StatusAnalysis {
  const spec = volume.root.get('spec');
  const deletion = isDeleting(volume) ? terminating(volume, lookup) : undefined;
  const fate = fateOf(volume, lookup);
  const modes = mixesAccessModes(spec) ? unattachableModes(volume, spec, isAttached(volume, lookup)) : undefined;
  return { issues: [fate, deletion, modes], healthy };
}
