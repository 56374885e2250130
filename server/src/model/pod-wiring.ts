// Which of a pod's volumes its containers use, and how.
import type { Field } from './field';
import { podSpecOf, type KubeObject } from './objects';

export const containersOf = (workload: KubeObject): Field[] =>
  ['initContainers', 'containers'].flatMap((key) => podSpecOf(workload).get(key).items);

/** The entries of every container's `volumeMounts` or `volumeDevices`. */
export const usesOf = (workload: KubeObject, key: 'volumeMounts' | 'volumeDevices'): Field[] =>
  containersOf(workload).flatMap((container) => container.get(key).items);

/** A StatefulSet's `volumeClaimTemplates`. Each gives its pods a volume of its name. */
export const setTemplatesOf = ({ kind, root }: KubeObject): Field[] =>
  kind === 'StatefulSet' ? root.at('spec.volumeClaimTemplates').items : [];

/** The entries of `volumes`, without those that a claim template of the same name replaces. */
export function ownVolumesOf(workload: KubeObject): Field[] {
  const replaced = new Set(setTemplatesOf(workload).flatMap((template) => template.at('metadata.name').string ?? []));
  return podSpecOf(workload)
    .get('volumes')
    .items.filter((volume) => !replaced.has(volume.get('name').string ?? ''));
}
