// The parts of a workload that are about storage, which the catalog does not describe.
import { objectType, type Shape } from '../../catalog/structure';
import { podSpecOf, templatesOf } from '../../model/objects';
import type { FieldAtOffset } from '../../model/source-file';
import { codeSpan } from '../../text/markdown';
import { briefOf } from '../../workspace/summary';
import { mountNamesOf } from '../navigation/claim-template-names';
import type { HelpProvider, Suggestion } from './provider';

const TEMPLATES = 'volumeClaimTemplates';
const TEMPLATES_SHAPE: Shape = { kind: 'list', element: { kind: 'object', type: objectType('PersistentVolumeClaim') } };

const TEMPLATES_TEXT = [
  `**\`${TEMPLATES}\`** · list of PersistentVolumeClaim · optional · [Reference](https://kubernetes.io/docs/concepts/workloads/controllers/statefulset/#volume-claim-templates)`,
  "Each pod gets a claim of its own from each template, named `TEMPLATE-STATEFULSET-INDEX`. Containers mount it by the template's name. The claims outlive the pods and the StatefulSet, unless `persistentVolumeClaimRetentionPolicy` says `Delete`.",
  '**Can change:** no. To grow the volumes, raise the size of each claim.',
].join('\n\n');

const isInSetSpec = ({ object, field, on }: FieldAtOffset): boolean =>
  object.role === 'workload' && object.kind === 'StatefulSet' && on === 'key' && field.parent?.path === 'spec';

const isMountName = ({ object, field, on }: FieldAtOffset): boolean =>
  object.role === 'workload' && on === 'value' && mountNamesOf(object).some(({ path }) => path === field.path);

function suggest(site: FieldAtOffset): Suggestion[] {
  if (isInSetSpec(site))
    return [{ text: TEMPLATES, shape: TEMPLATES_SHAPE, documentation: TEMPLATES_TEXT, onceBegun: true }];
  if (!isMountName(site)) return [];
  const templates = site.object.kind === 'StatefulSet' ? templatesOf(site.object) : [];
  return [
    ...templates.flatMap((template) => (template.name ? { text: template.name, detail: briefOf(template) } : [])),
    ...podSpecOf(site.object)
      .get('volumes')
      .items.flatMap((volume) => volume.get('name').string ?? [])
      .map((text) => ({ text, detail: 'volume' })),
  ];
}

function describe(site: FieldAtOffset): string | undefined {
  const { object, field } = site;
  if (isInSetSpec(site)) return field.name === TEMPLATES ? TEMPLATES_TEXT : undefined;
  const template = isMountName(site)
    ? templatesOf(object).find(({ name }) => name && name === field.string)
    : undefined;
  const claims = codeSpan(`${template?.name}-${object.name ?? 'STATEFULSET'}-0`);
  return template && `**Claim template** ${codeSpan(briefOf(template))}. The first pod mounts the claim ${claims}.`;
}

export const workloadHelp: HelpProvider = { suggest, describe };
