// Finds a project's builds, and keeps them current.
import type { SourceFile } from '../model/source-file';
import { fileNameOf } from '../text/uris';
import type { Build, BuildProblem, Builds, BuiltResource } from './build';
import { BuildPlan, mayShapeBuilds } from './build-plan';
import { BuildRuns, type RunResult } from './build-runs';
import { titleOf } from './gitops/deployers';
import { kustomizationIn } from './kustomize/folders';
import { kustomize } from './kustomize/kustomize';
import { placeKey, RunLog } from './kustomize/run';
import type { ProjectFiles } from './project-files';

export { isKustomization, KUSTOMIZATION_NAMES } from './kustomize/folders';

export const NO_BUILDS: Builds = { all: [], patchFiles: new Set() };

interface State {
  /** Only to tell which files existed. */
  readonly files: ProjectFiles;
  readonly shaping: ReadonlyMap<string, SourceFile>;
  readonly plan: BuildPlan;
  readonly runs: ReadonlyMap<string, RunResult>;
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

/** A kustomization that turns out to be applied by a deployer, whose path was computed, is no build of its own. */
function runAll(files: ProjectFiles, plan: BuildPlan, earlier: ReadonlyMap<string, RunResult>): BuildRuns {
  const first = new BuildRuns(files, plan, earlier, (uri) => plan.included.has(uri));
  const applied = new Set<string>();
  for (const { owner, log } of first.results.values())
    for (const uri of owner ? log.sources.keys() : []) if (!plan.included.has(uri)) applied.add(uri);
  if (applied.size === 0) return first;
  const second = new BuildRuns(
    files,
    plan,
    new Map([...earlier, ...first.runs]),
    (uri) => plan.included.has(uri) || applied.has(uri),
  );
  for (const [key, run] of first.runs) if (!second.runs.has(key)) second.runs.set(key, run);
  return second;
}

const isSameList = <T>(one: readonly T[], other: readonly T[]): boolean =>
  one.length === other.length && one.every((item, index) => item === other[index]);

/** Adds what only all runs together show. */
function buildsOf(
  results: readonly RunResult[],
  roots: readonly string[],
  before: State | undefined,
): Map<RunResult, Build> {
  const users = new Map<string, number>();
  for (const { log } of results)
    for (const [uri, isOfComponent] of log.sources) if (!isOfComponent) users.set(uri, (users.get(uri) ?? 0) + 1);
  const isUsed = ({ at }: BuildProblem): boolean => {
    const key = placeKey(at);
    return results.some(({ log }) => log.used.has(key));
  };
  return new Map(
    results.map((result) => {
      const { id, folders, owner, resources, log } = result;
      const problems = [...log.problems, ...log.unused.filter((problem) => !isUsed(problem))];
      let isVariant = false;
      for (const [uri, isOfComponent] of log.sources) isVariant ||= !isOfComponent && users.get(uri) !== 1;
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
  const resources = kustomize({ files, log, isExact: true }, top);
  return { resources, problems: [...log.problems, ...log.unused], unfollowed: log.unfollowed };
}

/** `changed` holds the URIs of the files that came, went or changed since `before`. */
export function updateBuilds(before: Builds, files: ProjectFiles, changed: readonly string[]): Builds {
  const state = states.get(before);
  const cameOrWent = changed.filter((uri) => !files.get(uri) || !state?.files.get(uri));
  let shaping: Map<string, SourceFile> | undefined;
  for (const uri of changed) {
    const file = files.get(uri);
    if (file && mayShapeBuilds(file)) (shaping ??= new Map(state?.shaping)).set(uri, file);
    else if (state?.shaping.has(uri)) (shaping ??= new Map(state.shaping)).delete(uri);
  }
  const current = shaping ?? state?.shaping;
  if (!current) return before;

  const isStale = ({ log }: RunResult): boolean =>
    changed.some((uri) => log.reads.has(uri)) ||
    [...log.listings].some((folder) => cameOrWent.some((uri) => uri.startsWith(`${folder}/`)));
  const earlier = new Map([...(state?.runs ?? [])].filter(([, run]) => !isStale(run)));
  const keepsPlan = state && !shaping && cameOrWent.length === 0 && !changed.some((uri) => state.plan.reads.has(uri));
  if (keepsPlan && earlier.size === state.runs.size) return before;

  const sorted = (): SourceFile[] => [...current.values()].sort((one, other) => (one.uri < other.uri ? -1 : 1));
  const plan = keepsPlan ? state.plan : new BuildPlan(files, sorted());
  const { results, runs } = runAll(files, plan, earlier);
  const builds = buildsOf([...results.values()], files.roots, state);
  const patchFiles = new Set([...plan.patchFiles, ...[...results.values()].flatMap(({ log }) => [...log.patchFiles])]);
  const after = { all: [...builds.values()], patchFiles };
  states.set(after, { files, shaping: current, plan, runs, builds });
  return after;
}
