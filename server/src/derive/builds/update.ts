// After an edit that leaves the builds where they are, runs only those that it reaches.
import { cached } from '../../text/cached';
import type { Work } from '../../text/work';
import type { BuiltResource } from './build';
import type { Runs } from './order';
import type { BuildPlan } from './plan';
import { isSameResource, ownedInputs, ownerOf, runOnce, type Inputs, type RunResult } from './run';
import { deployerOf, type Deployer } from '../gitops/deployers';
import { variableSourcesOf } from '../gitops/variables';
import { idOf } from '../kustomize/resources';
import { textAt } from '../kustomize/trees';
import type { ProjectFiles } from '../project-files';

/** All that decides which builds a deployer starts, and when. */
function placementOf(deployer: Deployer, plan: BuildPlan): string {
  const { tool, name, namespace, resource } = deployer;
  const folders = plan.targetsOf(deployer).map(({ folder }) => folder);
  const variables = variableSourcesOf(deployer).map((source) => [textAt(source, 'kind'), textAt(source, 'name')]);
  return JSON.stringify([tool, name, namespace, resource.chunk.uri, folders, variables]);
}

/** The new inputs of the build of a deployer that `parent` gives anew. Undefined if more than its options changed. */
function redeployed(
  plan: BuildPlan,
  { results }: Runs,
  parent: string,
  old: BuiltResource,
  fresh: BuiltResource,
): Inputs | undefined {
  const was = deployerOf(old);
  const is = deployerOf(fresh);
  if (!was || !is || placementOf(was, plan) !== placementOf(is, plan)) return undefined;
  const [own, another] = [...results.values()].filter(
    ({ owner }) => owner?.parent === parent && owner.name === was.name && isSameResource(owner.resource, old),
  );
  if (!own || another || own.id === parent) return undefined;
  return ownedInputs(own.id, ownerOf(is, parent), plan.targetsOf(is), own.variableSources);
}

function hasSameSources({ log: one }: RunResult, { log: other }: RunResult): boolean {
  if (one.sources.size !== other.sources.size) return false;
  for (const [uri, isOfComponent] of one.sources) if (other.sources.get(uri) !== isOfComponent) return false;
  return true;
}

const variableNamesIn = cached(
  ({ runs }: Runs) =>
    new Set(
      [...runs.values()]
        .flatMap(({ owner }) => (owner ? variableSourcesOf(owner) : []))
        .map((source) => textAt(source, 'name')),
    ),
);

function hasSameEffects(one: RunResult, other: RunResult, all: Runs): boolean {
  const onlyIn = (run: RunResult, than: RunResult): BuiltResource[] =>
    run.variables.filter((resource, index) => !isSameResource(resource, than.variables[index]));
  return (
    hasSameSources(one, other) &&
    one.deploying.length === other.deploying.length &&
    ![...onlyIn(one, other), ...onlyIn(other, one)].some(({ node }) => variableNamesIn(all).has(idOf(node).name))
  );
}

/** Undefined if what they give bears on other builds. Whatever was run is added to `earlier`. */
export function* runStale(
  files: ProjectFiles,
  plan: BuildPlan,
  before: Runs,
  stale: ReadonlyMap<string, RunResult>,
  earlier: Map<string, RunResult>,
): Work<Runs | undefined> {
  const results = new Map(before.results);
  const runs = new Map(before.runs);
  const due = new Map<string, Inputs>(stale);
  for (const [key, inputs] of due) {
    const old = before.results.get(key);
    if (!old || old !== before.runs.get(key)) return undefined;
    const fresh = yield* runOnce(files, inputs);
    for (const map of [results, runs, earlier]) map.set(key, fresh);
    if (!hasSameEffects(old, fresh, before)) return undefined;
    for (const [index, was] of old.deploying.entries()) {
      const is = fresh.deploying[index] as BuiltResource;
      if (isSameResource(was, is)) continue;
      const next = redeployed(plan, before, key, was, is);
      if (!next || due.has(next.id)) return undefined;
      due.set(next.id, next);
    }
  }
  return { results, runs };
}
