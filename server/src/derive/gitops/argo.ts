// What Argo CD's repo server builds for one Application.
import { KIND_INFO } from '../../catalog/kinds';
import type { Node } from '../../syntax/nodes';
import { folderOf } from '../../text/uris';
import { withoutDuplicates } from '../kustomize/build-checks';
import { kustomizationIn } from '../kustomize/folders';
import { kustomize } from '../kustomize/kustomize';
import { idOf, isDefinition, resourcesIn, type Resource } from '../kustomize/resources';
import { listBelow, read, type Run } from '../kustomize/run';
import { withNamespace } from '../kustomize/transformers';
import { isTrueAt, itemsAt, newEntry, newMap, newString, nodeAt, scalarAt, textAt } from '../kustomize/trees';
import { edited, type Deployer, type DeployedFolder } from './deployers';
import { fileMatcher } from './globs';

/** The files that Argo CD takes from a folder with no kustomization. None for a chart, which is not rendered. */
export function scanForArgo(run: Run, { folder, source }: DeployedFolder): string[] {
  const isIncluded = fileMatcher(textAt(source, 'directory', 'include') || '*');
  const isExcluded = fileMatcher(textAt(source, 'directory', 'exclude'));
  const isChart = nodeAt(source, 'helm') !== undefined || read(run, `${folder}/Chart.yaml`) !== undefined;
  if (isChart || !isIncluded || !isExcluded) {
    run.log.isIncomplete = true;
    return [];
  }
  return listBelow(run, folder).filter((uri) => {
    const path = decodeURIComponent(uri.slice(folder.length + 1));
    return (
      /\.(?:ya?ml|json)$/.test(uri) &&
      (folderOf(uri) === folder || isTrueAt(source, 'directory', 'recurse')) &&
      isIncluded(path) &&
      !isExcluded(path)
    );
  });
}

function directory(run: Run, target: DeployedFolder): Resource[] {
  return scanForArgo(run, target).flatMap((uri) => {
    const file = read(run, uri);
    if (!file || file.text.includes('+argocd:skip-file-rendering')) return [];
    run.log.sources.set(uri, false);
    const resources = file.allChunks.flatMap((chunk) =>
      isDefinition(chunk) && !run.isExact ? [] : resourcesIn(chunk),
    );
    run.log.isIncomplete ||= file.tooLarge || resources.some(({ partial }) => partial);
    return resources.filter(({ node }) => idOf(node).group !== 'kustomize.config.k8s.io');
  });
}

/** `commonLabels` as an item of a kustomization's `labels`. */
function labelsOf(options: Node | undefined): Node[] {
  const pairs = nodeAt(options, 'commonLabels');
  if (!pairs) return [];
  const flag = (value: boolean): Node => ({ ...newString(pairs, String(value)), value });
  return [
    newMap(pairs, [
      newEntry(pairs, 'pairs', pairs),
      newEntry(pairs, 'includeSelectors', flag(!isTrueAt(options, 'labelWithoutSelector'))),
      newEntry(pairs, 'includeTemplates', flag(isTrueAt(options, 'labelIncludeTemplates'))),
    ]),
  ];
}

function build(run: Run, target: DeployedFolder): readonly Resource[] {
  const { folder, source } = target;
  const own = nodeAt(source, 'directory') ? undefined : kustomizationIn(folder, (uri) => read(run, uri));
  if (!own) return directory(run, target);
  const options = nodeAt(source, 'kustomize');
  const kustomization = edited(
    own,
    {
      namespace: scalarAt(options, 'namespace'),
      namePrefix: scalarAt(options, 'namePrefix'),
      nameSuffix: scalarAt(options, 'nameSuffix'),
      commonAnnotations: nodeAt(options, 'commonAnnotations'),
    },
    {
      labels: labelsOf(options),
      replicas: itemsAt(options, 'replicas'),
      patches: itemsAt(options, 'patches'),
      components: itemsAt(options, 'components'),
    },
  );
  return kustomize(run, kustomization);
}

export function buildForArgo(
  run: Run,
  { resource: { node } }: Deployer,
  targets: readonly DeployedFolder[],
): readonly Resource[] {
  const namespace = scalarAt(node, 'spec', 'destination', 'namespace');
  let resources: readonly Resource[] = [];
  for (const target of targets) {
    const hasPlugin = nodeAt(target.source, 'plugin') !== undefined;
    run.log.isIncomplete ||= hasPlugin;
    const built = build(run, target).map((resource) => {
      const takesNamespace = namespace && KIND_INFO.get(idOf(resource.node).kind)?.namespaced !== false;
      const placed = takesNamespace ? withNamespace(resource, namespace, [], true) : resource;
      return hasPlugin ? { ...placed, partial: true } : placed;
    });
    resources = resources.concat(withoutDuplicates(run, built.toReversed(), 'Argo CD').toReversed());
  }
  // A later source may override a resource of an earlier one.
  return [
    ...new Map(
      resources.map((resource, index) => [
        idOf(resource.node).name ? JSON.stringify(idOf(resource.node)) : index,
        resource,
      ]),
    ).values(),
  ];
}
