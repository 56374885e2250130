// Chooses the safe route for a finding.
import type { JudgedRefusal } from '../../account/outcome';
import { resizeOf } from '../../account/refusals';
import { KIND_INFO } from '../../catalog/kinds';
import { templatesOf } from '../../model/objects';
import { CLAIM, VOLUME } from '../../workspace/keys';
import type { ChangeContext, ChangeFinding } from './finding';
import {
  addBeside,
  allowExpansion,
  copyClaim,
  growTemplate,
  keepData,
  rebindClaim,
  replaceObject,
  replaceStatefulSet,
  replaceVolume,
  type Route,
} from './routes';

function routePastRefusal(refusal: JudgedRefusal): Route | undefined {
  const { steps, reason, className, likelihood, edit } = refusal;
  const { before, after } = edit;
  if (reason === 'unbinds') return undefined;
  if (reason === 'shrinks') return copyClaim(before, after, 'Move a claim to a smaller volume');
  if (reason === 'grows' && className !== undefined) return allowExpansion(className);
  if (reason === 'grows') return likelihood === 'unlikely' ? undefined : copyClaim(before, after, 'Move a claim to a larger volume');
  if (after.kind === 'StatefulSet') {
    const template = templatesOf(after).find(({ root }) => root.key === steps[2]);
    return template && resizeOf(refusal) > 0 ? growTemplate(template, after) : replaceStatefulSet(after);
  }
  if (after.kind === CLAIM) {
    if (steps[0] === 'metadata' || steps[1] === 'storageClassName') {
      if (refusal.now !== undefined) return copyClaim(before, after, 'Move a claim to another class');
    } else if (steps[1] === 'volumeMode' || (steps[1] === 'volumeName' && refusal.now !== undefined)) {
      return copyClaim(before, after, 'Move a claim to another volume');
    }
    return rebindClaim(before, after);
  }
  if (after.kind === VOLUME) return replaceVolume(before);
  // The controllers write these, and deleting one detaches disks or hides a node's drivers.
  if (after.kind === 'VolumeAttachment' || after.kind === 'CSINode') return undefined;
  return KIND_INFO.get(after.kind)?.holdsData || after.kind === 'VolumeAttributesClass'
    ? addBeside(before)
    : replaceObject(before);
}

/** `findings` are shown as one: they have the same rule and place, and each is about another object. */
export function routeFor(findings: readonly ChangeFinding[], _context: ChangeContext): Route | undefined {
  const [{ outcome, refusal, claims }] = findings as [ChangeFinding];
  const { before, after, action, change, cause, holdsData } = outcome;
  if (refusal) return routePastRefusal(refusal);
  if (claims) return rebindClaim(claims.from, claims.to);
  if (!before || !holdsData) return undefined;
  if (change === 'rename' && after && before.kind === CLAIM) return rebindClaim(before, after);
  if (change === 'rename' && before.kind === VOLUME) return replaceVolume(before);
  const isDeleted = action === 'deleted' || action === 'recreated';
  return isDeleted || outcome.isDump ? keepData(before, change === 'namespace' ? undefined : cause?.tool) : undefined;
}
