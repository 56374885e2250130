// One run of one build, with what it depends on.
import type { Span } from '../../syntax/nodes';
import { isSameList } from '../../text/lists';
import { folderOf } from '../../text/uris';
import type { BuildOwner, BuiltResource } from './build';
import { buildForArgo } from '../gitops/argo';
import { mayDeploy, type Deployer, type DeployedFolder } from '../gitops/deployers';
import { buildForFlux } from '../gitops/flux';
import { buildForHelm, chartsForArgo, installsChart, isChartTarget } from '../helm/installers';
import { buildChartAlone, type ProjectChart } from '../helm/project-charts';
import { isChartSource } from '../helm/references';
import { kustomizationIn } from '../kustomize/folders';
import { kustomize } from '../kustomize/kustomize';
import { idOf } from '../kustomize/resources';
import { read, reportPastLimit, RunLog, type Run } from '../kustomize/run';
import { isSameTree } from '../kustomize/trees';
import type { ProjectFiles } from '../project-files';

/** What a run depends on, beside the files that it reads. */
export interface Inputs {
  readonly id: string;
  readonly folders: readonly string[];
  readonly owner?: BuildOwner;
  /** The values file that a chart is rendered with, where nothing installs it. */
  readonly valuesFile?: string;
  readonly variableSources: readonly (BuiltResource | undefined)[];
  readonly build: (run: Run) => readonly BuiltResource[];
}

export interface RunResult extends Inputs {
  readonly resources: readonly BuiltResource[];
  readonly log: RunLog;
  /** Of its resources, those that other builds depend on. */
  readonly deploying: readonly BuiltResource[];
  readonly variables: readonly BuiltResource[];
  readonly installing: readonly BuiltResource[];
  readonly chartSources: readonly BuiltResource[];
}

const isSameResource = (one: BuiltResource | undefined, other: BuiltResource | undefined): boolean =>
  one?.partial === other?.partial && isSameTree(one?.node, other?.node);

export const hasInputs = (known: Inputs, { folders, owner, variableSources }: Inputs): boolean =>
  isSameList(known.folders, folders) &&
  known.owner?.parent === owner?.parent &&
  isSameResource(known.owner?.resource, owner?.resource) &&
  known.variableSources.length === variableSources.length &&
  variableSources.every((source, index) => isSameResource(known.variableSources[index], source));

const isVariableSource = ({ node }: BuiltResource): boolean => ['ConfigMap', 'Secret'].includes(idOf(node).kind);

// Their `build` outlives the snapshot, so it is made where it cannot hold on to one.
export const plainInputs = (folder: string): Inputs => ({
  id: folder,
  folders: [folder],
  variableSources: [],
  build(run) {
    const top = kustomizationIn(folder, (uri) => read(run, uri));
    return top ? kustomize(run, top) : [];
  },
});

export const pastLimitInputs = (id: string, at: Span, limit: string): Inputs => ({
  id,
  folders: [folderOf(at.origin?.chunk.uri ?? '')],
  variableSources: [],
  build(run) {
    reportPastLimit(run, at, limit);
    return [];
  },
});

export const ownerOf = ({ tool, name, namespace, resource }: Deployer, parent: string | undefined): BuildOwner => ({
  tool,
  name,
  namespace,
  resource,
  parent,
});

export const ownedInputs = (
  id: string,
  owner: BuildOwner,
  targets: readonly DeployedFolder[],
  variableSources: Inputs['variableSources'],
): Inputs => ({
  id,
  folders: targets.length > 0 ? targets.map(({ folder }) => folder) : [folderOf(owner.resource.chunk.uri)],
  owner,
  variableSources,
  build(run) {
    if (owner.tool === 'argo') {
      const charts = targets.filter((target) => isChartTarget(run, target));
      const others = targets.filter((target) => !charts.includes(target));
      return [...chartsForArgo(run, owner, charts), ...buildForArgo(run, owner, others)];
    }
    const built: (readonly BuiltResource[])[] = [];
    for (const target of targets) built.push(buildForFlux(run, owner, target, variableSources));
    return built.flat();
  },
});

/** `references` are the source of the chart and the holders of its values. */
export const releaseInputs = (id: string, owner: BuildOwner, references: readonly BuiltResource[]): Inputs => ({
  id,
  folders: [folderOf(owner.resource.chunk.uri)],
  owner,
  variableSources: references,
  build: (run) => buildForHelm(run, owner, references),
});

export function chartInputs(chart: ProjectChart, valuesFile: string | undefined): Inputs {
  const id = `chart ${valuesFile ?? chart.folder}`;
  return {
    id,
    folders: [chart.folder],
    valuesFile,
    variableSources: [],
    build: (run) => buildChartAlone(run, id, chart, valuesFile),
  };
}

export function runOnce(files: ProjectFiles, inputs: Inputs): RunResult {
  const log = new RunLog();
  const isPartial = inputs.owner?.resource.partial === true;
  log.isIncomplete = isPartial;
  const resources = inputs.build({ files, log }).map(({ node, chunk, partial, release }) => ({
    node,
    chunk,
    release,
    partial: partial || isPartial,
  }));
  const { id, folders, owner, valuesFile, variableSources, build } = inputs;
  return {
    id,
    folders,
    owner,
    valuesFile,
    variableSources,
    build,
    log,
    resources,
    deploying: resources.filter(mayDeploy),
    variables: resources.filter(isVariableSource),
    installing: resources.filter(installsChart),
    chartSources: resources.filter(isChartSource),
  };
}
