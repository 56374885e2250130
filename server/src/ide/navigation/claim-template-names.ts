// A StatefulSet's claim template is also a volume of its pods, which containers mount by the template's name.
import { isPatch } from '../../model/certainty';
import type { Field } from '../../model/field';
import { podSpecOf, templatesOf, type KubeObject } from '../../model/objects';

/** Stands where a mention of a storage object has its kind. */
export const CLAIM_TEMPLATE = 'claim template';

export interface TemplateName {
  readonly field: Field;
  readonly kind: typeof CLAIM_TEMPLATE;
  readonly defines: boolean;
}

export function mountNamesOf(workload: KubeObject): Field[] {
  const pod = podSpecOf(workload);
  return ['containers', 'initContainers']
    .flatMap((key) => pod.get(key).items)
    .flatMap((container) => ['volumeMounts', 'volumeDevices'].flatMap((key) => container.get(key).items))
    .map((mount) => mount.get('name'));
}

/** The names of a StatefulSet's templates, and of the mounts that may mean one. */
export function templateNamesIn(set: KubeObject): TemplateName[] {
  if (set.role !== 'workload' || set.kind !== 'StatefulSet' || set.declaredBy) return [];
  const templates = templatesOf(set).map(({ root }) => root.at('metadata.name'));
  const isTemplate = ({ string }: Field): boolean => isPatch(set) || templates.some((name) => name.string === string);
  return [
    ...templates.map((field) => ({ field, kind: CLAIM_TEMPLATE, defines: true }) as const),
    ...mountNamesOf(set)
      .filter(isTemplate)
      .map((field) => ({ field, kind: CLAIM_TEMPLATE, defines: false }) as const),
  ].filter(({ field }) => field.string);
}
