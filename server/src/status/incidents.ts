// An object's own issues, weighed against those of the objects that it is chained to.
import type { KubeObject } from '../model/objects';
import { cached } from '../text/cached';
import { memoize } from '../workspace/memoize';
import type { Workspace } from '../workspace/workspace';
import { canBeExplained, type OwnStatus } from './analyse';
import { chainOf } from './chain';
import type { StuckCause, Explanation, StatusIssue } from './explanation';
import { isDeleting } from './fields';
import { isUntouchedSnapshot } from './snapshot';
import { titleOf } from './words';

export interface StatusSource {
  readonly workspace: Workspace;
  readonly statusOf: (object: KubeObject) => OwnStatus;
}

const chains = memoize(chainOf);

/** The names of these say nothing to a reader. */
const HOLDERS = new Map([
  ['VolumeAttachment', 'its VolumeAttachment'],
  ['Event', 'a pod'],
]);

const isTold = ({ isConsequence, severity }: StatusIssue): boolean => !isConsequence && severity !== 'hint';

/** Stuck outranks waiting, and a cause its symptom. */
const weightOf = ({ state, isSymptom }: StatusIssue): number => (state === 'stuck' ? 2 : 0) + (isSymptom ? 0 : 1);

/** Without a status, a manifest can have faults but no state. */
export const hasState = cached(
  (object: KubeObject): boolean =>
    object.kind === 'Event' ||
    object.root.get('status').entries.length > 0 ||
    isDeleting(object) ||
    isUntouchedSnapshot(object),
);

function causesOf(object: KubeObject, { workspace, statusOf }: StatusSource): StuckCause[] {
  const causes = chains(workspace, object)
    .value.filter(hasState)
    .flatMap((other) =>
      statusOf(other).issues.flatMap((issue) =>
        isTold(issue) && issue.affects?.includes(object) ? { object: other, issue } : [],
      ),
    );
  const heaviest = Math.max(...causes.map(({ issue }) => weightOf(issue)));
  return causes.filter(({ issue }) => weightOf(issue) === heaviest);
}

export function explain(object: KubeObject, source: StatusSource): Explanation | undefined {
  if (!canBeExplained(object) || !hasState(object)) return undefined;
  const own = source.statusOf(object);
  const causes = causesOf(object, source);
  const [cause] = causes;
  const isOutweighed = (issue: StatusIssue): boolean =>
    issue.isSymptom === true && cause !== undefined && weightOf(cause.issue) > weightOf(issue);
  const issues = own.issues.filter((issue) => isTold(issue) && !isOutweighed(issue));
  const [first, ...others] = issues;
  if (cause && !first) {
    const { state, headline } = cause.issue;
    const holder = HOLDERS.get(cause.object.kind) ?? titleOf(cause.object);
    return { state, issues, causes, headline: `Held up by ${holder}. ${headline}` };
  }
  if (!first) {
    const { headline, steps, note } = own.healthy?.(object) ?? {};
    return headline === undefined ? undefined : { state: 'healthy', headline, steps, note, issues, causes };
  }
  return {
    state: first.state,
    issues,
    causes,
    headline: others.length > 0 ? `${first.headline} (and ${others.length} more)` : first.headline,
  };
}
