// The places where one object names another.
import { isDataSource, KIND_INFO } from '../catalog/kinds';
import type { Field } from '../model/field';
import { fieldsAt } from '../model/field-steps';
import { podSpecOf, type KubeObject } from '../model/objects';
import { CLAIM } from './keys';
import type { ObjectLookup } from './object-lookup';

export interface Reference {
  /** Holds the name. It may be unwritten or half typed. */
  readonly field: Field;
  readonly kind: string;
  /** The namespace as written, where the kind has one. */
  readonly namespace?: string | undefined;
}

function reference(object: KubeObject, field: Field, kind: string): Reference {
  if (!KIND_INFO.get(kind)?.namespaced) return { field, kind };
  // An object reference may carry a namespace of its own beside the name.
  return {
    field,
    kind,
    namespace: (field.key === 'name' && field.parent?.get('namespace').string) || object.namespace,
  };
}

function sourcesOf(claim: KubeObject, accepts: (kind: string, apiGroup: string | undefined) => boolean): Reference[] {
  return ['spec.dataSource', 'spec.dataSourceRef'].flatMap((path) => {
    const source = claim.root.at(path);
    const kind = source.get('kind').string;
    return kind && accepts(kind, source.get('apiGroup').string) ? reference(claim, source.get('name'), kind) : [];
  });
}

/** A claim's `dataSource` and `dataSourceRef`, where the server takes them for a claim or a snapshot. */
export const dataSourcesOf = (claim: KubeObject): Reference[] => sourcesOf(claim, isDataSource);

// With its group forgotten a source does nothing, but completion and rename should still follow its name.
const isMeantAsSource = (kind: string, apiGroup: string | undefined): boolean =>
  isDataSource(kind, apiGroup || KIND_INFO.get(kind)?.group);

function storageReferences(object: KubeObject): Reference[] {
  const references = (KIND_INFO.get(object.kind)?.references ?? []).flatMap(({ steps, kind }) =>
    fieldsAt(object.root, steps).map((field) => reference(object, field, kind)),
  );
  return object.kind === CLAIM ? [...references, ...sourcesOf(object, isMeantAsSource)] : references;
}

/** Every written place in an object that names another, whatever its value. */
export function referenceSites(object: KubeObject): Reference[] {
  const volumes = object.role === 'workload' ? podSpecOf(object).get('volumes').items : [];
  const references = object.kindSpec
    ? storageReferences(object)
    : volumes.flatMap((volume) => [
        reference(object, volume.at('persistentVolumeClaim.claimName'), CLAIM),
        reference(object, volume.at('csi.driver'), 'CSIDriver'),
      ]);
  return references.filter(({ field }) => field.node);
}

/** The references whose name is known. */
export const referencesOf = (object: KubeObject): Reference[] =>
  referenceSites(object).filter(({ field }) => field.string);

export const targetsOf = ({ kind, field, namespace }: Reference, lookup: ObjectLookup): readonly KubeObject[] =>
  lookup.findByName(kind, field.string, namespace);
