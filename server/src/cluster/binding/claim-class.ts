// The StorageClass that a claim gets.
import { classField } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import { DEFAULT_CLASSES } from '../../workspace/keys';
import { byName } from '../../workspace/lookup';
import type { ObjectLookup } from '../../workspace/object-lookup';

const onlyOne = (objects: readonly KubeObject[]): KubeObject | undefined =>
  objects.length === 1 ? objects[0] : undefined;

/** Undefined if the files show none for this cluster, or several. */
export function defaultClassOf(lookup: ObjectLookup): KubeObject | undefined {
  return onlyOne(lookup.findNearestInCluster(DEFAULT_CLASSES, ''));
}

/** The class that the claim names, or else the default. Undefined if the files do not show it for the claim's cluster. */
export function classOf(claim: KubeObject, lookup: ObjectLookup): KubeObject | undefined {
  const field = classField(claim);
  if (field.absent) return defaultClassOf(lookup);
  if (!field.string) return undefined;
  const nearest = lookup.findUnique('StorageClass', field.string);
  if (nearest && !lookup.isInOtherCluster(nearest)) return nearest;
  return onlyOne(lookup.findNearestInCluster(byName('StorageClass'), field.string));
}

/** Empty for a claim that asks for no class. Undefined if it is unknown. */
export function classNameOf(claim: KubeObject, lookup: ObjectLookup): string | undefined {
  const field = classField(claim);
  return field.absent ? defaultClassOf(lookup)?.name : field.string;
}
