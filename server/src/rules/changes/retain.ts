// Edits that take away what kept the data.
import { updateAt } from '../../catalog/kinds';
import { ownPolicyOf } from '../../cluster/updates/reclaim';
import { stepsTo } from '../../model/field-steps';
import type { KubeObject } from '../../model/objects';
import { VOLUME } from '../../workspace/keys';
import type { Rule } from '../rule';
import type { ChangeCheck, ChangeContext } from './change';

const retainTurnedOff: Rule = {
  code: 'retain-turned-off',
  severity: 'warning',
  summary: 'An edit changes a policy from Retain to one that deletes data.',
  description:
    'From then on, deleting the claim, the snapshot or the StatefulSet loses the data, and a volume that is already Released is deleted at once. Keep `Retain` unless the data is backed up or not needed.',
};

function checkPolicy(before: KubeObject, after: KubeObject, { release, report }: ChangeContext): void {
  const was = ownPolicyOf(before);
  const now = ownPolicyOf(after);
  if (was?.value !== 'Retain' || (now?.value !== 'Delete' && now?.value !== 'Recycle')) return;
  // Where the field is immutable, the refusal says more.
  if (updateAt(after.kind, stepsTo(now.field), release) !== 'always') return;
  const isReleased = before.root.at('status.phase').string === 'Released';
  const when = isReleased
    ? 'at once, since the volume is Released'
    : 'when its claim is deleted, or at once if the volume is Released';
  const effect =
    after.kind === VOLUME
      ? `the disk is ${now.value === 'Delete' ? 'deleted' : 'erased'} ${when}`
      : `${after.kind.endsWith('Class') ? 'each later' : 'the'} snapshot is deleted from the storage system when its object is`;
  report(retainTurnedOff, {
    at: now.field,
    was: was.field,
    restore: { value: 'Retain' },
    message: `${now.field.name} was "Retain". With ${now.value}, ${effect}.`,
  });
}

function checkStatefulSet(before: KubeObject, after: KubeObject, { report }: ChangeContext): void {
  if (after.root.at('spec.volumeClaimTemplates').items.length === 0) return;
  const path = 'spec.persistentVolumeClaimRetentionPolicy';
  for (const [key, event] of [
    ['whenDeleted', 'deleted'],
    ['whenScaled', 'scaled down'],
  ] as const) {
    const was = before.root.at(path).get(key);
    const at = after.root.at(path).get(key);
    if (at.string !== 'Delete' || !(was.absent || was.string === 'Retain')) continue;
    const message = `${key} was "Retain". With Delete, claims are deleted when the StatefulSet is ${event}, and their disks with them unless the reclaim policy is Retain.`;
    report(retainTurnedOff, { at, was, message, restore: { value: 'Retain' } });
  }
  const was = before.root.at('spec.replicas');
  const at = after.root.at('spec.replicas');
  const deletesOnScale = [before, after].every(({ root }) => root.at(path).get('whenScaled').string === 'Delete');
  if (deletesOnScale && (at.integer ?? Infinity) < (was.integer ?? 0)) {
    const message = `replicas was ${was.integer}. With whenScaled: Delete, the claims of the pods that stop are deleted, and their disks with them unless the reclaim policy is Retain.`;
    report(scaleDownDeletesClaims, { at, was, message, restore: { value: was.integer } });
  }
}

const scaleDownDeletesClaims: Rule = {
  code: 'scale-down-deletes-claims',
  severity: 'warning',
  summary: 'An edit scales down a StatefulSet that deletes the claims of removed pods.',
  description:
    'Under the reclaim policy `Delete` that loses their data. To keep it, set `whenScaled: Retain` and deploy that first.',
};

export const checkRetention: ChangeCheck = {
  rules: [retainTurnedOff, scaleDownDeletesClaims],
  run(change, context) {
    if (change.relation !== 'same') return;
    (change.after.kind === 'StatefulSet' ? checkStatefulSet : checkPolicy)(change.before, change.after, context);
  },
};
