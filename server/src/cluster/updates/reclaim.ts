// What becomes of a disk or a snapshot when the object that stands for it is deleted.
import { defaultAt, KIND_INFO } from '../../catalog/kinds';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import { CLAIM, CLAIMS_BY_CLASS, VOLUME, VOLUMES_BY_CLAIM, VOLUMES_BY_CLASS } from '../../workspace/keys';
import type { ObjectLookup } from '../../workspace/object-lookup';
import { bindingOf, NO_PROVISIONER } from '../binding/binder';
import { classOf } from '../binding/claim-class';

export interface Policy {
  /** The volume, snapshot content or class that has it. */
  readonly holder: KubeObject;
  readonly field: Field;
  readonly value: string;
}

export function ownPolicyOf(holder: KubeObject | undefined): Policy | undefined {
  const path = holder && KIND_INFO.get(holder.kind)?.policy;
  if (!holder || !path) return undefined;
  const field = holder.root.at(path);
  const value = field.empty ? defaultAt(holder.kind, path.split('.'))?.toString() : field.string;
  return value === undefined ? undefined : { holder, field, value };
}

const only = (objects: readonly KubeObject[]): KubeObject | undefined =>
  objects.length === 1 ? objects[0] : undefined;

/** The volume that a claim names, or that is reserved for it. */
export function volumeOf(claim: KubeObject, lookup: ObjectLookup): KubeObject | undefined {
  const named = claim.root.at('spec.volumeName');
  if (named.present) return lookup.findUnique(VOLUME, named.string);
  return only(lookup.findNearestIn(VOLUMES_BY_CLAIM, claim.namespace ?? '', claim.name ?? ''));
}

/** The one volume that fits, where no class in the files provisions another and no other claim competes for it. */
function volumeByClass(claim: KubeObject, lookup: ObjectLookup): KubeObject | undefined {
  const className = claim.root.at('spec.storageClassName').string;
  if (claim.owner || className === undefined || lookup.findAppliedWith(VOLUMES_BY_CLASS, className).length !== 1)
    return undefined;
  const binding = bindingOf(claim, lookup);
  const provisioner = binding.storageClass ? binding.storageClass.root.get('provisioner').string : NO_PROVISIONER;
  const isAlone = lookup.findAppliedWith(CLAIMS_BY_CLASS, className).length === 1;
  return binding.outcome === 'binds' && provisioner === NO_PROVISIONER && isAlone ? binding.volume : undefined;
}

function holderOfPolicy(claim: KubeObject, lookup: ObjectLookup): KubeObject | undefined {
  const volume = volumeOf(claim, lookup);
  // A volume that is named but not seen may have been created by hand, with a policy of its own.
  if (volume || claim.root.at('spec.volumeName').present) return volume;
  return volumeByClass(claim, lookup) ?? classOf(claim, lookup);
}

/** The policy that decides for an object that holds data, where the files say. */
export function policyOf(object: KubeObject, lookup: ObjectLookup): Policy | undefined {
  const { kind, root } = object;
  if (KIND_INFO.get(kind)?.policy) return ownPolicyOf(object);
  if (kind === CLAIM) return ownPolicyOf(holderOfPolicy(object, lookup));
  const key = `v${kind.slice(1)}`;
  const content =
    root.at('status').get(`bound${kind}ContentName`).string ?? root.at('spec.source').get(`${key}ContentName`).string;
  return ownPolicyOf(
    lookup.findUnique(`${kind}Content`, content) ??
      lookup.findUnique(`${kind}Class`, root.get('spec').get(`${key}ClassName`).string),
  );
}
