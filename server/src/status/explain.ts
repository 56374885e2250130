// One object -> what its status means.
import type { Release } from '../catalog/releases';
import type { KubeObject } from '../model/objects';
import { memoize, type Memo } from '../workspace/memoize';
import type { FileView } from '../workspace/view';
import type { Workspace } from '../workspace/workspace';
import { readAttachment } from './attachment';
import { readClaim } from './claim';
import type { StatusIssue, Explanation, StatusAnalysis, ExplainContext } from './explanation';
import { isDeleting } from './fields';
import { readSnapshot } from './snapshot';
import { readVolume } from './volume';

const READERS = new Map<string, (object: KubeObject, around: ExplainContext) => StatusAnalysis>([
  ['PersistentVolumeClaim', readClaim],
  ['PersistentVolume', readVolume],
  ['VolumeAttachment', readAttachment],
  ['VolumeSnapshot', readSnapshot],
  ['VolumeSnapshotContent', readSnapshot],
]);

export const EXPLAINED_KINDS: readonly string[] = [...READERS.keys()];

/** A claim template is no claim: a dumped StatefulSet shows its templates as Pending for ever. */
export const canBeExplained = ({ role, kind, chunk }: KubeObject): boolean =>
  role === 'storage' && READERS.has(kind) && !chunk.broken;

/** The gravest first. */
export function issuesOf(
  object: KubeObject,
  around: ExplainContext,
): { issues: StatusIssue[]; calm: StatusAnalysis['calm'] } {
  const reading = canBeExplained(object) ? READERS.get(object.kind)?.(object, around) : undefined;
  const issues = reading?.issues.flatMap((issue) => issue ?? []) ?? [];
  return {
    issues: issues.sort((a, b) => Number(b.state === 'stuck') - Number(a.state === 'stuck')),
    calm: reading?.calm,
  };
}

function explain(object: KubeObject, around: ExplainContext): Explanation | undefined {
  const { issues: all, calm } = issuesOf(object, around);
  const issues = all.filter(({ isConsequence, severity }) => !isConsequence && severity !== 'hint');
  const [first, ...others] = issues;
  if (!first) return calm && { ...calm, state: 'healthy', issues };
  return {
    state: first.state,
    headline: others.length > 0 ? `${first.headline} (and ${others.length} more)` : first.headline,
    issues,
  };
}

const explainers = new Map<Release, (workspace: Workspace, object: KubeObject) => Memo<Explanation | undefined>>();

/** Undefined for a manifest: without a status it can have faults, but no state. */
export function explanationOf({ workspace, release }: FileView, object: KubeObject): Explanation | undefined {
  if (!canBeExplained(object) || (object.root.get('status').entries.length === 0 && !isDeleting(object)))
    return undefined;
  const explainer = explainers.get(release) ?? memoize((subject, lookup) => explain(subject, { lookup, release }));
  explainers.set(release, explainer);
  return explainer(workspace, workspace.applied(object)).value;
}
