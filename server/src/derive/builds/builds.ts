// Finds a project's builds, and keeps them current.
import type { SourceFile } from '../../model/source-file';
import { isSameList, overlap } from '../../text/lists';
import { SharedMap } from '../../text/shared-map';
import { fileNameOf, foldersAbove } from '../../text/uris';
import { type Work } from '../../text/work';
import { buildBasesAhead } from './ahead';
import type { Build, BuildProblem, BuiltResource } from './build';
import { clustersOf, isSameCluster } from './clusters';
import { runAll, type Runs } from './order';
import { BuildPlan, hasSameOutline, isBuildFile, namesSamePaths } from './plan';
import { plainInputs, type Inputs, type RunResult } from './run';
import { describeDeployer } from '../gitops/deployers';
import { isAnswerUri } from '../helm/exchange';
import { kustomizationIn } from '../kustomize/folders';
import { placeKey, RunLog } from '../kustomize/run';
import type { ProjectFiles } from '../project-files';

export { isKustomization, KUSTOMIZATION_NAMES } from '../kustomize/folders';

/** What the next update starts from. */
interface State extends Runs {
  /** These are kept only to tell which files existed. */
  readonly files: ProjectFiles;
  readonly buildFiles: SharedMap<SourceFile>;
  readonly plan: BuildPlan;
  readonly builds: ReadonlyMap<RunResult, Build>;
}

export interface Builds {
  /** A build that an edit leaves alone is the same instance after it. */
  readonly all: readonly Build[];
  /** The URIs of the files that are listed as patches. */
  readonly patchFiles: ReadonlySet<string>;
  /** The URIs of the files that a `secretGenerator` reads. */
  readonly secretFiles: ReadonlySet<string>;
  readonly state?: State;
}

export const NO_BUILDS: Builds = { all: [], patchFiles: new Set(), secretFiles: new Set() };
const NO_FILES = new SharedMap<SourceFile>();

const sortedByUri = (files: SharedMap<SourceFile>): SourceFile[] =>
  [...files.values()].sort((one, other) => (one.uri < other.uri ? -1 : 1));

function labelOf({ folders: [folder = ''], owner, valuesFile }: RunResult, roots: readonly string[]): string {
  const root = roots.findLast((one) => folder.startsWith(`${one}/`));
  const steps = decodeURIComponent(root === undefined ? folder : folder.slice(root.length + 1)).split('/');
  const path = roots.includes(folder)
    ? decodeURIComponent(fileNameOf(folder))
    : steps.slice(root === undefined || owner ? -2 : 0).join('/');
  if (valuesFile !== undefined) return `${path} with ${decodeURIComponent(fileNameOf(valuesFile))}`;
  if (owner?.tool === 'helm') return describeDeployer(owner);
  return owner ? `${describeDeployer(owner)} from ${path}` : path;
}

/** The ids of the runs that take resources from where another does. */
function variantsAmong(results: readonly RunResult[]): Set<string> {
  const firstUsers = new Map<string, string>();
  const variants = new Set<string>();
  for (const { id, log } of results) {
    for (const [uri, isOfComponent] of log.sources) {
      if (isOfComponent) continue;
      const first = firstUsers.get(uri);
      if (first === undefined) firstUsers.set(uri, id);
      else variants.add(first).add(id);
    }
  }
  // A release goes wherever the build that holds it goes.
  for (const { id, owner, log } of results)
    if (log.releases.length > 0 && variants.has(owner?.parent ?? '')) variants.add(id);
  return variants;
}

/** Adds what only all runs together show. */
function buildsOf(
  results: readonly RunResult[],
  files: ProjectFiles,
  { deployers }: BuildPlan,
  before: State | undefined,
): Map<RunResult, Build> {
  const variants = variantsAmong(results);
  const isUsed = ({ at }: BuildProblem): boolean => {
    const key = placeKey(at);
    return results.some(({ log }) => log.used.has(key));
  };
  return new Map(
    Array.from(clustersOf(results, variants, files, deployers), ([result, cluster]) => {
      const { id, folders, owner, valuesFile, resources, log } = result;
      const known = before?.builds.get(result);
      const problems =
        log.unused.length > 0 ? [...log.problems, ...log.unused.filter((one) => !isUsed(one))] : log.problems;
      const isVariant = variants.has(id);
      if (
        known?.isVariant === isVariant &&
        isSameList(known.problems, problems) &&
        isSameCluster(known.cluster, cluster)
      )
        return [result, known];
      const label = labelOf(result, files.roots);
      const { reads, releases, renderedFiles, isIncomplete } = log;
      const folder = folders[0] ?? '';
      return [
        result,
        {
          id,
          label,
          folder,
          valuesFile,
          resources,
          problems,
          releases,
          renderedFiles,
          reads,
          cluster,
          isVariant,
          owner,
          isIncomplete,
          leftOut: log.unfollowed.filter(({ mayAddResources }) => mayAddResources),
        },
      ];
    }),
  );
}

export interface FolderBuild {
  readonly resources: readonly BuiltResource[];
  readonly problems: readonly BuildProblem[];
  /** Where the result may differ from kustomize's. `what` is a phrase such as `the chart "redis"`. */
  readonly unfollowed: RunLog['unfollowed'];
  /** The URIs of the files that it read or looked for. */
  readonly reads: ReadonlySet<string>;
}

function runExactly(files: ProjectFiles, inputs: Inputs): FolderBuild {
  const log = new RunLog();
  const resources = inputs.build({ files, log, isExact: true });
  return { resources, problems: [...log.problems, ...log.unused], unfollowed: log.unfollowed, reads: log.reads };
}

/** All that `kustomize build` prints for one folder, whoever includes it. Undefined if it has no kustomization. */
export function buildFolder(files: ProjectFiles, folder: string): FolderBuild | undefined {
  return kustomizationIn(folder, (uri) => files.get(uri)) && runExactly(files, plainInputs(folder));
}

/** All that a build deploys, also what checks leave out: definitions, and the hashes in generated names. */
export function rebuildExactly({ state }: Builds, files: ProjectFiles, id: string): FolderBuild | undefined {
  const result = state?.results.get(id);
  return result && runExactly(files, result);
}

/** The files that may bear on which builds there are, after those at `changed` came, went or changed. */
function buildFilesAfter(
  before: SharedMap<SourceFile>,
  files: ProjectFiles,
  changed: readonly string[],
): SharedMap<SourceFile> {
  const changes = new Map<string, SourceFile | undefined>();
  for (const uri of changed) {
    const file = files.get(uri);
    if (file && !isAnswerUri(uri) && isBuildFile(file)) changes.set(uri, file);
    else if (before.has(uri)) changes.set(uri, undefined);
  }
  return before.with(changes);
}

/** The runs that read none of the changed files, and listed no folder in which a file came or went. */
function unaffectedRuns({ runs }: Runs, changed: readonly string[], cameOrWent: readonly string[]): Runs['runs'] {
  const changedFiles = new Set(changed);
  const changedFolders = new Set(cameOrWent.flatMap((uri) => [...foldersAbove(uri)]));
  const isAffected = ({ log }: RunResult): boolean =>
    overlap(log.reads, changedFiles) || overlap(log.listings, changedFolders);
  return new Map([...runs].filter(([, run]) => !isAffected(run)));
}

/** The plan after an edit in which no file came or went. */
function planAfter(
  before: State,
  files: ProjectFiles,
  buildFiles: State['buildFiles'],
  changed: readonly string[],
): BuildPlan {
  const { plan } = before;
  const edits = changed
    .map((uri) => [before.buildFiles.get(uri), buildFiles.get(uri)] as const)
    .filter(([old, fresh]) => old !== fresh && !hasSameOutline(old, fresh));
  const changesGenerators = changed.some((uri) => plan.reads.has(uri));
  if (edits.length === 0 && !changesGenerators) return plan;
  const keepsPaths = !changesGenerators && edits.every(([old, fresh]) => namesSamePaths(old, fresh));
  return new BuildPlan(files, sortedByUri(buildFiles), plan.foundPaths, keepsPaths ? plan : undefined);
}

/** `changed` holds the URIs of the files that came, went or changed since `before`. */
export function* updateBuilds(before: Builds, files: ProjectFiles, changed: readonly string[]): Work<Builds> {
  const { state } = before;
  const buildFiles = buildFilesAfter(state?.buildFiles ?? NO_FILES, files, changed);
  if (buildFiles === NO_FILES) return before;
  yield* buildBasesAhead(
    files,
    changed.flatMap((uri) => buildFiles.get(uri) ?? []),
  );

  const cameOrWent = changed.filter((uri) => !isAnswerUri(uri) && (!files.get(uri) || !state?.files.get(uri)));
  const earlier = state ? unaffectedRuns(state, changed, cameOrWent) : new Map<string, RunResult>();
  const plan =
    state && cameOrWent.length === 0
      ? planAfter(state, files, buildFiles, changed)
      : new BuildPlan(files, sortedByUri(buildFiles));
  if (plan === state?.plan && buildFiles === state.buildFiles && earlier.size === state.runs.size) return before;

  const { results, runs } = yield* runAll(files, plan, earlier);
  const builds = buildsOf([...results.values()], files, plan, state);
  const patchFiles = new Set(plan.patchFiles);
  const secretFiles = new Set<string>();
  for (const { log } of results.values()) {
    for (const uri of log.patchFiles) patchFiles.add(uri);
    for (const uri of log.secretFiles) secretFiles.add(uri);
  }
  return {
    all: [...builds.values()],
    patchFiles,
    secretFiles,
    state: { files, buildFiles, plan, results, runs, builds },
  };
}
