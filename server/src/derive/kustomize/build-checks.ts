// Mistakes that only the whole of a build shows.
import type { Node, Span } from '../../syntax/nodes';
import { fileNameOf } from '../../text/uris';
import { listed, quoted } from '../../text/wording';
import { concernsStorage, keyOfResource, type Resource } from './resources';
import { describeResource, type Run } from './run';
import { entriesAt, itemsAt, nodeAt, scalarAt, textAt } from './trees';

/** Keeps the first of each id. `listedAt` tells where a resource was included, for one that is included twice. */
export function withoutDuplicates(
  { log }: Run,
  resources: readonly Resource[],
  tool: 'kustomize' | 'Flux' | 'Argo CD',
  listedAt?: (index: number) => Span | undefined,
): readonly Resource[] {
  const seen = new Map<string, Resource>();
  return resources.filter((resource, index) => {
    const { node, chunk } = resource;
    const key = keyOfResource(resource);
    const first = seen.get(key);
    if (!first) seen.set(key, resource);
    const name = first && scalarAt(node, 'metadata', 'name');
    if (!first || !name || name.placeholder === 'action' || resource.partial || first.partial) return true;
    if (!concernsStorage(node) && !concernsStorage(first.node)) return false;
    const isSame = first.chunk === chunk && first.node.start === node.start;
    const other =
      first.chunk.uri === chunk.uri ? 'in this file' : `in ${decodeURIComponent(fileNameOf(first.chunk.uri))}`;
    const outcome = tool === 'kustomize' ? 'kustomize stops' : `${tool} can apply only one of them`;
    log.problems.push({
      code: 'defined-twice',
      severity: tool === 'kustomize' ? undefined : 'warning',
      at: (isSame ? listedAt?.(index) : undefined) ?? name,
      message: `${describeResource(resource)} is ${isSame ? 'included twice' : `also defined ${other}`}, so ${outcome}. Remove one, or give it another name or namespace.`,
    });
    return false;
  });
}

const templateName = (template: Node): string => textAt(template, 'metadata', 'name');

function lostFields(old: Node, template: Node): string[] {
  const lost = entriesAt(old, 'spec').flatMap(({ key }) => (nodeAt(template, 'spec', key) ? [] : key));
  const size = ['spec', 'resources', 'requests', 'storage'];
  return lost.includes('resources') || nodeAt(template, ...size) || !nodeAt(old, ...size)
    ? lost
    : [...lost, 'resources.requests.storage'];
}

function isMountedAlone(workload: Node, name: string): boolean {
  const pod = nodeAt(workload, 'spec', 'template', 'spec');
  const isNamed = (item: Node): boolean => textAt(item, 'name') === name;
  const uses = [...itemsAt(pod, 'containers'), ...itemsAt(pod, 'initContainers')].flatMap((container) => [
    ...itemsAt(container, 'volumeMounts'),
    ...itemsAt(container, 'volumeDevices'),
  ]);
  return uses.some(isNamed) && !itemsAt(pod, 'volumes').some(isNamed);
}

/** A merge patch replaces the whole list, which surprises those who wrote only what was to change. */
export function checkReplacedTemplates({ log }: Run, { node, replacedTemplates, partial }: Resource): void {
  if (!replacedTemplates || partial) return;
  const templates = itemsAt(node, 'spec', 'volumeClaimTemplates');
  const losses = replacedTemplates.earlier.flatMap((old) => {
    const name = templateName(old);
    const template = templates.find((other) => templateName(other) === name);
    if (!template)
      return isMountedAlone(node, name)
        ? { text: `${quoted(name)}, which is still mounted, is dropped`, isSure: true }
        : [];
    const lost = lostFields(old, template);
    const isSure = lost.some((field) => /^(?:accessModes|resources)/.test(field));
    return lost.length > 0 ? { text: `${quoted(name)} loses ${listed(lost, 'and')}`, isSure } : [];
  });
  if (losses.length === 0) return;
  log.problems.push({
    code: 'claim-templates-replaced',
    severity: losses.some(({ isSure }) => isSure) ? undefined : 'hint',
    at: replacedTemplates.by,
    message: `This patch replaces the whole of volumeClaimTemplates, so ${losses.map(({ text }) => text).join(', and ')}. Repeat every template in full, or use a JSON patch.`,
  });
}
