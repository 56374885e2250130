// The StorageClass that a claim gets.
import { classField } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import { DEFAULT_CLASSES } from '../../workspace/keys';
import type { ObjectLookup } from '../../workspace/object-lookup';

/** Undefined if the files show none for this cluster, or several. */
export function defaultClassOf(lookup: ObjectLookup): KubeObject | undefined {
  const found = lookup.findNearestInCluster(DEFAULT_CLASSES, '');
  return found.length === 1 ? found[0] : undefined;
}

/** The class that the claim names, or else the default. Undefined if it is not in the files. */
export function classOf(claim: KubeObject, lookup: ObjectLookup): KubeObject | undefined {
  const field = classField(claim);
  return field.absent ? defaultClassOf(lookup) : lookup.findUnique('StorageClass', field.string);
}

/** Empty for a claim that asks for no class. Undefined if it is unknown. */
export function classNameOf(claim: KubeObject, lookup: ObjectLookup): string | undefined {
  const field = classField(claim);
  return field.absent ? defaultClassOf(lookup)?.name : field.string;
}
