// What kept an object's data until this edit: a policy or a mark.
import { updateAt } from '../catalog/kinds';
import type { Release } from '../catalog/releases';
import { ownPolicyOf } from '../cluster/updates/reclaim';
import { declarationOf } from '../derive/declarations/declaration';
import type { Field } from '../model/field';
import { fieldAt, stepsTo } from '../model/field-steps';
import type { KubeObject } from '../model/objects';
import { VOLUME } from '../workspace/keys';
import { applierOf, describeApplied, type Applied } from './applied';
import { argoOption, fluxMark, helmKeep, settingText } from './marks';
import type { LostSafeguard, Tool } from './outcome';
import { whenOwnerIsDeleted } from './rulings';

export const retentionOf = ({ root }: Pick<KubeObject, 'root'>, key: 'whenDeleted' | 'whenScaled'): Field =>
  root.at('spec.persistentVolumeClaimRetentionPolicy').get(key);

export function lostPolicy(before: KubeObject, after: KubeObject, release: Release): LostSafeguard[] {
  const was = ownPolicyOf(before);
  const now = ownPolicyOf(after);
  if (was?.value !== 'Retain' || (now?.value !== 'Delete' && now?.value !== 'Recycle')) return [];
  // Where the field is immutable, the refusal says more.
  if (updateAt(after.kind, stepsTo(now.field), release) !== 'always') return [];
  const isReleased = before.root.at('status.phase').string === 'Released';
  const when = isReleased
    ? 'at once, since the volume is Released'
    : 'when its claim is deleted, or at once if the volume is Released';
  const disk = `the disk is ${now.value === 'Delete' ? 'deleted' : 'erased'} ${when}`;
  const snapshot = `${after.kind.endsWith('Class') ? 'each later' : 'the'} snapshot is deleted from the storage system when its object is`;
  const text = `${now.field.name} was "Retain". With ${now.value}, ${after.kind === VOLUME ? disk : snapshot}.`;
  return [{ type: 'policy', at: now.field, was: was.field, text }];
}

const RETENTION_EVENTS = [
  ['whenDeleted', 'deleted'],
  ['whenScaled', 'scaled down'],
] as const;

export function lostRetention(before: KubeObject, after: KubeObject): LostSafeguard[] {
  return RETENTION_EVENTS.flatMap(([key, event]): LostSafeguard | [] => {
    const was = retentionOf(before, key);
    const at = retentionOf(after, key);
    if (at.string !== 'Delete' || (was.present && was.string !== 'Retain')) return [];
    const text = `${key} was "Retain". With Delete, claims are deleted when the StatefulSet is ${event}, and their disks with them unless the reclaim policy is Retain.`;
    return { type: 'policy', at, was, text };
  });
}

interface KeepMark {
  readonly tools: readonly Tool[];
  readonly find: (resource: Applied) => Field | undefined;
  readonly effect: string;
}

const KEEP_MARKS: readonly KeepMark[] = [
  {
    tools: ['flux'],
    find: (one) => fluxMark(one, 'prune', 'disabled'),
    effect: 'Flux deletes it once it leaves the files',
  },
  {
    tools: ['argo'],
    find: (one) => argoOption(one, 'Prune=false'),
    effect: 'Argo CD prunes it once it leaves the files',
  },
  {
    tools: ['argo'],
    find: (one) => argoOption(one, 'Delete=false'),
    effect: 'Argo CD deletes it with its Application',
  },
  { tools: ['helm', 'argo'], find: helmKeep, effect: 'it is deleted with its release' },
];

/** `subject` is how the text names the resource. */
export function lostMark(before: Applied, after: Applied, subject = 'It'): LostSafeguard[] {
  const tool = applierOf(after);
  for (const { tools, find, effect } of KEEP_MARKS) {
    const was = tool === 'manual' || tools.includes(tool) ? find(before) : undefined;
    if (!was || find(after)) continue;
    const text = `${subject} no longer has ${settingText(was)}, so ${effect}.`;
    return [{ type: 'mark', at: fieldAt(after.root, stepsTo(was)), was, text }];
  }
  return [];
}

const OWNER_SAFEGUARDS = ['prune', 'deletionPolicy', 'preserveResourcesOnDeletion'];

/** A setting of the owner that would have left its objects alone. */
export function lostOwnerSetting(before: Applied, after: Applied): LostSafeguard[] {
  if (!before.owner || !after.owner) return [];
  if (applierOf(before) === 'operator') {
    const [was, now] = [before, after].map(({ object }) => object && declarationOf(object)?.effects?.removal);
    if (was?.effect !== 'keeps' || now?.effect !== 'deletes' || !was.setting) return [];
    return [
      {
        type: 'mark',
        at: now.setting,
        was: was.setting,
        text: `Until now it outlived ${describeApplied(before.owner)}. ${now.reason}`,
      },
    ];
  }
  const { deletes, setting } = whenOwnerIsDeleted(before, before.owner);
  if (
    deletes ||
    !setting ||
    !OWNER_SAFEGUARDS.includes(setting.name) ||
    !whenOwnerIsDeleted(after, after.owner).deletes
  )
    return [];
  const holder = setting.name === 'preserveResourcesOnDeletion' ? (after.owner.owner ?? after.owner) : after.owner;
  const text = `${describeApplied(holder)} no longer has ${settingText(setting)}, so removing or renaming it deletes what it applied.`;
  return [{ type: 'mark', at: fieldAt(holder.root, stepsTo(setting)), was: setting, text }];
}
