// The ways in which the binder and the rules between objects look things up.
import { CLASS_KINDS } from '../catalog/drivers';
import { isIncomplete } from '../model/certainty';
import { podSpecOf, type KubeObject } from '../model/objects';
import type { Field } from '../model/field';
import { POD_SPEC_PATHS } from '../model/recognise';
import { annotation, classField } from '../model/binding-spec';
import { kindOfType, typeOfResource } from '../model/related-kinds';
import { namespacedValues, type IndexKey } from './object-lookup';

export const CLAIM = 'PersistentVolumeClaim';
export const VOLUME = 'PersistentVolume';
export const WORKLOAD_KINDS: readonly string[] = [...POD_SPEC_PATHS.keys()];

/** Stands for a class that a template decides. No class can have this name. */
export const UNKNOWN_CLASS = '?';

const classValue = (object: KubeObject): string[] => [
  (isIncomplete(object) ? undefined : classField(object).text) ?? UNKNOWN_CLASS,
];
const written = (field: Field): string[] => (field.string ? [field.string] : []);

export const VOLUMES_BY_CLASS: IndexKey = { kinds: [VOLUME], valuesOf: classValue };
export const CLAIMS_BY_CLASS: IndexKey = { kinds: [CLAIM], valuesOf: classValue };
export const CLAIMS_BY_VOLUME: IndexKey = {
  kinds: [CLAIM],
  valuesOf: ({ root }) => written(root.at('spec.volumeName')),
};

export const VOLUMES_BY_CLAIM: IndexKey = {
  kinds: [VOLUME],
  valuesOf: ({ root }) =>
    written(root.at('spec.claimRef.name')).flatMap((name) =>
      namespacedValues(root.at('spec.claimRef.namespace').string ?? '', name),
    ),
};

export function handleOf({ root }: KubeObject): string | undefined {
  const driver = root.at('spec.csi.driver').string;
  const handle = root.at('spec.csi.volumeHandle').string;
  return driver && handle ? `${driver} ${handle}` : undefined;
}

export const VOLUMES_BY_HANDLE: IndexKey = { kinds: [VOLUME], valuesOf: (volume) => [handleOf(volume) ?? []].flat() };

/** The `claimName` of each of a workload's volumes that has one. */
export function mountsOf(workload: KubeObject): Field[] {
  return podSpecOf(workload)
    .get('volumes')
    .items.map((volume) => volume.at('persistentVolumeClaim.claimName'))
    .filter((field) => field.string);
}

export const WORKLOADS_BY_CLAIM: IndexKey = {
  kinds: WORKLOAD_KINDS,
  valuesOf: (workload, namespace) =>
    mountsOf(workload).flatMap((mount) => namespacedValues(namespace, mount.string ?? '')),
};

const DEFAULT_MARKS = new Map([
  ['StorageClass', ['storageclass.kubernetes.io/is-default-class', 'storageclass.beta.kubernetes.io/is-default-class']],
  ['VolumeSnapshotClass', ['snapshot.storage.kubernetes.io/is-default-class']],
  ['VolumeGroupSnapshotClass', ['groupsnapshot.storage.kubernetes.io/is-default-class']],
]);

/** The annotation that makes a class the default, if it has one. */
export function defaultMarkOf(object: KubeObject): Field | undefined {
  const marks = DEFAULT_MARKS.get(object.kind) ?? [];
  return isIncomplete(object)
    ? undefined
    : marks.map((key) => annotation(object, key)).find((mark) => mark.string === 'true');
}

export const DEFAULT_CLASSES: IndexKey = {
  kinds: ['StorageClass'],
  valuesOf: (object) => (defaultMarkOf(object) ? [''] : []),
};

export const DEFAULT_SNAPSHOT_CLASSES: IndexKey = {
  kinds: ['VolumeSnapshotClass'],
  valuesOf: (object) => (defaultMarkOf(object) ? written(object.root.get('driver')) : []),
};

/** The classes, all of which name a driver. */
export const DRIVER_USERS: IndexKey = {
  kinds: CLASS_KINDS,
  valuesOf: () => [''],
};

/** For one of `RELATED`. Other groups have kinds of the same name. */
export const relatedKey = (type: string, valuesOf: IndexKey['valuesOf']): IndexKey => ({
  kinds: [kindOfType(type)],
  valuesOf: (object, namespace) => (typeOfResource(object.root) === type ? valuesOf(object, namespace) : []),
});

/** Every one, under the empty value. */
export const everyRelated = (type: string): IndexKey => relatedKey(type, () => ['']);

export const relatedByNamespace = (type: string): IndexKey => relatedKey(type, (_, namespace) => [namespace]);

/** Under `namespace/name`, for each name that it refers to. A `namespace` beside the name outranks its own. */
export const relatedByName = (type: string, namesIn: (root: Field) => Field[]): IndexKey =>
  relatedKey(type, ({ root }, namespace) =>
    namesIn(root)
      .filter(({ string }) => string)
      .map(({ string, parent }) => `${parent?.get('namespace').string ?? namespace}/${string}`),
  );
