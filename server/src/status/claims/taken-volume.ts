// What to do about a volume whose claimRef names another claim, or an earlier one.
import type { KubeObject } from '../../model/objects';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { boundClaimOf, claimOf } from '../chain';
import { patch, retain } from '../../cluster/kubectl';
import type { NextAction } from '../explanation';
import { phaseOf, policyOf } from '../fields';
import { truncate } from '../words';

/** The other claim that has the volume now or has it reserved, as `namespace/name`. It need not be in the dump. */
export function holderOf(volume: KubeObject, claim: KubeObject, lookup: ObjectLookup): string | undefined {
  const [namespace = 'default', name, uid] = ['namespace', 'name', 'uid'].map(
    (key) => volume.root.at('spec.claimRef').get(key).string,
  );
  if (!name || (name === claim.name && namespace === (claim.namespace ?? namespace))) return undefined;
  const known = claimOf(volume, lookup);
  const isInUse =
    known !== undefined && (known === boundClaimOf(volume, lookup) || known.root.at('metadata.uid').string === uid);
  const isReleased = ['Released', 'Failed'].includes(phaseOf(volume) ?? '');
  return isInUse || !isReleased ? truncate(`${namespace}/${name}`, 160) : undefined;
}

export const useAnotherVolume = (holder: string): NextAction => ({
  text: `Leave the volume and its claimRef as they are: a change would take it from ${holder}. Use that claim, or create a new one with a volume of its own, empty or restored from a snapshot.`,
});

/** Only for a volume that no other claim holds. */
export function reassignVolume(volume: KubeObject, claim: KubeObject, form: 'with-uid' | 'without-uid'): NextAction[] {
  const uid = form === 'with-uid' ? claim.root.at('metadata.uid').string : null;
  const claimRef = { namespace: claim.namespace, name: claim.name, uid, resourceVersion: null };
  const protect = {
    text: 'Set the volume to Retain first, before Kubernetes deletes its data.',
    command: retain(volume.name),
  };
  const reassign = {
    risk: "This claim's pods get the volume's data, and can overwrite it. Check whose data it holds, and back it up first.",
    text:
      form === 'with-uid'
        ? "Put this claim's name and uid into the volume's claimRef. The claim then binds again by itself."
        : "Clear the old uid from the volume's claimRef, so that it names this claim. The claim then binds by itself.",
    command: uid === undefined ? undefined : patch(volume, { spec: { claimRef } }),
  };
  return (policyOf(volume) ?? 'Retain') === 'Retain' ? [reassign] : [protect, reassign];
}
