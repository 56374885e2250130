// What a cluster adds to an object, and so has no place in a program.
import { CONTROLLER_ANNOTATIONS, KIND_INFO } from '../../catalog/kinds';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';

const SERVER_METADATA = new Set(
  KIND_INFO.get('PersistentVolumeClaim')?.serverSet.flatMap(
    ({ steps: [parent, key] }) => (parent === 'metadata' && key) || [],
  ),
);
const NEVER_WRITTEN_BY_USERS = ['kubectl.kubernetes.io/last-applied-configuration', 'pv.kubernetes.io/bind-completed'];
const WORKLOAD_ANNOTATIONS = ['deployment.kubernetes.io/revision', 'deprecated.daemonset.template.generation'];
const CONTROLLER_FINALIZER =
  /^(?:kubernetes\.io\/(?:pvc?-protection|vac-protection|pv-controller)$|(?:external-attacher|external-provisioner\.volume\.kubernetes\.io|(?:snapshot|groupsnapshot|provisioner)\.storage\.kubernetes\.io)\/)/;

export function looksExported({ root }: KubeObject): boolean {
  const metadata = root.get('metadata');
  return (
    [...SERVER_METADATA].some((name) => metadata.get(name).present) ||
    NEVER_WRITTEN_BY_USERS.some((name) => metadata.get('annotations').get(name).present)
  );
}

/** The places in `object` that a cluster filled in. */
export function serverSetFields(object: KubeObject, adopting: boolean): Field[] {
  // People write some of the controllers' annotations on purpose.
  if (!looksExported(object)) return [];
  const { root, kind } = object;
  const metadata = root.get('metadata');
  // A new volume that names its old claim's uid would never bind. An adopted one has to match what is there.
  const wasBound = !adopting && /^(?:Bound|Released)$/.test(root.at('status.phase').string ?? '');
  const hasAllocatedAddress = !adopting && kind === 'Service' && root.at('spec.clusterIP').string !== 'None';
  return [
    ...metadata.children.filter((field) => SERVER_METADATA.has(field.name) && field.present),
    ...metadata
      .get('annotations')
      .children.filter(({ name }) => CONTROLLER_ANNOTATIONS.has(name) || WORKLOAD_ANNOTATIONS.includes(name)),
    ...metadata.get('finalizers').children.filter((item) => CONTROLLER_FINALIZER.test(item.string ?? '')),
    ...root
      .at('spec.claimRef')
      .children.filter(({ name }) => wasBound && (name === 'uid' || name === 'resourceVersion')),
    ...root
      .get('spec')
      .children.filter(({ name }) => hasAllocatedAddress && (name === 'clusterIP' || name === 'clusterIPs')),
  ];
}
