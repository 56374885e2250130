// Finds a project's builds, and keeps them current.
import type { SourceFile } from '../../model/source-file';
import { isSameList } from '../../text/lists';
import { SharedMap } from '../../text/shared-map';
import { fileNameOf } from '../../text/uris';
import { finish, visiting, type Work } from '../../text/work';
import type { Build, BuildProblem, Builds, BuiltResource } from './build';
import { runAll, type Runs } from './order';
import { BuildPlan, hasSameOutline, hasSameWiring, mayHoldVariables, mayShapeBuilds, outlineOf } from './plan';
import type { RunResult } from './run';
import { runStale } from './update';
import { titleOf } from '../gitops/deployers';
import { kustomizationIn } from '../kustomize/folders';
import { kustomize } from '../kustomize/kustomize';
import { placeKey, RunLog } from '../kustomize/run';
import type { ProjectFiles } from '../project-files';

export { isKustomization, KUSTOMIZATION_NAMES } from '../kustomize/folders';

export const NO_BUILDS: Builds = { all: [], patchFiles: new Set() };

interface State extends Runs {
  /** Only to tell which files existed. */
  readonly files: ProjectFiles;
  readonly shaping: SharedMap<SourceFile>;
  readonly plan: BuildPlan;
  /** Else it is wired right, but has deployers as they were written before. */
  readonly isPlanCurrent: boolean;
  readonly variants: ReadonlySet<string>;
  readonly topDeployerUris: ReadonlySet<string>;
  readonly builds: ReadonlyMap<RunResult, Build>;
}

const NO_FILES = new SharedMap<SourceFile>();
const states = new WeakMap<Builds, State>();

function labelOf({ folders: [folder = ''], owner }: RunResult, roots: readonly string[]): string {
  const root = roots.findLast((one) => folder.startsWith(`${one}/`));
  const steps = decodeURIComponent(root === undefined ? folder : folder.slice(root.length + 1)).split('/');
  const path = roots.includes(folder)
    ? decodeURIComponent(fileNameOf(folder))
    : steps.slice(root === undefined || owner ? -2 : 0).join('/');
  return owner ? `${titleOf(owner)} from ${path}` : path;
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
  return variants;
}

/** Adds what only all runs together show. */
function buildsOf(
  results: readonly RunResult[],
  variants: ReadonlySet<string>,
  roots: readonly string[],
  before: State | undefined,
): Map<RunResult, Build> {
  const isUsed = ({ at }: BuildProblem): boolean => {
    const key = placeKey(at);
    return results.some(({ log }) => log.used.has(key));
  };
  return new Map(
    results.map((result) => {
      const { id, folders, owner, resources, log } = result;
      const known = before?.builds.get(result);
      if (known && variants === before?.variants && log.unused.length === 0) return [result, known];
      const problems = [...log.problems, ...log.unused.filter((problem) => !isUsed(problem))];
      const isVariant = variants.has(id);
      if (known?.isVariant === isVariant && isSameList(known.problems, problems)) return [result, known];
      const label = labelOf(result, roots);
      return [
        result,
        { id, label, folder: folders[0] ?? '', resources, problems, isVariant, owner, isIncomplete: log.isIncomplete },
      ];
    }),
  );
}

export interface FolderBuild {
  readonly resources: readonly BuiltResource[];
  readonly problems: readonly BuildProblem[];
  /** Where the result may differ from kustomize's. `what` is a phrase such as `the chart "redis"`. */
  readonly unfollowed: RunLog['unfollowed'];
}

/** All that `kustomize build` prints for one folder, whoever includes it. Undefined if it has no kustomization. */
export function buildFolder(files: ProjectFiles, folder: string): FolderBuild | undefined {
  const top = kustomizationIn(folder, (uri) => files.get(uri));
  if (!top) return undefined;
  const log = new RunLog();
  const resources = finish(kustomize({ files, log, isExact: true }, top));
  return { resources, problems: [...log.problems, ...log.unused], unfollowed: log.unfollowed };
}

/** The files that may bear on which builds there are, after those at `changed` came, went or changed. */
function* shapingAfter(
  before: SharedMap<SourceFile>,
  files: ProjectFiles,
  changed: readonly string[],
): Work<SharedMap<SourceFile>> {
  const changes = new Map<string, SourceFile | undefined>();
  for (const uri of changed) {
    const file = files.get(uri);
    if (file && mayShapeBuilds(file)) {
      changes.set(uri, file);
      // The plan is made in one step, so its files are read ahead.
      outlineOf(file);
    } else if (before.has(uri)) changes.set(uri, undefined);
    yield;
  }
  return yield* before.with(changes);
}

function* staleRuns({ runs }: Runs, changed: readonly string[], cameOrWent: readonly string[]): Work<Runs['runs']> {
  const stale = new Map<string, RunResult>();
  const holdsOne = (folder: string): boolean => cameOrWent.some((uri) => uri.startsWith(`${folder}/`));
  yield* visiting(runs, ([key, run]) => {
    const { reads, listings } = run.log;
    if (changed.some((uri) => reads.has(uri)) || (cameOrWent.length > 0 && [...listings].some(holdsOne)))
      stale.set(key, run);
  });
  return stale;
}

/**
 * How far an edit of one file reaches, each step farther than the one before: the runs that read it; the deployers
 * that they give; any run, though the same folders are built; the plan.
 */
const REACH = { readers: 0, deployers: 1, runs: 2, plan: 3 } as const;

function reachOf(uri: string, state: State, shaping: State['shaping']): number {
  const old = state.shaping.get(uri);
  const fresh = shaping.get(uri);
  if (state.plan.reads.has(uri)) return REACH.plan;
  if (old === fresh || hasSameOutline(old, fresh)) return REACH.readers;
  if (!hasSameWiring(old, fresh)) return REACH.plan;
  // No run reads the file of a deployer at the top of its tree, nor one with variables that nothing includes.
  return [old, fresh].some(mayHoldVariables) || state.topDeployerUris.has(uri) ? REACH.runs : REACH.deployers;
}

const topDeployerUris = (results: readonly RunResult[]): Set<string> =>
  new Set(results.flatMap(({ id, owner }) => (owner && (owner.parent ?? id) === id ? owner.resource.chunk.uri : [])));

function buildsFrom(state: State): Builds {
  const patchFiles = new Set(state.plan.patchFiles);
  for (const { log } of state.results.values()) for (const uri of log.patchFiles) patchFiles.add(uri);
  const builds = { all: [...state.builds.values()], patchFiles };
  states.set(builds, state);
  return builds;
}

/** `changed` holds the URIs of the files that came, went or changed since `before`. */
export function* updateBuilds(before: Builds, files: ProjectFiles, changed: readonly string[]): Work<Builds> {
  const state = states.get(before);
  const shaping = yield* shapingAfter(state?.shaping ?? NO_FILES, files, changed);
  if (shaping === NO_FILES) return before;

  const cameOrWent = state ? changed.filter((uri) => !files.get(uri) || !state.files.get(uri)) : changed;
  const known = cameOrWent.length > 0 ? undefined : state;
  const reach = known ? changed.reduce((most, uri) => Math.max(most, reachOf(uri, known, shaping)), 0) : REACH.plan;
  const stale = state ? yield* staleRuns(state, changed, cameOrWent) : new Map<string, RunResult>();
  if (reach === REACH.readers && shaping === state?.shaping && stale.size === 0) return before;

  const earlier = new Map(state?.runs);
  for (const key of stale.keys()) earlier.delete(key);
  const isPlanCurrent = reach === REACH.readers && known?.isPlanCurrent === true;
  const local = known && reach <= REACH.deployers && (yield* runStale(files, known.plan, known, stale, earlier));
  if (local) {
    // Every run keeps the sources that it had.
    const builds = buildsOf([...local.results.values()], known.variants, files.roots, known);
    return buildsFrom({ ...known, ...local, files, shaping, isPlanCurrent, builds });
  }

  const sorted = (): SourceFile[] => [...shaping.values()].sort((one, other) => (one.uri < other.uri ? -1 : 1));
  const alike = reach < REACH.plan ? known?.plan : undefined;
  const plan = (isPlanCurrent && alike) || new BuildPlan(files, sorted(), known?.plan.foundPaths, alike);
  const { results, runs } = yield* runAll(files, plan, earlier);
  const all = [...results.values()];
  const variants = variantsAmong(all);
  const builds = buildsOf(all, variants, files.roots, state);
  return buildsFrom({
    files,
    shaping,
    plan,
    isPlanCurrent: true,
    results,
    runs,
    variants,
    builds,
    topDeployerUris: topDeployerUris(all),
  });
}
