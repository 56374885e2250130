// The places where one object names another.
import type { Field } from '../model/field';
import { podSpecOf, type KubeObject } from '../model/objects';
import { annotation, BETA_CLASS_ANNOTATION } from '../model/binding-spec';
import { CLAIM, VOLUME } from './keys';
import type { ObjectLookup } from './object-lookup';

export interface Reference {
  /** Holds the name. It may be unwritten or half typed. */
  readonly field: Field;
  readonly kind: string;
  /** The namespace as written, where the kind has one. */
  readonly namespace?: string | undefined;
}

const CLASS = 'StorageClass';
const ATTRIBUTES = 'VolumeAttributesClass';
const DRIVER = 'CSIDriver';
const SNAPSHOT = 'VolumeSnapshot';
const SNAPSHOT_CLASS = 'VolumeSnapshotClass';
const CONTENT = 'VolumeSnapshotContent';

/** For each kind, the paths that hold a name, and the kind that each names. */
const PATHS: ReadonlyMap<string, Readonly<Record<string, string>>> = new Map(
  Object.entries<Record<string, string>>({
    [CLAIM]: {
      'spec.storageClassName': CLASS,
      'spec.volumeName': VOLUME,
      'spec.volumeAttributesClassName': ATTRIBUTES,
      'status.currentVolumeAttributesClassName': ATTRIBUTES,
      'status.modifyVolumeStatus.targetVolumeAttributesClassName': ATTRIBUTES,
    },
    [VOLUME]: {
      'spec.storageClassName': CLASS,
      'spec.volumeAttributesClassName': ATTRIBUTES,
      'spec.claimRef.name': CLAIM,
      'spec.csi.driver': DRIVER,
    },
    [CLASS]: { provisioner: DRIVER },
    [ATTRIBUTES]: { driverName: DRIVER },
    CSIStorageCapacity: { storageClassName: CLASS },
    VolumeAttachment: {
      'spec.source.persistentVolumeName': VOLUME,
      'spec.attacher': DRIVER,
      'spec.source.inlineVolumeSpec.csi.driver': DRIVER,
      'spec.nodeName': 'CSINode',
    },
    [SNAPSHOT]: {
      'spec.source.persistentVolumeClaimName': CLAIM,
      'spec.source.volumeSnapshotContentName': CONTENT,
      'spec.volumeSnapshotClassName': SNAPSHOT_CLASS,
      'status.boundVolumeSnapshotContentName': CONTENT,
    },
    [CONTENT]: {
      'spec.volumeSnapshotRef.name': SNAPSHOT,
      'spec.volumeSnapshotClassName': SNAPSHOT_CLASS,
      'spec.driver': DRIVER,
    },
    [SNAPSHOT_CLASS]: { driver: DRIVER },
  }),
);

function reference(object: KubeObject, field: Field, kind: string): Reference {
  if (kind !== CLAIM && kind !== SNAPSHOT) return { field, kind };
  // An object reference may carry a namespace of its own beside the name.
  return {
    field,
    kind,
    namespace: (field.key === 'name' && field.parent?.get('namespace').string) || object.namespace,
  };
}

/** A claim's `dataSource` and `dataSourceRef`, where they name a claim or a snapshot. */
export function dataSourcesOf(claim: KubeObject): Reference[] {
  return ['spec.dataSource', 'spec.dataSourceRef'].flatMap((path) => {
    const source = claim.root.at(path);
    const [kind, group] = [source.get('kind').string, source.get('apiGroup').string];
    const isOurs = (kind === CLAIM && !group) || (kind === SNAPSHOT && (!group || group === 'snapshot.storage.k8s.io'));
    return kind && isOurs ? reference(claim, source.get('name'), kind) : [];
  });
}

function storageReferences(object: KubeObject): Reference[] {
  const { kind, root } = object;
  const references = Object.entries(PATHS.get(kind) ?? {}).map(([path, target]) =>
    reference(object, root.at(path), target),
  );
  if (kind === 'CSINode')
    return root.at('spec.drivers').items.map((driver) => ({ field: driver.get('name'), kind: DRIVER }));
  if (kind === CLAIM || kind === VOLUME)
    references.push({ field: annotation(object, BETA_CLASS_ANNOTATION), kind: CLASS });
  return kind === CLAIM ? [...references, ...dataSourcesOf(object)] : references;
}

/** Every written place in an object that names another, whatever its value. */
export function referenceSites(object: KubeObject): Reference[] {
  const volumes = object.role === 'workload' ? podSpecOf(object).get('volumes').items : [];
  const references = object.kindSpec
    ? storageReferences(object)
    : volumes.flatMap((volume) => [
        reference(object, volume.at('persistentVolumeClaim.claimName'), CLAIM),
        reference(object, volume.at('csi.driver'), DRIVER),
      ]);
  return references.filter(({ field }) => field.node);
}

/** The references whose name is known. */
export const referencesOf = (object: KubeObject): Reference[] =>
  referenceSites(object).filter(({ field }) => field.string);

export const targetsOf = ({ kind, field, namespace }: Reference, lookup: ObjectLookup): readonly KubeObject[] =>
  lookup.findByName(kind, field.string, namespace);
