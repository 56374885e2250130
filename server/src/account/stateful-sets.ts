// The claims of a StatefulSet, which outlive it unless its retention policy says otherwise.
import { writtenNameOf } from '../cluster/updates/identity';
import { declarationOf } from '../derive/declarations/declaration';
import { templatesOf, type KubeObject } from '../model/objects';
import type { Applied } from './applied';
import { fateFrom, withText, type Fate } from './fates';
import { operatorRuling } from './rulings';
import { retentionOf } from './safeguards';

/** The claims of any further replicas share the fate of these, but are not listed. */
const MAX_REPLICAS = 1000;

export interface SetClaim {
  /** The template, under the name of the claim. */
  readonly claim: KubeObject;
  readonly template: string;
  readonly ordinal: number;
}

/** Undefined where a template, a variable or a chart decides it. */
function ordinalsOf({ root }: KubeObject): { first: number; count: number | undefined } {
  const replicas = root.at('spec.replicas');
  return { first: root.at('spec.ordinals.start').integer ?? 0, count: replicas.absent ? 1 : replicas.integer };
}

export const claimTemplatesOf = (set: KubeObject): KubeObject[] =>
  set.kind === 'StatefulSet' ? templatesOf(set).filter(({ root }) => root.parent?.key === 'volumeClaimTemplates') : [];

/** A set with no replicas may have had some, so its first claims count. */
export function claimsOf(set: KubeObject): SetClaim[] {
  const { first, count = 1 } = ordinalsOf(set);
  const length = Math.min(Math.max(count, 1), MAX_REPLICAS);
  return claimTemplatesOf(set).flatMap((written) => {
    const template = writtenNameOf(written);
    return Array.from({ length }, (_, index) => {
      const ordinal = first + index;
      return { claim: { ...written, name: `${template}-${writtenNameOf(set)}-${ordinal}` }, template, ordinal };
    });
  });
}

/** What a StatefulSet's own fate means for its claims. */
export function fateOfClaims(set: Applied, fate: Fate, isReplaced: boolean): Fate | undefined {
  const policy = retentionOf(set, 'whenDeleted');
  const isRuledByOperator = fate.cause.tool === 'operator' && fate.isCertain;
  if (fate.action !== 'deleted' || fate.change === 'namespace' || isRuledByOperator) return fate;
  if (policy.string === 'Delete' || policy.isPlaceholder) {
    const text = `Its StatefulSet has whenDeleted: Delete, so its claims go with that. ${fate.cause.text}`;
    return { ...withText(fate, text), isCertain: fate.isCertain && !policy.isPlaceholder };
  }
  if (isReplaced) return undefined;
  const text = 'Its StatefulSet goes, but leaves its claims, since it does not have whenDeleted: Delete.';
  return { ...fate, action: 'left-behind', isCertain: true, cause: { tool: 'kubernetes', setting: policy, text } };
}

/** For a claim whose pod no longer runs. Undefined if it still does. */
export function fateOnScaling(before: Applied, after: Applied, ordinal: number): Fate | undefined {
  const was = ordinalsOf(before.object as KubeObject);
  const { first, count } = ordinalsOf(after.object as KubeObject);
  const isRunning = ordinal >= first && (count === undefined || ordinal < first + count);
  if (isRunning || was.count === 0) return undefined;
  const path = first === was.first ? 'spec.replicas' : 'spec.ordinals.start';
  const common = {
    change: 'scale-down',
    isForGood: true,
    trigger: { at: after.root.at(path), was: before.root.at(path) },
  } as const;
  if (after.object && declarationOf(after.object)?.effects?.scaleDown)
    return { ...fateFrom(operatorRuling(before, 'scaleDown', after)), ...common };
  const unset = after.root.at('spec.replicas').present ? '' : ' and is now unset, which means 1';
  const edit = first === was.first ? `replicas was ${was.count ?? 1}${unset}` : `ordinals.start was ${was.first}`;
  // The new policy arrives with the new number of replicas.
  const setting = retentionOf(after, 'whenScaled');
  const isDeleted = setting.string === 'Delete' || setting.isPlaceholder;
  const effect = isDeleted
    ? 'With whenScaled: Delete, the claims of the pods that stop are deleted.'
    : 'The claims of the pods that stop stay, since the StatefulSet does not have whenScaled: Delete.';
  const cause = { tool: 'kubernetes', setting, text: `${edit}. ${effect}` } as const;
  return { ...common, action: isDeleted ? 'deleted' : 'left-behind', cause, isCertain: !setting.isPlaceholder };
}
