// The status of a PersistentVolumeClaim.
import { removeEntry } from '../model/edits';
import type { KubeObject } from '../model/objects';
import { listed } from '../text/wording';
import { annotation, sizeField } from '../model/binding-spec';
import type { ObjectLookup } from '../workspace/object-lookup';
import { describe, retain } from './commands';
import { seen, stepsOf, type Action, type StatusIssue, type StatusAnalysis, type ExplainContext } from './explanation';
import { deletionOf, finalizersOf, isDeleting, podsUsing } from './fields';
import { modifyConcern } from './modify';
import { BINDING_STEPS, pendingConcern } from './pending';
import { rememberedSize, resizeConcern } from './resize';
import { brief, nameIn, quoteMessage } from './words';

const BIND_COMPLETED = 'pv.kubernetes.io/bind-completed';
const CONTROLLER_ANNOTATIONS =
  /^(?:pv\.kubernetes\.io\/(?:bind-completed|bound-by-controller)|volume\.(?:beta\.)?kubernetes\.io\/(?:storage-provisioner|selected-node))$/;
const IN_USE = 'kubernetes.io/pvc-protection';
const DELETION_STEPS = [
  'Somebody deletes the claim',
  'The last pod that uses it goes',
  'The claim goes',
  "The volume's reclaim policy keeps or deletes the disk",
];

const volumeOf = ({ root }: KubeObject, lookup: ObjectLookup): KubeObject | undefined =>
  lookup.findUnique('PersistentVolume', root.at('spec.volumeName').string);

const policyOf = (volume: KubeObject | undefined): string | undefined =>
  volume?.root.at('spec.persistentVolumeReclaimPolicy').string;

function lost(claim: KubeObject, lookup: ObjectLookup): StatusIssue {
  const volumeName = claim.root.at('spec.volumeName');
  const volume = volumeOf(claim, lookup);
  const [ownUid, heldUid] = [seen(claim, 'metadata.uid'), seen(volume, 'spec.claimRef.uid')];
  const isTaken = Boolean(ownUid?.at.string && heldUid?.at.string && ownUid.at.string !== heldUid.at.string);
  const named = volumeName.string ? `its volume ${brief(volumeName.string)}` : 'its volume';
  const protect: Action = {
    text: 'First set the volume, if it exists, to Retain.',
    command: retain(volumeName.string),
  };
  const rebuild: Action = {
    risk:
      policyOf(volume) === 'Retain'
        ? undefined
        : 'Deleting the claim or the volume under the policy Delete destroys the disk.',
    text: "Rebuild the pair: have a volume for the disk whose claimRef has no uid, and create the claim anew without Kubernetes' own annotations.",
  };
  return {
    code: 'claim-lost',
    state: 'stuck',
    at: claim.root.at('status.phase'),
    headline: `Lost: ${named} ${isTaken ? "records another claim's uid" : 'is gone or bound to another claim'}`,
    cause: isTaken
      ? `The claim counts as bound, but ${named} records another claim's uid, as happens after a restore. The disk itself may well be intact.`
      : `The claim was bound, but ${named} has been deleted or is bound to another claim. The disk itself may well be intact.`,
    evidence: [
      { object: claim, at: volumeName },
      ...(isTaken ? [ownUid, heldUid] : []),
      seen(volume, 'spec.persistentVolumeReclaimPolicy'),
    ],
    next: policyOf(volume) === 'Retain' ? [rebuild] : [protect, rebuild],
  };
}

function terminating(claim: KubeObject, lookup: ObjectLookup): StatusIssue {
  const finalizers = finalizersOf(claim);
  const isInUse = finalizers.some(({ string }) => string === IN_USE);
  const volume = volumeOf(claim, lookup);
  const volumeName = claim.root.at('spec.volumeName');
  const pods = podsUsing(claim, lookup).slice(0, 3);
  const users =
    pods.length > 0
      ? listed(
          pods.map(({ name = '' }) => brief(name)),
          'and',
        )
      : undefined;
  const holders = listed(
    finalizers.slice(0, 3).map((finalizer) => nameIn(finalizer, '')),
    'and',
  );

  const policy = policyOf(volume);
  const isSafe = policy === 'Retain' || volumeName.empty;
  const risk = isSafe
    ? undefined
    : policy
      ? `The volume's policy is ${brief(policy)}, so its data goes with the claim.`
      : "Unless the volume's policy is Retain, its data goes with the claim.";
  const protect: Action[] = isSafe
    ? []
    : [{ text: 'To keep the data, set the volume to Retain first.', command: retain(volumeName.string) }];
  const finish = isInUse
    ? `Delete ${users ?? 'the pods that use it'} to let the claim go.`
    : 'See why the controller that owns the finalizer has not finished.';
  const held = isInUse
    ? `goes as soon as no pod uses it${users ? `; here that is ${users}` : ''}`
    : holders
      ? `is held by ${holders}`
      : 'is about to go';
  return {
    code: 'claim-terminating',
    state: finalizers.length > 0 ? 'stuck' : 'waiting',
    at: deletionOf(claim),
    headline: `Terminating: it ${isInUse ? 'goes when its last pod does' : held}${policy === 'Delete' ? ', and the disk with it' : ''}`,
    cause: `The claim has been deleted, which cannot be undone, and ${held}.${risk ? ` ${risk}` : ''}`,
    evidence: [
      ...finalizers.map((at) => ({ object: claim, at })),
      seen(volume, 'spec.persistentVolumeReclaimPolicy'),
      ...pods.map((pod) => seen(pod, 'metadata.name')),
    ],
    steps: isInUse ? stepsOf(DELETION_STEPS, 1) : undefined,
    next: [...protect, { risk, text: finish, command: describe(claim) }],
  };
}

/** An export from which the uid was removed, but not the mark that it is bound. */
function boundWithoutUid(claim: KubeObject): StatusIssue | undefined {
  const at = annotation(claim, BIND_COMPLETED);
  if (!at.present || !claim.root.at('metadata.uid').absent) return undefined;
  const annotations = claim.root.at('metadata.annotations');
  const owned = annotations.entries.filter(({ name }) => CONTROLLER_ANNOTATIONS.test(name));
  const isFlow = annotations.node?.type === 'map' && annotations.node.flow;
  const removed = owned.length === annotations.entries.length ? [annotations] : isFlow ? [at] : owned;
  return {
    code: 'exported-binding',
    state: 'stuck',
    at,
    on: 'key',
    headline: 'Marked as bound, but has no uid: it may come up Lost',
    cause: `${BIND_COMPLETED} tells Kubernetes that this claim is bound already. Created anew, it comes up Lost if its volume is missing or still records the old uid.`,
    next: [{ text: "Remove the annotations that Kubernetes' controllers wrote." }],
    fixes: () => {
      const edits = removed.map((field) => removeEntry(claim.chunk, field));
      return [
        {
          title: "Remove the controllers' annotations",
          edits: edits.includes(undefined) ? undefined : edits.flatMap((edit) => edit ?? []),
        },
      ];
    },
  };
}

function unhealthy(claim: KubeObject): StatusIssue | undefined {
  const report = claim.root.at('status.healthStatus.healthConditions').items.find((item) => item.get('status').string);
  if (!report) return undefined;
  const state = `${nameIn(report.get('status'), '')} (${nameIn(report.get('reason'), 'no reason given')})`;
  return {
    code: 'volume-unhealthy',
    state: 'stuck',
    at: report.get('status'),
    headline: `Unhealthy: ${state}`,
    cause: `The driver reports the volume as ${state}.${quoteMessage(report.get('message').string)}`,
    next: [
      {
        text: 'Look at the disk in the storage backend, and check that you have a recent backup.',
        command: describe(claim),
      },
    ],
  };
}

function calm(claim: KubeObject): StatusAnalysis['calm'] {
  const { root } = claim;
  const [capacity, request] = [root.at('status.capacity.storage').quantity, sizeField(claim).quantity];
  const isRoomy = capacity && request && capacity.compare(request) > 0;
  const attributes = root.at('status.currentVolumeAttributesClassName').string;
  const modes = [...new Set(root.at('status.accessModes').strings)].slice(0, 4).map((mode) => brief(mode));
  const details = [
    capacity && `${capacity.text}${isRoomy ? ` (${request.text} requested)` : ''}`,
    ...modes,
    attributes && `attributes class ${brief(attributes)}`,
  ];
  const summary = details.filter(Boolean).join(', ');
  const phase = root.at('status.phase').string;
  if (phase !== 'Bound')
    return phase || summary
      ? { headline: [phase ? `Phase ${brief(phase)}` : 'Claim status', summary].filter(Boolean).join(': ') }
      : undefined;
  const volumeName = root.at('spec.volumeName').string;
  return {
    headline: `Bound${volumeName ? ` to ${brief(volumeName)}` : ''}${summary && `: ${summary}`}`,
    steps: stepsOf(BINDING_STEPS, BINDING_STEPS.length),
    note: isRoomy
      ? 'A volume larger than the request is normal: backends round up, and an existing volume may be bigger. Volumes never shrink, so to get a smaller one, copy the data to a new claim.'
      : undefined,
  };
}

export function readClaim(claim: KubeObject, around: ExplainContext): StatusAnalysis {
  const { lookup } = around;
  const phase = claim.root.at('status.phase').string;
  const deletion = isDeleting(claim) ? terminating(claim, lookup) : undefined;
  if (phase === 'Lost') return { issues: [deletion, lost(claim, lookup)] };
  if (!claim.root.get('status').present) return { issues: [deletion, boundWithoutUid(claim)] };
  const pending = phase === 'Pending' && !deletion ? pendingConcern(claim, around) : undefined;
  const changes = [resizeConcern(claim, lookup), modifyConcern(claim, lookup), rememberedSize(claim)];
  return { issues: [deletion, unhealthy(claim), ...changes, pending, boundWithoutUid(claim)], calm: calm(claim) };
}
