// Reports each issue of a status as a diagnostic.
import { isPatch } from '../model/certainty';
import type { KubeObject } from '../model/objects';
import type { FindingInput, RelationCheck, RuleGroup, Severity } from '../rules/rule';
import { analyse, EXPLAINED_KINDS } from './analyse';
import { attachmentRules } from './attachments/attachment';
import { attachmentLinkRules } from './attachments/links';
import { attachmentName } from './attachments/name';
import { claimRules } from './claims/claim';
import { claimLost } from './claims/lost';
import { classRules } from './claims/missing-class';
import { modifyRules } from './claims/modify';
import { noVolumeFits } from './claims/no-volume';
import { claimPending } from './claims/pending';
import { provisioningFailed } from './claims/provisioning';
import { resizeRules } from './claims/resize';
import { resizeNotStarted } from './claims/resize-not-started';
import { crowded } from './crowded';
import { registrationRules } from './driver-registration';
import { errorMessageRules } from './error-messages';
import { storageWarning } from './other-warnings';
import type { StatusIssue } from './explanation';
import { claimNotFound } from './pods/missing-claim';
import { mountFailed } from './pods/mounting';
import { noNodeFitsVolume } from './pods/node-affinity';
import { nodeLimitRules } from './pods/node-limits';
import { quotaRules } from './pods/quota';
import { schedulingRules } from './pods/scheduling';
import { snapshotRules } from './snapshot';
import { unattachableAccessModes } from './volumes/access-modes';
import { volumeRules } from './volumes/volume';

function toFinding(
  subject: KubeObject,
  { at, on, cause, next: [action], evidence = [], fixes }: StatusIssue,
  severity: Severity,
): FindingInput {
  const related = evidence.flatMap((item) =>
    item && item.object !== subject && item.at.present
      ? { ...item, message: `${item.object.kind}: ${item.at.path}` }
      : [],
  );
  const message = [cause, action?.risk && `Can lose data: ${action.risk}`, action?.text].filter(Boolean).join(' ');
  // A patch sets a state on purpose, so that state is explained and not held against it.
  return { at, on, message, related, fixes, severity: isPatch(subject) && severity === 'warning' ? 'info' : severity };
}

const explainedStatus: RelationCheck = {
  rules: [
    claimPending,
    ...classRules,
    noVolumeFits,
    provisioningFailed,
    claimLost,
    ...claimRules,
    resizeNotStarted,
    ...resizeRules,
    ...modifyRules,
    ...volumeRules,
    unattachableAccessModes,
    ...attachmentRules,
    attachmentName,
    ...attachmentLinkRules,
    ...registrationRules,
    claimNotFound,
    ...quotaRules,
    noNodeFitsVolume,
    ...nodeLimitRules,
    ...schedulingRules,
    mountFailed,
    ...snapshotRules,
    ...errorMessageRules,
    storageWarning,
  ],
  kinds: EXPLAINED_KINDS,
  run(object, context) {
    for (const issue of analyse(object, context).issues) {
      const { rule, state, severity = state === 'stuck' ? 'warning' : 'info' } = issue;
      if (severity !== 'none') context.report(rule, toFinding(object, issue, severity));
    }
  },
};

export const statusRules: RuleGroup = { title: 'Status', checks: [], relationChecks: [explainedStatus, crowded] };
