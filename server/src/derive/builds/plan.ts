// What the files say as they are written: which kustomizations and deployers there are, and which of them others include.
import type { SourceFile } from '../../model/source-file';
import { toJson, type MapNode } from '../../syntax/nodes';
import { cached } from '../../text/cached';
import { addTo } from '../../text/lists';
import type { BuiltResource } from './build';
import { applicationsOf } from '../gitops/application-sets';
import { scanForArgo } from '../gitops/argo';
import {
  APPLICATION_SET,
  deployerOf,
  mayDeploy,
  typeOf,
  type Deployer,
  type DeployedFolder,
} from '../gitops/deployers';
import { scanForFlux } from '../gitops/flux';
import { Sources, type FoundPaths } from '../gitops/sources';
import { installsChart } from '../helm/installers';
import { isChartFile, projectChartsOf, type ProjectChart } from '../helm/project-charts';
import { isChartSource } from '../helm/references';
import {
  isComponent,
  isKustomization,
  kustomizationIn,
  kustomizationOf,
  resourcePathsOf,
  uriAt,
  type Kustomization,
} from '../kustomize/folders';
import { isInline } from '../kustomize/patches';
import { idOf, resourcesIn } from '../kustomize/resources';
import { RunLog } from '../kustomize/run';
import { itemsAt, scalarAt, scalarsAt } from '../kustomize/trees';
import type { ProjectFiles } from '../project-files';

const GITOPS_KIND =
  /^kind: *["']?(?:Kustomization|Application|ApplicationSet|(?:Git|OCI|Helm)Repository|ArtifactGenerator|HelmRelease|HelmChart(?:Config)?)\b/m;
const VARIABLES_KIND = /^kind: *["']?(?:ConfigMap|Secret)\b/m;
const ANY_KIND = new RegExp(`${GITOPS_KIND.source}|${VARIABLES_KIND.source}`, 'm');

/** Whether a file may bear on which builds there are, or on their variables. */
export const isBuildFile = (file: SourceFile): boolean =>
  isKustomization(file.uri) || isChartFile(file.uri) || ANY_KIND.test(file.text);

/** What one file adds to the plan. */
interface Outline {
  readonly kustomization?: Kustomization;
  /** The files and folders that the kustomization lists. */
  readonly included: readonly string[];
  readonly patchFiles: readonly string[];
  readonly gitops: readonly BuiltResource[];
}

function readOutline(file: SourceFile): Outline {
  const kustomization = isKustomization(file.uri) ? kustomizationOf(file) : undefined;
  if (!kustomization) {
    const chunks = GITOPS_KIND.test(file.text) ? file.allChunks.filter(({ text }) => GITOPS_KIND.test(text)) : [];
    return { included: [], patchFiles: [], gitops: chunks.flatMap((chunk) => resourcesIn(chunk)) };
  }
  const { folder, node } = kustomization;
  const listed = [
    ...resourcePathsOf(node),
    ...['components', 'generators', 'transformers'].flatMap((key) => scalarsAt(node, key)),
  ];
  const patches = [
    ...scalarsAt(node, 'patchesStrategicMerge'),
    ...[...itemsAt(node, 'patches'), ...itemsAt(node, 'patchesJson6902')].flatMap(
      (item) => scalarAt(item, 'path') ?? scalarAt(item) ?? [],
    ),
  ];
  const [included = [], patchFiles = []] = [listed, patches].map((paths) =>
    paths.filter((path) => !isInline(path)).map(({ source }) => uriAt(folder, source)),
  );
  return { kustomization, included, patchFiles, gitops: [] };
}

export const outlineOf = cached(readOutline);

/** Whether an edit of a kustomization leaves the plan as it is. */
export function hasSameOutline(before: SourceFile | undefined, after: SourceFile | undefined): boolean {
  const summaryOf = (file: SourceFile | undefined): string | undefined => {
    const { kustomization, included, patchFiles }: Partial<Outline> =
      file && isKustomization(file.uri) ? outlineOf(file) : {};
    return kustomization && JSON.stringify([isComponent(kustomization), included, patchFiles]);
  };
  return summaryOf(before) !== undefined && summaryOf(before) === summaryOf(after);
}

/** These keys say how a folder or a chart is built, and not which one. */
const BUILD_OPTIONS = new Set(['postBuild', 'patches', 'helm', 'values']);

const pathsFingerprint = cached((file: SourceFile): string =>
  JSON.stringify(
    // A generator's `values` can be part of a path.
    outlineOf(file).gitops.map(({ node }) =>
      typeOf(node) === APPLICATION_SET ? JSON.stringify(toJson(node)) : toJson(node),
    ),
    (key, value: unknown) => (BUILD_OPTIONS.has(key) ? undefined : value),
  ),
);

/** Whether an edit of a file of Flux or Argo CD leaves it as it was which folders are built. */
export function namesSamePaths(before: SourceFile | undefined, after: SourceFile | undefined): boolean {
  if (!before || !after || isKustomization(after.uri) || isChartFile(after.uri)) return false;
  return pathsFingerprint(before) === pathsFingerprint(after);
}

export class BuildPlan {
  /** The folders with a kustomization that is no component. */
  readonly folders = new Set<string>();
  /** As written. */
  readonly deployers: readonly Deployer[];
  /** The HelmReleases and HelmCharts, as written. */
  readonly installers: readonly BuiltResource[];
  readonly charts: readonly ProjectChart[];
  /** The files and folders that a kustomization or a deployer takes in, as far as the written text shows. */
  readonly included = new Set<string>();
  /** Those of them that a kustomization lists. */
  readonly listed: ReadonlySet<string>;
  readonly patchFiles = new Set<string>();
  /** The files that generate Applications. */
  readonly reads: Set<string>;
  private readonly sources: Sources;
  /** By name. */
  private readonly chartSources = new Map<string, BuiltResource[]>();
  private readonly knownDeployers: WeakMap<MapNode, readonly Deployer[]>;
  private readonly knownTargets: WeakMap<MapNode, readonly DeployedFolder[]>;
  private readonly knownVariables = new Map<string, readonly BuiltResource[]>();

  /** It holds for as long as no file comes or goes, and none of `buildFiles` or `reads` changes. */
  constructor(
    private readonly files: ProjectFiles,
    private readonly buildFiles: readonly SourceFile[],
    readonly foundPaths: FoundPaths = new Map(),
    /** If its files name the same paths, it has already worked out where they lead. */
    previous?: BuildPlan,
  ) {
    this.reads = previous?.reads ?? new Set();
    this.knownDeployers = previous?.knownDeployers ?? new WeakMap();
    this.knownTargets = previous?.knownTargets ?? new WeakMap();
    const gitops: BuiltResource[] = [];
    for (const file of buildFiles) {
      const outline = outlineOf(file);
      if (outline.kustomization && !isComponent(outline.kustomization)) this.folders.add(outline.kustomization.folder);
      for (const uri of previous ? [] : outline.included) this.included.add(uri);
      for (const uri of outline.patchFiles) this.patchFiles.add(uri);
      for (const resource of outline.gitops) gitops.push(resource);
    }
    const whole = gitops.filter(({ chunk }) => !this.patchFiles.has(chunk.uri));
    for (const source of whole.filter(isChartSource)) addTo(this.chartSources, idOf(source.node).name, source);
    this.installers = whole.filter(installsChart);
    this.charts = previous?.charts.length === 0 ? previous.charts : projectChartsOf(files, buildFiles);
    if (previous) {
      this.included = previous.included;
      this.listed = previous.listed;
      this.sources = previous.sources;
      this.deployers = whole.filter(mayDeploy).flatMap((resource) => this.deployersIn(resource));
      return;
    }
    this.listed = new Set(this.included);
    const declarations = whole.filter(({ node }) => /^source\..*\.fluxcd\.io$/.test(idOf(node).group));
    // ApplicationSets need to find folders before it is known which repository this is.
    this.sources = new Sources(files, [], declarations, foundPaths);
    this.deployers = whole.filter(mayDeploy).flatMap((resource) => this.deployersIn(resource));
    this.sources = new Sources(files, this.deployers, declarations, foundPaths);
    for (const deployer of this.deployers)
      for (const target of this.targetsOf(deployer)) this.include(deployer, target);
  }

  private include({ tool }: Deployer, target: DeployedFolder): void {
    const { folder, source } = target;
    const run = { files: this.files, log: new RunLog() };
    const scan = tool === 'flux' ? scanForFlux : scanForArgo;
    const uris = kustomizationIn(folder, (uri) => this.files.get(uri)) ? [folder] : scan(run, target);
    for (const uri of uris) this.included.add(uri);
    for (const path of scalarsAt(source, 'components')) this.included.add(uriAt(folder, path.source));
  }

  /** One for a Flux Kustomization or an Application, and any number for an ApplicationSet. */
  deployersIn(resource: BuiltResource): readonly Deployer[] {
    const known = this.knownDeployers.get(resource.node);
    if (known) return known;
    const get = (uri: string): SourceFile | undefined => {
      this.reads.add(uri);
      return this.files.get(uri);
    };
    const list = (folder: string): readonly string[] => this.files.list(folder, true);
    const isSet = typeOf(resource.node) === APPLICATION_SET;
    const deployers = (isSet ? applicationsOf(resource, { get, list }, this.sources) : [resource]).flatMap(
      (own) => deployerOf(own) ?? [],
    );
    this.knownDeployers.set(resource.node, deployers);
    return deployers;
  }

  targetsOf(deployer: Deployer): readonly DeployedFolder[] {
    const targets = this.knownTargets.get(deployer.resource.node) ?? this.sources.targetsOf(deployer);
    this.knownTargets.set(deployer.resource.node, targets);
    return targets;
  }

  /** The written resources of a kind and name that a HelmRelease may mean. */
  writtenReferences(kind: string, name: string): readonly BuiltResource[] {
    const named = ['ConfigMap', 'Secret'].includes(kind) ? this.looseVariables(name) : this.chartSources.get(name);
    return (named ?? []).filter(({ node }) => idOf(node).kind === kind);
  }

  /** The ConfigMaps and Secrets of a name that nothing includes. */
  looseVariables(name: string): readonly BuiltResource[] {
    const found =
      this.knownVariables.get(name) ??
      this.buildFiles
        .filter(({ uri, text }) => !this.included.has(uri) && !this.patchFiles.has(uri) && text.includes(name))
        .flatMap(({ allChunks }) => allChunks.filter(({ text }) => VARIABLES_KIND.test(text)))
        .flatMap((chunk) => resourcesIn(chunk))
        .filter(({ node }) => idOf(node).name === name);
    this.knownVariables.set(name, found);
    return found;
  }
}
