// What an edit breaks in the builds. Rule fixes, restoring fixes and renames are all held to it.
import type { Build, BuildProblem } from '../../derive/builds/build';
import type { Workspace } from '../../workspace/workspace';

// These say that a build is not followed or could be tidier, and not that it goes wrong.
const HARMLESS = new Set(['build-not-followed', 'unread-variable']);

// An edit moves offsets and changes the names in messages, so neither tells one problem from another.
const keyOf = ({ code, at }: BuildProblem): string => `${code} ${at.origin?.chunk.uri} ${at.origin?.path}`;

function addedProblems(build: Build, earlier: readonly Build[]): BuildProblem[] {
  const allowed = new Map<string, number>();
  for (const key of earlier.flatMap(({ problems }) => problems.map(keyOf)))
    allowed.set(key, (allowed.get(key) ?? 0) + 1);
  return build.problems.filter((problem) => {
    const left = allowed.get(keyOf(problem)) ?? 0;
    allowed.set(keyOf(problem), left - 1);
    return left <= 0 && !HARMLESS.has(problem.code);
  });
}

/** The failures and the patches that match nothing which `after` has, and none of `earlier`. */
export function newBuildProblems(after: Workspace, ...earlier: Workspace[]): BuildProblem[] {
  const byId = earlier.map(({ builds }) => new Map(builds.map((build) => [build.id, build])));
  return after.builds.flatMap((build) => {
    const versions = byId.flatMap((builds) => builds.get(build.id) ?? []);
    return versions.includes(build) ? [] : addedProblems(build, versions);
  });
}
