// The claims that a cluster gets for one written claim or claim template.
import type { KubeObject } from '../model/objects';

/** A workload with more replicas counts as one claim without a name. */
const MAX_REPLICAS = 1000;

/** A claim template of a StatefulSet, and not that of an ephemeral volume. */
export const isSetTemplate = ({ owner, root }: KubeObject): boolean =>
  owner !== undefined && root.parent?.key === 'volumeClaimTemplates';

/**
 * One entry for each claim, which is undefined where the name cannot be known.
 * A StatefulSet's first claim counts even with no replicas, since it outlives its pod.
 */
export function claimNamesOf(claim: KubeObject): (string | undefined)[] {
  const { owner, name } = claim;
  if (!owner) return [name || undefined];
  const replicas = owner.root.at('spec.replicas').integer ?? 1;
  const start = owner.root.at('spec.ordinals.start').integer ?? 0;
  if (replicas > MAX_REPLICAS) return [undefined];
  const isNamed = isSetTemplate(claim) && name && owner.name;
  return Array.from({ length: Math.max(1, replicas) }, (_, index) =>
    isNamed ? `${name}-${owner.name}-${start + index}` : undefined,
  );
}
