// The generators and transformers of one kustomization, in kustomize's order.
import type { Node, ScalarNode } from '../../syntax/nodes';
import { withoutCredentials } from '../../text/uris';
import { quoted } from '../../text/wording';
import { chartsForKustomize } from '../helm/installers';
import { BUILT_IN, type TransformerConfiguration } from './configuration';
import { fieldSpecsAt, type TransformedField } from './field-specs';
import type { Kustomization } from './folders';
import { applyGenerator } from './generators';
import { withImage } from './images';
import { applyPatch, mergePatchOf, patchOf, type Patch } from './patches';
import { afterUnknownStep, applyGeneratorPlugin, applyTransformerPlugin } from './plugins';
import { applyReplacements } from './replacements';
import { StepResults, type Resource } from './resources';
import { noteIncomplete, type Run } from './run';
import { withAffix, withNamespace, withPairs, withReplicas } from './transformers';
import { entriesAt, isTrueAt, itemsAt, nodeAt, scalarAt, scalarsAt, textAt } from './trees';

/** One kustomization's turn in a build. */
export interface Turn {
  readonly run: Run;
  readonly kustomization: Kustomization;
  readonly configuration: TransformerConfiguration;
  readonly isInComponent: boolean;
  /** Loads an item of `generators` or `transformers`. */
  readonly plugins: (listed: ScalarNode) => readonly Resource[] | undefined;
}

const inNamespaces = new StepResults<Resource>();

function labelFields(item: Node, configuration: TransformerConfiguration): TransformedField[] {
  const own = [...fieldSpecsAt(item, 'fields'), ...configuration.labels];
  if (isTrueAt(item, 'includeSelectors')) return [...own, ...configuration.commonLabels];
  const templates = isTrueAt(item, 'includeTemplates') ? configuration.templateLabels : [];
  return [...own, ...templates, { path: ['metadata', 'labels'], create: true }];
}

export function generate({ run, kustomization, plugins }: Turn, resources: readonly Resource[]): readonly Resource[] {
  const { folder, node, chunk } = kustomization;
  const options = nodeAt(node, 'generatorOptions');
  for (const item of itemsAt(node, 'configMapGenerator'))
    resources = applyGenerator(run, folder, resources, { kind: 'ConfigMap', item, options, chunk });
  for (const item of itemsAt(node, 'secretGenerator'))
    resources = applyGenerator(run, folder, resources, { kind: 'Secret', item, options, chunk });
  if (nodeAt(node, 'helmCharts') ?? nodeAt(node, 'helmChartInflationGenerator'))
    resources = [...resources, ...chartsForKustomize(run, kustomization)];
  for (const listed of scalarsAt(node, 'generators')) {
    const loaded = plugins(listed);
    if (!loaded) noteIncomplete(run, listed, `the generator ${quoted(withoutCredentials(listed.source))}`);
    for (const plugin of loaded ?? []) resources = applyGeneratorPlugin(run, folder, resources, plugin);
  }
  return resources;
}

export function transform(turn: Turn, resources: readonly Resource[]): readonly Resource[] {
  const { run, kustomization, configuration, isInComponent, plugins } = turn;
  const { folder, node, chunk } = kustomization;
  function each(change: (resource: Resource) => Resource): void {
    resources = resources.map(change);
  }
  const apply = (patch: Patch): void => {
    resources = applyPatch(run, folder, resources, patch);
  };
  const isShared = (item: Node): boolean => isInComponent || item.origin?.chunk !== chunk;
  const set = (key: string): ScalarNode | undefined => (textAt(node, key) ? scalarAt(node, key) : undefined);

  for (const item of scalarsAt(node, 'patchesStrategicMerge')) apply(mergePatchOf(item));
  for (const item of itemsAt(node, 'patches')) apply(patchOf(item, isShared(item)));
  const namespace = set('namespace');
  const prefix = set('namePrefix');
  const suffix = set('nameSuffix');
  if (namespace) {
    const results = configuration === BUILT_IN ? inNamespaces : new StepResults<Resource>();
    each((resource) =>
      results.get(namespace, resource, () => withNamespace(resource, namespace, configuration.namespace)),
    );
  }
  if (prefix) each((resource) => withAffix(resource, 'prefixes', prefix, configuration.namePrefix));
  if (suffix) each((resource) => withAffix(resource, 'suffixes', suffix, configuration.nameSuffix));
  for (const item of itemsAt(node, 'labels'))
    each((resource) => withPairs(resource, entriesAt(item, 'pairs'), labelFields(item, configuration)));
  for (const key of ['commonLabels', 'commonAnnotations'] as const)
    if (nodeAt(node, key)) each((resource) => withPairs(resource, entriesAt(node, key), configuration[key]));
  for (const item of itemsAt(node, 'patchesJson6902'))
    apply({ ...patchOf(item, isShared(item)), forgetsOldName: true });
  for (const item of itemsAt(node, 'replicas')) resources = withReplicas(run, resources, item, configuration.replicas);
  for (const item of itemsAt(node, 'images')) each((resource) => withImage(resource, item));
  resources = applyReplacements(run, folder, resources, itemsAt(node, 'replacements'));
  for (const listed of scalarsAt(node, 'transformers')) {
    const loaded = plugins(listed);
    if (!loaded) resources = afterUnknownStep(run, resources, listed, `The transformer ${quoted(listed.source)}`);
    for (const plugin of loaded ?? []) resources = applyTransformerPlugin(run, folder, resources, plugin, listed);
  }
  return resources;
}
