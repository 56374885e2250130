// How the account and its findings name objects and values.
import { KIND_INFO } from '../catalog/kinds';
import { Quantity } from '../catalog/quantity';
import { writtenNameOf, namespaceOf } from '../cluster/updates/identity';
import type { Policy } from '../cluster/updates/reclaim';
import { SecretValue, valueText, type StoredValue } from '../cluster/updates/values';
import { declarationOf } from '../derive/declarations/declaration';
import type { KubeObject } from '../model/objects';
import { quoted } from '../text/wording';

export const nounOf = ({ kind, kindSpec }: KubeObject): string =>
  kindSpec ? (KIND_INFO.get(kind)?.noun ?? kind) : kind;

const isUnnamed = ({ name, declaredBy }: KubeObject): boolean => name === undefined && declaredBy !== undefined;

/** Where a chart's name for an object is not known, the values that declare it stand in. */
export function displayNameOf(object: KubeObject): string {
  const declaration = declarationOf(object);
  if (!declaration || !isUnnamed(object)) return writtenNameOf(object);
  const source = declaration.root.at('metadata.name').string ?? declaration.label;
  // spec.values.persistence, spec.source.helm.valuesObject.persistence
  return `${source}:${declaration.site.path.replace(/^spec\.(?:.*\bvalues(?:Object|Content)?\.)?/, '')}`;
}

export const fullNameOf = (object: KubeObject): string =>
  [namespaceOf(object), displayNameOf(object)].filter(Boolean).join('/');

/** Such as `claim "apps/notes"`. */
export function subjectOf(object: KubeObject): string {
  const { declaredBy } = object;
  if (declaredBy && isUnnamed(object)) return `a ${nounOf(object)} of ${declaredBy.label}`;
  return `${nounOf(object)} ${quoted(fullNameOf(object))}${declaredBy ? ` of ${declaredBy.label}` : ''}`;
}

export function shown(value: StoredValue | undefined): string {
  if (value === undefined) return 'unset';
  return value instanceof Quantity || value instanceof SecretValue ? valueText(value) : quoted(valueText(value));
}

/** What happens to the disk or the snapshot once an object is deleted. */
export function diskSentence(object: KubeObject, policy: Policy | undefined): string {
  const data = object.kind.includes('Snapshot') ? 'The snapshot on the storage system' : 'The disk';
  if (!policy) return `${data} is then deleted too, unless its policy is Retain, which these files do not show.`;
  const { holder, field, value } = policy;
  const reason = `${holder.kind === object.kind ? 'it' : subjectOf(holder)} has ${field.name}: ${value}`;
  if (value === 'Retain')
    return `${data} is kept, since ${reason}, but nothing uses it until it is bound again by hand.`;
  return `${data} is then ${value === 'Recycle' ? 'erased' : 'deleted too'}, with its data, since ${reason}.`;
}
