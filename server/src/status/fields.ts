// Parts of a dumped object that several kinds share.
import type { Field } from '../model/field';
import type { KubeObject } from '../model/objects';
import { isFillInText } from '../text/wording';

export const POLICY = 'spec.persistentVolumeReclaimPolicy';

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

export const phaseOf = ({ root }: KubeObject): string | undefined => root.at('status.phase').string;

export const nodeNameOf = ({ root }: KubeObject): string | undefined => literalValue(root.at('spec.nodeName'));

export const policyOf = (volume: KubeObject | undefined): string | undefined => volume?.root.at(POLICY).string;

/** A value that is what it will be in the cluster. */
export const literalValue = ({ string }: Field): string | undefined =>
  string && !isFillInText(string) ? string : undefined;
