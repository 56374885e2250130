// The files listed under `transformers` and `generators`. Those that configure a built-in plugin are followed.
import type { Node, Span } from '../../syntax/nodes';
import { chartForGenerator } from '../helm/installers';
import { fieldSpecsAt } from './field-specs';
import { applyGenerator } from './generators';
import { withImage } from './images';
import { applyPatch, mergePatchOf, patchOf } from './patches';
import { applyReplacements } from './replacements';
import { concernsStorage, withUnknownValues, type Resource } from './resources';
import { describeResource, noteIncomplete, reportNotFollowed, type Run } from './run';
import { withAffix, withNamespace, withPairs, withReplicas } from './transformers';
import { entriesAt, isTrueAt, itemsAt, nodeAt, scalarAt, scalarsAt, textAt } from './trees';

const builtInKind = (node: Node): string => (textAt(node, 'apiVersion') === 'builtin' ? textAt(node, 'kind') : '');

function transformed(
  run: Run,
  folder: string,
  resources: readonly Resource[],
  node: Node,
): readonly Resource[] | undefined {
  const fieldSpecs = fieldSpecsAt(node, 'fieldSpecs');
  switch (builtInKind(node)) {
    case 'PatchTransformer':
      return applyPatch(run, folder, resources, patchOf(node));
    case 'PatchJson6902Transformer':
      return applyPatch(run, folder, resources, { ...patchOf(node), forgetsOldName: true });
    case 'PatchStrategicMergeTransformer':
      return [...scalarsAt(node, 'paths').map(mergePatchOf), { text: scalarAt(node, 'patches') }].reduce(
        (result, patch) => applyPatch(run, folder, result, patch),
        resources,
      );
    case 'NamespaceTransformer': {
      const namespace = scalarAt(node, 'metadata', 'namespace');
      return resources.map((resource) =>
        namespace ? withNamespace(resource, namespace, fieldSpecs, isTrueAt(node, 'unsetOnly')) : resource,
      );
    }
    case 'PrefixTransformer':
    case 'SuffixTransformer':
    case 'PrefixSuffixTransformer': {
      const prefix = scalarAt(node, 'prefix');
      const suffix = scalarAt(node, 'suffix');
      return resources
        .map((resource) => (prefix ? withAffix(resource, 'prefixes', prefix, fieldSpecs) : resource))
        .map((resource) => (suffix ? withAffix(resource, 'suffixes', suffix, fieldSpecs) : resource));
    }
    case 'LabelTransformer':
      return resources.map((resource) => withPairs(resource, entriesAt(node, 'labels'), fieldSpecs));
    case 'AnnotationsTransformer':
      return resources.map((resource) => withPairs(resource, entriesAt(node, 'annotations'), fieldSpecs));
    case 'ReplicaCountTransformer':
      return withReplicas(run, resources, nodeAt(node, 'replica') ?? node, fieldSpecs);
    case 'ReplacementTransformer':
      return applyReplacements(run, folder, resources, itemsAt(node, 'replacements'));
    case 'ImageTagTransformer':
      return resources.map((resource) => withImage(resource, nodeAt(node, 'imageTag') ?? node));
    case 'HashTransformer':
    case 'SortOrderTransformer':
      return resources;
    default:
      return undefined;
  }
}

/** `what` may have done anything to the resources so far. */
export function afterUnknownStep(
  run: Run,
  resources: readonly Resource[],
  at: Span,
  what: string,
): readonly Resource[] {
  noteIncomplete(run, at, what.charAt(0).toLowerCase() + what.slice(1));
  if (resources.some(({ node }) => concernsStorage(node)))
    reportNotFollowed(run, at, `${what} cannot be followed, so the values that it may change are not checked.`);
  return resources.map(withUnknownValues);
}

/** `listed` is the item of `transformers` that leads to the plugin's configuration. */
export function applyTransformerPlugin(
  run: Run,
  folder: string,
  resources: readonly Resource[],
  plugin: Resource,
  listed: Node,
): readonly Resource[] {
  return (
    (plugin.partial ? undefined : transformed(run, folder, resources, plugin.node)) ??
    afterUnknownStep(run, resources, listed, `The transformer ${describeResource(plugin)}`)
  );
}

export function applyGeneratorPlugin(
  run: Run,
  folder: string,
  resources: readonly Resource[],
  { node, chunk }: Resource,
): readonly Resource[] {
  const kind = builtInKind(node).replace(/Generator$/, '');
  if (kind === 'ConfigMap' || kind === 'Secret')
    return applyGenerator(run, folder, resources, { kind, item: node, options: undefined, chunk });
  if (kind === 'HelmChartInflation') return [...resources, ...chartForGenerator(run, folder, { node, chunk })];
  noteIncomplete(run, node, `the generator ${describeResource({ node })}`);
  return resources;
}
