// One object -> the issues that its own status shows.
import type { KubeObject } from '../model/objects';
import { analyseAttachment } from './attachments/attachment';
import { analyseClaim } from './claims/claim';
import type { ExplainContext, StatusAnalysis, StatusIssue } from './explanation';
import { analyseEvent } from './pods/lone-event';
import { analysePod } from './pods/pod';
import { analyseStatefulSet } from './pods/quota';
import { analyseSnapshot } from './snapshot';
import { analyseVolume } from './volumes/volume';

const ANALYSERS = new Map<string, (object: KubeObject, context: ExplainContext) => StatusAnalysis>([
  ['PersistentVolumeClaim', analyseClaim],
  ['PersistentVolume', analyseVolume],
  ['VolumeAttachment', analyseAttachment],
  ['VolumeSnapshot', analyseSnapshot],
  ['VolumeSnapshotContent', analyseSnapshot],
  ['VolumeGroupSnapshot', analyseSnapshot],
  ['VolumeGroupSnapshotContent', analyseSnapshot],
  ['Pod', analysePod],
  ['StatefulSet', analyseStatefulSet],
  ['Event', analyseEvent],
]);

export const EXPLAINED_KINDS: readonly string[] = [...ANALYSERS.keys()];

export interface OwnStatus extends Pick<StatusAnalysis, 'healthy'> {
  /** The stuck ones first. */
  readonly issues: readonly StatusIssue[];
}

/** A claim template is no claim: a dumped StatefulSet shows its templates as Pending for ever. */
export const canBeExplained = ({ role, kind, chunk }: KubeObject): boolean =>
  (role === 'storage' || role === 'workload' || kind === 'Event') && ANALYSERS.has(kind) && !chunk.broken;

export function analyse(object: KubeObject, context: ExplainContext): OwnStatus {
  const analysis = canBeExplained(object) ? ANALYSERS.get(object.kind)?.(object, context) : undefined;
  const issues = analysis?.issues.filter((issue) => issue !== undefined) ?? [];
  return {
    issues: issues.sort((a, b) => Number(b.state === 'stuck') - Number(a.state === 'stuck')),
    healthy: analysis?.healthy,
  };
}
