// Parts of a dumped object that several kinds share.
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import { WORKLOADS_BY_CLAIM } from '../workspace/keys';
import type { ObjectLookup } from '../workspace/object-lookup';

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

export const finalizersOf = ({ root }: KubeObject): Field[] =>
  root.at('metadata.finalizers').items.filter((item) => item.string);

/** Some of the known pods that use a claim. */
export function podsUsing(claim: KubeObject, lookup: ObjectLookup): KubeObject[] {
  const workloads = claim.name ? lookup.findNearestIn(WORKLOADS_BY_CLAIM, lookup.namespaceOf(claim), claim.name) : [];
  return workloads.slice(0, SAMPLE).filter(({ kind, name }) => kind === 'Pod' && name);
}
