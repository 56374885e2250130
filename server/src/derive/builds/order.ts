// Runs every build of a plan, from those that nothing includes down to the deployers that they hold.
import type { Node } from '../../syntax/nodes';
import { folderOf } from '../../text/uris';
import { type Work } from '../../text/work';
import { addTo } from '../../text/lists';
import type { BuiltResource } from './build';
import type { BuildPlan } from './plan';
import {
  chartInputs,
  hasInputs,
  ownedInputs,
  ownerOf,
  plainInputs,
  releaseInputs,
  runOnce,
  pastLimitInputs,
  type Inputs,
  type RunResult,
} from './run';
import { MAX_APPLICATIONS } from '../gitops/application-sets';
import type { Deployer, DeployedFolder } from '../gitops/deployers';
import { variableSourcesOf } from '../gitops/variables';
import { hasRemoteChart } from '../helm/installers';
import { chartOfTemplate, type ProjectChart } from '../helm/project-charts';
import { References, type Held } from '../helm/references';
import { idOf } from '../kustomize/resources';
import { isSameTree, nodeAt, textAt } from '../kustomize/trees';
import type { ProjectFiles } from '../project-files';

/** A deployer whose turn has not come yet. */
interface Pending {
  readonly deployer: Deployer;
  readonly parent: string | undefined;
  /** The folder at the top of its tree, which stands for a cluster. */
  readonly cluster: string;
}

const isSameDeployer = (one: Deployer, other: Deployer): boolean =>
  one.tool === other.tool && one.name === other.name && one.resource.chunk === other.resource.chunk;

/** Deployers that generate one another with ever new names would never end. */
const MAX_BUILDS = 50_000;

class BuildRuns {
  readonly results = new Map<string, RunResult>();
  /** Every run that was needed, also on the way to a result. */
  readonly runs = new Map<string, RunResult>();
  /** The files and folders that the results take resources from. */
  private readonly reached = new Set<string>();
  /** By cluster and name. */
  private readonly variables = new Map<string, BuiltResource[]>();
  private readonly buildsByChunk = new Map<BuiltResource['chunk'], number>();
  private readonly references: References;
  private pending: Pending[] = [];
  /** HelmReleases wait for all deployers, since any of them may apply a chart's source. */
  private installers: Held[] = [];

  /** `earlier` holds runs whose files are unchanged. */
  constructor(
    private readonly files: ProjectFiles,
    private readonly plan: BuildPlan,
    private readonly earlier: ReadonlyMap<string, RunResult>,
  ) {
    this.references = new References((kind, name) => plan.writtenReferences(kind, name));
  }

  *runAll(isIncluded: (uri: string) => boolean): Work<this> {
    const { plan } = this;
    const start = (deployer: Deployer): void => this.start(deployer);
    const chartFolders = new Set(plan.charts.map(({ folder }) => folder));
    const isTemplate = ({ chunk }: BuiltResource): boolean => chartFolders.has(chartOfTemplate(chunk.uri) ?? '');
    const deployers = plan.deployers.filter(({ resource }) => !isTemplate(resource));
    for (const folder of plan.folders) if (!isIncluded(folder)) yield* this.runPlain(folder);
    for (const deployer of deployers) if (!isIncluded(deployer.resource.chunk.uri)) start(deployer);
    yield* this.runPending();
    // What is left includes itself, as the files of `flux bootstrap` do.
    const isLeft = ({ resource }: Deployer): boolean => !this.reached.has(resource.chunk.uri);
    for (const deployer of deployers) {
      if (!isLeft(deployer) || !isIncluded(deployer.resource.chunk.uri) || !(yield* this.asItBuildsItself(deployer)))
        continue;
      start(deployer);
      yield* this.runPending();
    }
    for (const isInCycle of [false, true]) {
      for (const folder of plan.folders) {
        if (this.reached.has(folder) || (!isInCycle && plan.listed.has(folder))) continue;
        yield* this.runPlain(folder);
        yield* this.runPending();
      }
    }
    deployers.filter((deployer) => isLeft(deployer) && isIncluded(deployer.resource.chunk.uri)).forEach(start);
    yield* this.runPending();
    yield* this.runCharts(isTemplate);
    return this;
  }

  private start(deployer: Deployer): void {
    this.pending.push({ deployer, parent: undefined, cluster: folderOf(deployer.resource.chunk.uri) });
  }

  private startInstaller(resource: BuiltResource): void {
    if (!this.reached.has(resource.chunk.uri))
      this.installers.push({ resource, parent: undefined, cluster: folderOf(resource.chunk.uri) });
  }

  /** The releases, and then the charts that none of them installs. */
  private *runCharts(isTemplate: (resource: BuiltResource) => boolean): Work {
    const { plan } = this;
    for (const resource of plan.installers) if (!isTemplate(resource)) this.startInstaller(resource);
    yield* this.runInstallers();
    // A chart that prints Applications may install the others, so it goes before them, and before those that it names.
    const deploying = plan.charts.filter(({ deploysOthers }) => deploysOthers);
    const targets = deploying.length > 0 ? plan.deployers.flatMap((deployer) => plan.targetsOf(deployer)) : [];
    const named = new Set(targets.map(({ folder }) => folder));
    for (const chart of deploying) if (!named.has(chart.folder)) yield* this.runAlone(chart);
    for (const chart of deploying) yield* this.runAlone(chart);
    // Where Helm has not rendered a template, the deployers in it count as they are written.
    const isUnrendered = (resource: BuiltResource): boolean =>
      isTemplate(resource) && !this.reached.has(resource.chunk.uri);
    for (const deployer of plan.deployers) if (isUnrendered(deployer.resource)) this.start(deployer);
    for (const resource of plan.installers.filter(isUnrendered)) this.startInstaller(resource);
    yield* this.runInstallers();
    for (const chart of plan.charts) yield* this.runAlone(chart);
  }

  private *runAlone(chart: ProjectChart): Work {
    if (this.reached.has(chart.folder)) return;
    for (const valuesFile of chart.valuesFiles.length > 0 ? chart.valuesFiles : [undefined]) {
      const inputs = chartInputs(chart, valuesFile);
      this.add(yield* this.run(inputs.id, inputs), valuesFile ?? chart.folder);
    }
    yield* this.runInstallers();
  }

  private *runInstallers(): Work {
    yield* this.runPending();
    while (this.installers.length > 0 && this.results.size < MAX_BUILDS) {
      for (const held of this.installers.splice(0)) {
        const { resource, parent, cluster } = held;
        const { name } = idOf(resource.node);
        const namespace = textAt(resource.node, 'metadata', 'namespace') || undefined;
        let id = `helm ${namespace ?? ''}/${name} ${cluster}`;
        if (this.results.has(id)) id += ` ${resource.chunk.uri}`;
        if (this.results.has(id)) continue;
        const owner = { tool: 'helm', name, namespace, resource, parent } as const;
        this.add(yield* this.run(id, releaseInputs(id, owner, this.references.of(held))), cluster);
      }
      yield* this.runPending();
    }
  }

  private *run(key: string, inputs: Inputs): Work<RunResult> {
    const known = this.runs.get(key) ?? this.earlier.get(key);
    const result = known && hasInputs(known, inputs) ? known : runOnce(this.files, inputs);
    if (result !== known) yield;
    this.runs.set(key, result);
    return result;
  }

  private add(result: RunResult, cluster: string): void {
    this.results.set(result.id, result);
    for (const uri of result.log.sources.keys()) this.reached.add(uri);
    for (const uri of result.log.renderedFiles) this.reached.add(uri);
    const parent = result.id;
    for (const resource of [...result.variables, ...result.chartSources])
      this.references.add({ resource, parent, cluster });
    for (const resource of result.installing) this.installers.push({ resource, parent, cluster });
    // A kustomization that stands alone may be applied to any cluster.
    const scope = result.owner || result.deploying.length > 0 ? cluster : '';
    for (const resource of result.variables) {
      const key = `${scope} ${idOf(resource.node).name}`;
      addTo(this.variables, key, resource);
    }
    for (const resource of result.deploying)
      for (const deployer of this.plan.deployersIn(resource)) this.pending.push({ deployer, parent, cluster });
  }

  private *runPlain(folder: string): Work {
    this.add(yield* this.run(folder, plainInputs(folder)), folder);
  }

  private variableSource({ deployer, cluster }: Pending, reference: Node): BuiltResource | undefined {
    const name = textAt(reference, 'name');
    const isMeant = ({ node }: BuiltResource): boolean =>
      idOf(node).kind === textAt(reference, 'kind') &&
      (deployer.namespace === undefined || ['', deployer.namespace].includes(textAt(node, 'metadata', 'namespace')));
    let found = this.variables.get(`${cluster} ${name}`)?.filter(isMeant) ?? [];
    if (found.length === 0)
      found = [...(this.variables.get(` ${name}`) ?? []), ...this.plan.looseVariables(name)].filter(isMeant);
    return found.every(({ node }) => isSameTree(node, found[0]?.node)) ? found[0] : undefined;
  }

  private runOwned(key: string, pending: Pending, id: string, targets: readonly DeployedFolder[]): Work<RunResult> {
    const { deployer, parent } = pending;
    const variableSources = variableSourcesOf(deployer).map((reference) => this.variableSource(pending, reference));
    return this.run(key, ownedInputs(id, ownerOf(deployer, parent), targets, variableSources));
  }

  /** A deployer as its own build leaves it, if that holds it. */
  private *asItBuildsItself(deployer: Deployer): Work<Deployer | undefined> {
    const { uri } = deployer.resource.chunk;
    const targets = this.plan.targetsOf(deployer);
    if (!targets.some(({ folder }) => uri.startsWith(`${folder}/`))) return undefined;
    const key = `${uri} ${deployer.name}`;
    const { deploying } = yield* this.runOwned(
      key,
      { deployer, parent: undefined, cluster: folderOf(uri) },
      key,
      targets,
    );
    return deploying
      .flatMap((resource) => this.plan.deployersIn(resource))
      .find((own) => isSameDeployer(own, deployer));
  }

  private *runDeployer(pending: Pending): Work {
    const itself = pending.parent === undefined ? yield* this.asItBuildsItself(pending.deployer) : undefined;
    const deployer = itself ?? pending.deployer;
    const targets = this.plan.targetsOf(deployer);
    if (targets.length === 0 && !hasRemoteChart(deployer.resource)) return;
    const { chunk } = deployer.resource;
    const count = (this.buildsByChunk.get(chunk) ?? 0) + 1;
    this.buildsByChunk.set(chunk, count);
    if (count > MAX_APPLICATIONS || this.results.size >= MAX_BUILDS) return this.runPastLimit(deployer);
    let id = `${deployer.tool} ${deployer.namespace ?? ''}/${deployer.name} ${pending.cluster}`;
    const twin = this.results.get(id);
    const hasSameFolder = targets.length === 0 || twin?.folders[0] === targets[0]?.folder;
    if (twin?.owner && isSameDeployer(twin.owner, deployer) && hasSameFolder) return;
    if (twin) id += ` ${deployer.resource.chunk.uri} ${targets[0]?.folder}`;
    if (this.results.has(id)) return;
    const { cluster } = pending;
    const parent = itself ? id : pending.parent;
    this.add(yield* this.runOwned(id, { deployer, parent, cluster }, id, targets), cluster);
  }

  /** Stands for the builds that are left out. */
  private runPastLimit({ resource: { node, chunk } }: Deployer): void {
    const id = `limit ${chunk.uri}`;
    const limit = `${MAX_APPLICATIONS} builds from one resource, and ${MAX_BUILDS} in all`;
    if (!this.results.has(id))
      this.add(runOnce(this.files, pastLimitInputs(id, nodeAt(node, 'spec') ?? node, limit)), '');
  }

  /** A deployer waits for the builds that may hold its variables. */
  private *runPending(): Work {
    const isReady = (pending: Pending): boolean =>
      variableSourcesOf(pending.deployer).every((reference) => this.variableSource(pending, reference));
    while (this.pending.length > 0) {
      const all = this.pending;
      const ready = new Set(all.filter(isReady));
      this.pending = ready.size > 0 ? all.filter((pending) => !ready.has(pending)) : [];
      for (const pending of ready.size > 0 ? ready : all) yield* this.runDeployer(pending);
    }
  }
}

export type Runs = Pick<BuildRuns, 'results' | 'runs'>;

/** `earlier` holds runs whose files are unchanged. */
export function* runAll(files: ProjectFiles, plan: BuildPlan, earlier: ReadonlyMap<string, RunResult>): Work<Runs> {
  const first = yield* new BuildRuns(files, plan, earlier).runAll((uri) => plan.included.has(uri));
  // What a deployer turns out to apply, by a path that was patched or substituted, is no build of its own.
  const results = [...first.results.values()];
  const tops = results.flatMap(({ id, owner }) => {
    if (!owner) return id;
    return owner.parent === undefined ? owner.resource.chunk.uri : [];
  });
  const candidates = new Set(tops.filter((uri) => !plan.included.has(uri)));
  const applied = new Set<string>();
  for (const { owner, log } of results)
    for (const uri of owner ? log.sources.keys() : []) if (candidates.has(uri)) applied.add(uri);
  if (applied.size === 0) return first;
  const isIncluded = (uri: string): boolean => plan.included.has(uri) || applied.has(uri);
  const second = yield* new BuildRuns(files, plan, new Map([...earlier, ...first.runs])).runAll(isIncluded);
  return { results: second.results, runs: new Map([...first.runs, ...second.runs]) };
}
