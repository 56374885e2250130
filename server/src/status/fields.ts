// Parts of a dumped object that several kinds share.
import type { Field } from '../manifest/field';
import type { KubeObject } from '../manifest/objects';
import { WORKLOADS_BY_CLAIM } from '../workspace/keys';
import type { Neighbours } from '../workspace/neighbours';

// Enough to name, and few enough that one crowded claim or volume does not make a dump quadratic.
export const SAMPLE = 20;

/** The condition of this type, if it is true. A patch need not say so. */
export function condition({ root }: KubeObject, type: string): Field | undefined {
  const found = root.at('status.conditions').items.findLast((item) => item.get('type').string === type);
  const status = found?.get('status');
  return status && (status.string === 'True' || !status.present) ? found : undefined;
}

export const deletionOf = ({ root }: KubeObject): Field => root.at('metadata.deletionTimestamp');

export const isDeleting = (object: KubeObject): boolean => deletionOf(object).string !== undefined;

export const finalizersOf = ({ root }: KubeObject): Field[] => root.at('metadata.finalizers').items.filter((item) => item.string);

/** Some of the known pods that use a claim. */
export function podsUsing(claim: KubeObject, neighbours: Neighbours): KubeObject[] {
  const workloads = claim.name ? neighbours.matchingIn(WORKLOADS_BY_CLAIM, neighbours.namespaceOf(claim), claim.name) : [];
  return workloads.slice(0, SAMPLE).filter(({ kind, name }) => kind === 'Pod' && name);
}
