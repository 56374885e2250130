// An object in a few words, for hovers, completion, symbols and the map.
import { mountsOf } from './keys';
import type { SourceFile } from '../model/source-file';
import { objectType } from '../catalog/structure';
import type { KubeObject } from '../model/objects';
import { shortened } from '../text/strings';
import { classField, sizeField } from '../model/binding-spec';
import { CLAIM, defaultMarkOf, VOLUME } from './keys';

export type Fact = readonly [label: string, value: string];

const SHORT_MODES = new Map(
  Object.entries({ ReadWriteOnce: 'RWO', ReadOnlyMany: 'ROX', ReadWriteMany: 'RWX', ReadWriteOncePod: 'RWOP' }),
);
const MAX_PARAMETERS = 8;

/** A claim template without a name goes by that of its pod's volume. */
export function titleOf({ name, root, owner }: KubeObject): string {
  const written = root.at('metadata.name').node;
  const fallback = owner ? root.parent?.parent?.get('name').string : root.at('metadata.generateName').string;
  return name?.trim() || (written?.type === 'scalar' && written.source.trim()) || fallback?.trim() || '(unnamed)';
}

/** The CSI driver, or the name of the field that holds another source. */
function sourceOf({ root }: KubeObject): string | undefined {
  const isSource = (name: string): boolean => {
    const shape = objectType('PersistentVolumeSpec').fields.get(name)?.shape;
    return shape?.kind === 'object' && shape.type.name.endsWith('Source');
  };
  return root.at('spec.csi.driver').string ?? root.get('spec').entries.find(({ name }) => isSource(name))?.name;
}

function writtenFacts(object: KubeObject): (readonly [string, string | undefined])[] {
  const { root, kind } = object;
  const text = (path: string, unset?: string): string | undefined => {
    const field = root.at(path);
    return field.absent ? unset : (field.quantityText ?? field.boolean?.toString());
  };
  const parameters = root
    .get('parameters')
    .entries.slice(0, MAX_PARAMETERS)
    .map(({ name, quantityText }) => [`parameter ${name}`, quantityText] as const);
  const terms = (): [string, string | undefined][] => [
    ['access modes', root.at('spec.accessModes').strings.join(', ')],
    ['volume mode', text('spec.volumeMode')],
    ['class', classField(object).string === '' ? 'none' : classField(object).string],
    ['attributes class', text('spec.volumeAttributesClassName')],
    ['phase', text('status.phase')],
  ];
  const isDefault = defaultMarkOf(object) && 'yes';
  switch (kind) {
    case CLAIM:
      return [['request', sizeField(object).quantityText], ...terms(), ['volume', text('spec.volumeName')]];
    case VOLUME: {
      const claim = [text('spec.claimRef.namespace'), text('spec.claimRef.name')].filter(Boolean).join('/');
      const policy = text('spec.persistentVolumeReclaimPolicy', 'Retain');
      return [
        ['capacity', sizeField(object).quantityText],
        ...terms(),
        ['source', sourceOf(object)],
        ['reclaim policy', policy],
        ['reserved for', claim],
      ];
    }
    case 'StorageClass':
      return [
        ['provisioner', text('provisioner')],
        ['default class', isDefault],
        ['reclaim policy', text('reclaimPolicy', 'Delete')],
        ['binding mode', text('volumeBindingMode', 'Immediate')],
        ['can expand', text('allowVolumeExpansion', 'false')],
        ...parameters,
      ];
    case 'VolumeAttributesClass':
      return [['driver', text('driverName')], ...parameters];
    case 'VolumeSnapshotClass':
    case 'VolumeGroupSnapshotClass':
      return [
        ['driver', text('driver')],
        ['default class', isDefault],
        ['deletion policy', text('deletionPolicy')],
        ...parameters,
      ];
    case 'VolumeSnapshot':
      return [
        ['source', text('spec.source.persistentVolumeClaimName') ?? text('spec.source.volumeSnapshotContentName')],
        ['class', text('spec.volumeSnapshotClassName')],
        ['ready', text('status.readyToUse')],
        ['restore size', text('status.restoreSize')],
      ];
    case 'VolumeSnapshotContent':
      return [
        ['driver', text('spec.driver')],
        ['deletion policy', text('spec.deletionPolicy')],
        ['snapshot', text('spec.volumeSnapshotRef.name')],
        ['ready', text('status.readyToUse')],
      ];
    case 'VolumeGroupSnapshot':
      return [
        ['source', text('spec.source.volumeGroupSnapshotContentName')],
        ['class', text('spec.volumeGroupSnapshotClassName')],
        ['ready', text('status.readyToUse')],
      ];
    case 'VolumeGroupSnapshotContent':
      return [
        ['driver', text('spec.driver')],
        ['deletion policy', text('spec.deletionPolicy')],
        ['group snapshot', text('spec.volumeGroupSnapshotRef.name')],
        ['ready', text('status.readyToUse')],
      ];
    case 'VolumeAttachment':
      return [
        ['volume', text('spec.source.persistentVolumeName')],
        ['node', text('spec.nodeName')],
        ['attached', text('status.attached')],
      ];
    case 'CSIDriver':
      return [
        ['needs attaching', text('spec.attachRequired', 'true')],
        ['fsGroup policy', text('spec.fsGroupPolicy')],
      ];
    case 'CSINode':
      return [
        [
          'drivers',
          root
            .at('spec.drivers')
            .items.flatMap((driver) => driver.get('name').string ?? [])
            .join(', '),
        ],
      ];
    case 'CSIStorageCapacity':
      return [
        ['capacity', text('capacity')],
        ['class', text('storageClassName')],
      ];
    default:
      return [
        ['replicas', text('spec.replicas')],
        ['phase', text('status.phase')],
      ];
  }
}

/** What matters most comes first. */
export function factsOf(object: KubeObject): Fact[] {
  return writtenFacts(object).flatMap(([label, value]) =>
    value ? [[shortened(label, 80), shortened(value, 100)] as const] : [],
  );
}

const briefs = new WeakMap<KubeObject, string>();

function briefPart([label, value]: Fact, index: number): string[] {
  if (label === 'access modes')
    return [
      value
        .split(', ')
        .map((mode) => SHORT_MODES.get(mode) ?? mode)
        .join('+'),
    ];
  if (label === 'default class') return ['default'];
  if (label === 'ready' || label === 'attached') return [value === 'true' ? label : `not ${label}`];
  if (label === 'replicas') return [value === '1' ? '1 replica' : `${value} replicas`];
  const standsAlone =
    ['phase', 'restore size'].includes(label) ||
    value === 'Block' ||
    (index === 0 && !['needs attaching', 'volume'].includes(label));
  return standsAlone ? [value] : [];
}

/** One short line, such as `10Gi · RWO · Bound`. */
export function briefOf(object: KubeObject): string {
  const brief = briefs.get(object) ?? factsOf(object).flatMap(briefPart).join(' · ');
  briefs.set(object, brief);
  return brief;
}

/** Storage objects, claim templates, and the workloads that use either. */
export function storageObjectsOf({ objects }: Pick<SourceFile, 'objects'>): KubeObject[] {
  const usesStorage = (workload: KubeObject, index: number): boolean =>
    objects[index + 1]?.owner === workload || mountsOf(workload).length > 0;
  return objects.filter(
    (object, index) => object.kindSpec !== undefined || (object.role === 'workload' && usesStorage(object, index)),
  );
}
