// Parts of a dumped object that several kinds share.
import { hasDoubt } from '../model/certainty';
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

/** The key under which an object that was read from kubectl's text names its form. */
export const PRINTED_AS = 'printedAs';

/** `mention`: the text only names the object, in an Event or in the description of another. */
export type PrintedForm = 'description' | 'table' | 'mention';

/** The object was read from a table, a description or a message, which leave out fields. */
export const isPrinted = ({ root }: KubeObject): boolean => root.get(PRINTED_AS).present;

export const isOnlyMentioned = ({ root }: KubeObject): boolean => root.get(PRINTED_AS).string === 'mention';

/** The key that marks an object whose only Event is too old to show that its trouble lasts. */
export const MAY_BE_OVER = 'mayBeOver';

export const mayBeOver = (object: KubeObject): boolean =>
  isOnlyMentioned(object) && object.root.get(MAY_BE_OVER).boolean === true;

/** False for a pod whose volumes the text does not show, such as one in a table. */
export const showsVolumes = (pod: KubeObject): boolean => !isPrinted(pod) || pod.root.at('spec.containers').present;

/** A dump breaks off in or right after the object, so its last keys may be missing. */
export const isCutOff = (object: KubeObject): boolean => hasDoubt(object, 'cut-off');

/** A controller's message. One that holds a `$VARIABLE` or braces is still no template. */
export const messageIn = ({ node, string }: Field): string | undefined =>
  node?.type === 'scalar' && node.placeholder ? node.source : string;
