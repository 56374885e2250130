// What a cluster adds to an object, and so has no place in a program.
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';

const SERVER_FIELDS = new Set([
  'creationTimestamp',
  'deletionGracePeriodSeconds',
  'deletionTimestamp',
  'generation',
  'managedFields',
  'resourceVersion',
  'selfLink',
  'uid',
]);

const NEVER_HAND_WRITTEN = ['kubectl.kubernetes.io/last-applied-configuration', 'pv.kubernetes.io/bind-completed'];

// Some of these are also written on purpose, so they go only where the object came out of a cluster.
const CONTROLLER_ANNOTATIONS = new Set([
  ...NEVER_HAND_WRITTEN,
  'csi.alpha.kubernetes.io/node-id',
  'pv.kubernetes.io/bound-by-controller',
  'pv.kubernetes.io/migrated-to',
  'pv.kubernetes.io/provisioned-by',
  'snapshot.storage.kubernetes.io/deletion-secret-name',
  'snapshot.storage.kubernetes.io/deletion-secret-namespace',
  'snapshot.storage.kubernetes.io/volumesnapshot-being-created',
  'snapshot.storage.kubernetes.io/volumesnapshot-being-deleted',
  'storage.alpha.kubernetes.io/migrated-plugins',
  'volume.alpha.kubernetes.io/pre-resize-capacity',
  'volume.beta.kubernetes.io/storage-provisioner',
  'volume.kubernetes.io/node-expansion-not-required',
  'volume.kubernetes.io/provisioner-deletion-secret-name',
  'volume.kubernetes.io/provisioner-deletion-secret-namespace',
  'volume.kubernetes.io/selected-node',
  'volume.kubernetes.io/storage-provisioner',
  'volume.kubernetes.io/storage-resizer',
]);

const CONTROLLER_FINALIZER =
  /^(?:kubernetes\.io\/(?:pvc?-protection|vac-protection|pv-controller)$|(?:external-attacher|external-provisioner\.volume\.kubernetes\.io|(?:snapshot|provisioner)\.storage\.kubernetes\.io)\/)/;

export function looksExported({ root }: KubeObject): boolean {
  const metadata = root.get('metadata');
  return (
    [...SERVER_FIELDS].some((name) => metadata.get(name).present) ||
    NEVER_HAND_WRITTEN.some((name) => metadata.get('annotations').get(name).present)
  );
}

/** The places in `object` that a cluster filled in. */
export function serverSetFields(object: KubeObject, adopting: boolean): Field[] {
  if (!looksExported(object)) return [];
  const { root } = object;
  const metadata = root.get('metadata');
  const within = (collection: Field, isServerSet: (child: Field) => boolean): Field[] =>
    collection.children.filter(isServerSet);
  // A new volume that names its old claim's uid would never bind. An adopted one has to match what is there.
  const wasBound = !adopting && /^(?:Bound|Released)$/.test(root.at('status.phase').string ?? '');
  return [
    ...within(metadata, (field) => SERVER_FIELDS.has(field.name) && field.present),
    ...within(metadata.get('annotations'), ({ name }) => CONTROLLER_ANNOTATIONS.has(name)),
    ...within(metadata.get('finalizers'), (item) => CONTROLLER_FINALIZER.test(item.string ?? '')),
    ...within(root.at('spec.claimRef'), ({ name }) => wasBound && (name === 'uid' || name === 'resourceVersion')),
  ];
}
