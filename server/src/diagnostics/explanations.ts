// What a status means, in the light of what the rules have found on its object.
import type { Release } from '../catalog/releases';
import type { KubeObject } from '../model/objects';
import { analyse, type OwnStatus } from '../status/analyse';
import type { Explanation } from '../status/explanation';
import { phaseOf } from '../status/fields';
import { explain } from '../status/incidents';
import { reportOnPasted } from '../status/pasted/report';
import type { StatusReport } from '../status/report';
import { cached } from '../text/cached';
import { memoize, type Memo } from '../workspace/memoize';
import type { FileView } from '../workspace/view';
import type { Workspace } from '../workspace/workspace';
import { findingsFor } from './object-findings';

const byRelease = new Map<Release, (workspace: Workspace, object: KubeObject) => Memo<OwnStatus>>();
/** The findings rest on all that the status does, so it is good for as long as they are. */
const byFindings = new WeakMap<Memo<unknown>, OwnStatus>();

const isPending = cached((claim: KubeObject): boolean => phaseOf(claim) === 'Pending');

function statusOf(file: FileView, object: KubeObject): OwnStatus {
  const { workspace, release } = file;
  // Only a Pending claim can have another rule's finding for its cause.
  if (object.kind === 'PersistentVolumeClaim' && isPending(object)) {
    const findings = findingsFor(file)(workspace, object);
    const status =
      byFindings.get(findings) ??
      analyse(object, { lookup: workspace.lookupFrom(object), release, earlier: findings.value });
    byFindings.set(findings, status);
    return status;
  }
  const analysed = byRelease.get(release) ?? memoize((subject, lookup) => analyse(subject, { lookup, release }));
  byRelease.set(release, analysed);
  return analysed(workspace, object).value;
}

/** Undefined for a manifest, and for a pod that storage does not hold up. */
export function explanationOf(file: FileView, object: KubeObject): Explanation | undefined {
  const { workspace } = file;
  return explain(workspace.applied(object), { workspace, statusOf: (subject) => statusOf(file, subject) });
}

export const statusReport = (files: readonly FileView[]): StatusReport => reportOnPasted(files, explanationOf);
