// Finds a project's builds, and keeps them current.
import type { SourceFile } from '../model/source-file';
import { isSameList } from '../text/lists';
import { fileNameOf } from '../text/uris';
import { finish, type Work } from '../text/work';
import type { Build, BuildProblem, Builds, BuiltResource } from './build';
import { runAll, type Runs } from './build-order';
import { BuildPlan, hasSameOutline, hasSameWiring, mayHoldVariables, mayShapeBuilds, outlineOf } from './build-plan';
import type { RunResult } from './build-run';
import { runStale } from './build-update';
import { titleOf } from './gitops/deployers';
import { kustomizationIn } from './kustomize/folders';
import { kustomize } from './kustomize/kustomize';
import { placeKey, RunLog } from './kustomize/run';
import type { ProjectFiles } from './project-files';

export { isKustomization, KUSTOMIZATION_NAMES } from './kustomize/folders';

export const NO_BUILDS: Builds = { all: [], patchFiles: new Set() };

interface State extends Runs {
  /** Only to tell which files existed. */
  readonly files: ProjectFiles;
  readonly shaping: ReadonlyMap<string, SourceFile>;
  readonly plan: BuildPlan;
  /** Else it is wired right, but has deployers as they were written before. */
  readonly isPlanCurrent: boolean;
  readonly variants: ReadonlySet<string>;
  readonly builds: ReadonlyMap<RunResult, Build>;
}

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
      const problems = [...log.problems, ...log.unused.filter((problem) => !isUsed(problem))];
      const isVariant = variants.has(id);
      const known = before?.builds.get(result);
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

/** `changed` holds the URIs of the files that came, went or changed since `before`. */
export function* updateBuilds(before: Builds, files: ProjectFiles, changed: readonly string[]): Work<Builds> {
  const state = states.get(before);
  const cameOrWent = changed.filter((uri) => !files.get(uri) || !state?.files.get(uri));
  let shaping: Map<string, SourceFile> | undefined;
  for (const uri of changed) {
    const file = files.get(uri);
    if (file && mayShapeBuilds(file)) (shaping ??= new Map(state?.shaping)).set(uri, file);
    else if (state?.shaping.has(uri)) (shaping ??= new Map(state.shaping)).delete(uri);
    // The plan is made in one step, so its files are read ahead.
    if (file && shaping?.has(uri)) outlineOf(file);
    yield;
  }
  const current = shaping ?? state?.shaping;
  if (!current) return before;

  const isStale = ({ log }: RunResult): boolean =>
    changed.some((uri) => log.reads.has(uri)) ||
    (cameOrWent.length > 0 &&
      [...log.listings].some((folder) => cameOrWent.some((uri) => uri.startsWith(`${folder}/`))));
  const [earlier, stale] = [new Map<string, RunResult>(), new Map<string, RunResult>()];
  for (const [key, run] of state?.runs ?? []) (isStale(run) ? stale : earlier).set(key, run);
  const leavesPlan = (uri: string): boolean => {
    const [old, fresh] = [state?.shaping.get(uri), current.get(uri)];
    return !state?.plan.reads.has(uri) && (old === fresh || hasSameOutline(old, fresh));
  };
  const keepsPlan = state && cameOrWent.length === 0 && changed.every(leavesPlan);
  if (keepsPlan && !shaping && stale.size === 0) return before;

  const sorted = (): SourceFile[] => [...current.values()].sort((one, other) => (one.uri < other.uri ? -1 : 1));
  const known = cameOrWent.length > 0 ? undefined : state?.plan;
  const keepsWiring = (uri: string): boolean =>
    leavesPlan(uri) || (!known?.reads.has(uri) && hasSameWiring(state?.shaping.get(uri), current.get(uri)));
  const alike = known && changed.every(keepsWiring) ? known : undefined;
  // No run reads the file of a deployer at the top of its tree, nor one with variables that nothing includes.
  const reachesOnlyReaders = (uri: string): boolean =>
    leavesPlan(uri) ||
    (![state?.shaping.get(uri), current.get(uri)].some(mayHoldVariables) &&
      !before.all.some(({ id, owner }) => owner?.resource.chunk.uri === uri && (owner.parent ?? id) === id));
  const isLocal = state && alike && changed.every(reachesOnlyReaders);
  const local = isLocal ? yield* runStale(files, alike, state, stale, earlier) : undefined;
  const isPlanCurrent = keepsPlan === true && state.isPlanCurrent;
  const kept = local || isPlanCurrent ? alike : undefined;
  const plan = kept ?? new BuildPlan(files, sorted(), known?.foundPaths, alike);
  const { results, runs } = local ?? (yield* runAll(files, plan, earlier));
  // A local update leaves every run with the sources that it had.
  const variants = local && state ? state.variants : variantsAmong([...results.values()]);
  const builds = buildsOf([...results.values()], variants, files.roots, state);
  const patchFiles = new Set([...plan.patchFiles, ...[...results.values()].flatMap(({ log }) => [...log.patchFiles])]);
  const after = { all: [...builds.values()], patchFiles };
  states.set(after, {
    files,
    shaping: current,
    plan,
    isPlanCurrent: isPlanCurrent || !kept,
    results,
    runs,
    variants,
    builds,
  });
  return after;
}
