// Values for a quick fix to write into a required field. Each passes the server's checks.
import type { FieldSpec, Shape } from '../../catalog/structure';
import type { Literal } from '../../model/edits';

const SIZE = { storage: '1Gi' };
const HOST_TERM = { matchExpressions: [{ key: 'kubernetes.io/hostname', operator: 'In', values: ['node-name'] }] };

/** By `Type.field`, else by the field's name. */
const EXAMPLES = new Map<string, Literal>(
  Object.entries<Literal>({
    'PersistentVolume.spec': {
      capacity: SIZE,
      accessModes: ['ReadWriteOnce'],
      csi: { driver: 'csi.example.com', volumeHandle: 'volume-id' },
    },
    'VolumeAttachmentSpec.source': { persistentVolumeName: 'volume-name' },
    'VolumeSnapshotSpec.source': { persistentVolumeClaimName: 'claim-name' },
    'VolumeSnapshotContentSpec.source': { snapshotHandle: 'snapshot-id' },
    'VolumeSnapshotContentSpec.volumeSnapshotRef': { name: 'snapshot-name', namespace: 'default' },
    'VolumeGroupSnapshotSpec.source': { selector: { matchLabels: { app: 'app-name' } } },
    'VolumeGroupSnapshotContentSpec.source': { volumeHandles: ['volume-id'] },
    'VolumeGroupSnapshotContentSpec.volumeGroupSnapshotRef': { name: 'group-snapshot-name', namespace: 'default' },
    'OwnerReference.apiVersion': 'v1',
    'TypedLocalObjectReference.kind': 'PersistentVolumeClaim',
    'TypedObjectReference.kind': 'PersistentVolumeClaim',
    accessModes: ['ReadWriteOnce'],
    attacher: 'csi.example.com',
    capacity: SIZE,
    deletionPolicy: 'Retain',
    diskURI: 'https://example.com/disk.vhd',
    driver: 'csi.example.com',
    driverName: 'csi.example.com',
    iqn: 'iqn.2020-01.com.example:target',
    metadata: { name: 'change-me' },
    namespace: 'default',
    nodeSelectorTerms: [HOST_TERM],
    parameters: { key: 'value' },
    path: '/path',
    provisioner: 'csi.example.com',
    registry: 'registry.example.com:7861',
    requests: SIZE,
  }),
);

function exampleOfShape(shape: Shape | undefined): Literal {
  switch (shape?.kind) {
    case 'object':
      return Object.fromEntries(
        [...shape.type.fields.values()].filter((spec) => spec.required).map((spec) => [spec.name, exampleOf(spec)]),
      );
    case 'list':
      return [exampleOfShape(shape.element)];
    case 'int32':
    case 'int64':
      return 0;
    default:
      return 'change-me';
  }
}

export function exampleOf(spec: FieldSpec): Literal {
  return EXAMPLES.get(spec.id) ?? EXAMPLES.get(spec.name) ?? spec.values?.[0]?.value ?? exampleOfShape(spec.shape);
}
