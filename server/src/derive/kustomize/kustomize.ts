// `kustomize build`: gathers a kustomization's resources, then applies its steps in kustomize's order.

import type { Chunk } from '../../model/chunk';
import type { SourceFile } from '../../model/source-file';
import type { Node, ScalarNode, Span } from '../../syntax/nodes';
import { quoted } from '../../text/wording';
import { chartsForKustomize } from '../helm/installers';
import { checkReplacedTemplates, withoutDuplicates } from './build-checks';
import { documentsIn, documentsOf } from './embedded';
import { BUILT_IN, configurationWith, type Configuration } from './configuration';
import { fieldSpecsAt, type FieldSpec } from './field-specs';
import { isRemote, kustomizationIn, localUri, resourcePathsOf, uriAt, type Kustomization } from './folders';
import { applyGenerator } from './generators';
import { withImage } from './images';
import { afterLastSteps } from './last-steps';
import { applyPatch, isInline, mergePatchOf, patchOf, type Patch } from './patches';
import { afterUnknownStep, applyGeneratorPlugin, applyTransformerPlugin } from './plugins';
import { applyReplacements } from './replacements';
import { checkedChunksOf, kustomizeResourcesIn, StepResults, withoutLists, type Resource } from './resources';
import { noteIncomplete, noteUnfollowed, read, reportNotFollowed, type Run } from './run';
import { withAffix, withNamespace, withPairs, withReplicas } from './transformers';
import { entriesAt, isTrueAt, itemsAt, nodeAt, scalarAt, scalarsAt, textAt, entryOf } from './trees';

/** Kustomizations that one build may enter. Bases that list each other twice double the count at every level. */
const MAX_KUSTOMIZATIONS = 5000;
const MAX_DEPTH = 100;

export interface Listed {
  readonly uri: string;
  readonly at: Node;
}

function labelFields(item: Node, configuration: Configuration): FieldSpec[] {
  const own = [...fieldSpecsAt(item, 'fields'), ...configuration.labels];
  if (isTrueAt(item, 'includeSelectors')) return [...own, ...configuration.commonLabels];
  const templates = isTrueAt(item, 'includeTemplates') ? configuration.templateLabels : [];
  return [...own, ...templates, { path: ['metadata', 'labels'], create: true }];
}

interface Content {
  readonly resources: readonly Resource[];
  readonly isWhole: boolean;
}

function contentOf(file: SourceFile, chunks: readonly Chunk[]): Content {
  const resources = chunks.flatMap(kustomizeResourcesIn);
  const isWhole = !file.tooLarge && !chunks.some(({ broken, template }) => broken || template === 'structure');
  return { resources: resources.slice(), isWhole };
}

const checkedContents = new WeakMap<SourceFile, Content>();

function checkedContentOf(file: SourceFile): Content {
  const content = checkedContents.get(file) ?? contentOf(file, checkedChunksOf(file));
  checkedContents.set(file, content);
  return content;
}

const inNamespaces = new StepResults<Resource>();

class Builder {
  private readonly entered: string[] = [];
  private count = 0;
  private componentDepth = 0;
  private readonly configurations = new Set<Node>();
  private configuration = BUILT_IN;
  private readonly vars = new Set<string>();

  constructor(private readonly run: Run) {}

  build(top: Kustomization, found: readonly Listed[]): readonly Resource[] {
    const { run } = this;
    const accumulated = this.accumulate(top, [], found);
    const built = afterLastSteps(run, accumulated, this.configuration.nameReference, this.vars);
    for (const resource of built) checkReplacedTemplates(run, resource);
    return withoutDuplicates(run, built, 'kustomize');
  }

  private open(folder: string, at: Span): Kustomization | undefined {
    const kustomization = kustomizationIn(folder, (uri) => read(this.run, uri));
    if (!kustomization || this.entered.includes(folder)) return undefined;
    if (this.count <= MAX_KUSTOMIZATIONS && this.entered.length < MAX_DEPTH) return kustomization;
    const limit = `${MAX_KUSTOMIZATIONS} kustomizations in a build, and ${MAX_DEPTH} inside one another`;
    if (this.count < Infinity)
      reportNotFollowed(this.run, at, `Kubestow's limit is ${limit}, so the build is not checked from here on.`);
    this.count = Infinity;
    return undefined;
  }

  /** The resources of a file or folder. Undefined if there is neither. */
  private load({ uri, at }: Listed): readonly Resource[] | undefined {
    const { log } = this.run;
    const file = read(this.run, uri);
    if (!file) {
      const kustomization = this.open(uri, at);
      return kustomization && this.accumulate(kustomization, []);
    }
    log.sources.set(uri, this.componentDepth > 0);
    const { resources, isWhole } = this.run.isExact ? contentOf(file, file.allChunks) : checkedContentOf(file);
    if (!isWhole) noteIncomplete(this.run, at, 'a file that is not valid YAML');
    return resources;
  }

  private loadPath(folder: string, path: ScalarNode): readonly Resource[] | undefined {
    const uri = localUri(folder, path);
    return uri === undefined ? undefined : this.load({ uri, at: path });
  }

  private plugins({ folder, chunk }: Kustomization, listed: ScalarNode): readonly Resource[] | undefined {
    if (!isInline(listed)) return this.loadPath(folder, listed);
    return documentsIn(listed)
      ?.flatMap(withoutLists)
      .map((node) => ({ node, chunk, partial: false }));
  }

  /** A component starts from the resources of the kustomization that lists it, which are `inherited`. */
  private accumulate(
    kustomization: Kustomization,
    inherited: readonly Resource[],
    found: readonly Listed[] = [],
  ): readonly Resource[] {
    const { run } = this;
    const { folder, node, chunk } = kustomization;

    this.count++;
    this.entered.push(folder);
    run.log.sources.set(folder, this.componentDepth > 0);
    run.log.hasCustomSchema ||= textAt(node, 'openapi', 'path') !== '';
    const gathered = [...inherited];
    const listedAt: Span[] = [];
    const add = (resources: readonly Resource[] | undefined, at: Node): void => {
      if (!resources) noteIncomplete(run, at, `the resource ${quoted(textAt(at))}`);
      for (const resource of resources ?? []) {
        listedAt[gathered.length] = at;
        gathered.push(resource);
      }
    };
    for (const listed of found) add(this.load(listed), listed.at);
    for (const path of resourcePathsOf(node)) add(this.loadPath(folder, path), path);
    let resources = withoutDuplicates(run, gathered, 'kustomize', (index) => listedAt[index]);
    this.configure(kustomization);
    resources = this.generate(kustomization, resources);
    for (const path of scalarsAt(node, 'components')) {
      const component = isRemote(path.source) ? undefined : this.open(uriAt(folder, path.source), path);
      this.componentDepth++;
      resources = component
        ? this.accumulate(component, resources)
        : afterUnknownStep(run, resources, path, `The component ${quoted(path.source)}`);
      this.componentDepth--;
    }
    resources = this.transform(kustomization, resources);
    // A kustomization that does not parse may have lost any of its steps.
    if (chunk.broken || chunk.template === 'structure')
      resources = afterUnknownStep(run, resources, node.entries[0] ?? node, 'A kustomization that is not valid YAML');
    this.entered.pop();
    return resources;
  }

  private configure({ folder, node }: Kustomization): void {
    const { size } = this.configurations;
    for (const path of scalarsAt(node, 'configurations')) {
      const file = read(this.run, uriAt(folder, path.source));
      if (!file) noteUnfollowed(this.run, path, `the file ${quoted(path.source)}`);
      for (const document of documentsOf(file?.allChunks ?? []) ?? []) this.configurations.add(document);
    }
    if (this.configurations.size > size) this.configuration = configurationWith(this.configurations);
    for (const item of itemsAt(node, 'vars')) this.vars.add(textAt(item, 'name'));
    for (const entry of ['vars', 'crds'].flatMap((key) => entryOf(node, key) ?? []))
      noteUnfollowed(this.run, entry, entry.key);
  }

  private generate(kustomization: Kustomization, resources: readonly Resource[]): readonly Resource[] {
    const { run } = this;
    const { folder, node, chunk } = kustomization;
    const options = nodeAt(node, 'generatorOptions');
    for (const item of itemsAt(node, 'configMapGenerator'))
      resources = applyGenerator(run, folder, resources, { kind: 'ConfigMap', item, options, chunk });
    for (const item of itemsAt(node, 'secretGenerator'))
      resources = applyGenerator(run, folder, resources, { kind: 'Secret', item, options, chunk });
    if (nodeAt(node, 'helmCharts') ?? nodeAt(node, 'helmChartInflationGenerator'))
      resources = [...resources, ...chartsForKustomize(run, kustomization)];
    for (const listed of scalarsAt(node, 'generators')) {
      const plugins = this.plugins(kustomization, listed);
      if (!plugins) noteIncomplete(run, listed, `the generator ${quoted(listed.source)}`);
      for (const plugin of plugins ?? []) resources = applyGeneratorPlugin(run, folder, resources, plugin);
    }
    return resources;
  }

  private transform(kustomization: Kustomization, resources: readonly Resource[]): readonly Resource[] {
    const { run, configuration } = this;
    const { folder, node, chunk } = kustomization;
    function each(change: (resource: Resource) => Resource): void {
      resources = resources.map(change);
    }
    const apply = (patch: Patch): void => void (resources = applyPatch(run, folder, resources, patch));
    const isShared = (item: Node): boolean => this.componentDepth > 0 || item.origin?.chunk !== chunk;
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
    for (const item of itemsAt(node, 'replicas'))
      resources = withReplicas(run, resources, item, configuration.replicas);
    for (const item of itemsAt(node, 'images')) each((resource) => withImage(resource, item));
    resources = applyReplacements(run, folder, resources, itemsAt(node, 'replacements'));
    for (const listed of scalarsAt(node, 'transformers')) {
      const plugins = this.plugins(kustomization, listed);
      if (!plugins) resources = afterUnknownStep(run, resources, listed, `The transformer ${quoted(listed.source)}`);
      for (const plugin of plugins ?? []) resources = applyTransformerPlugin(run, folder, resources, plugin, listed);
    }
    return resources;
  }
}

/** `found` are resources beside those that the kustomization lists, for a folder that has none. */
export const kustomize = (run: Run, top: Kustomization, found: readonly Listed[] = []): readonly Resource[] =>
  new Builder(run).build(top, found);
