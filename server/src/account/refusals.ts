// Which parts of an update the API server or an operator refuses, and how sure that is.
import { updateRuleAt, type Steps } from '../catalog/kinds';
import { Quantity } from '../catalog/quantity';
import { defaultClassOf } from '../cluster/binding/claim-class';
import { volumeOf } from '../cluster/updates/reclaim';
import { refusalsOf, type ObjectUpdate, type UpdateRefusal } from '../cluster/updates/refusals';
import { isList, isMap, valueAt } from '../cluster/updates/values';
import { declarationOf } from '../derive/declarations/declaration';
import type { OperatorEffect } from '../derive/declarations/operators';
import { hasDoubt } from '../model/certainty';
import { pathBelow } from '../model/field';
import { fieldAt } from '../model/field-steps';
import { templatesOf, type KubeObject } from '../model/objects';
import { listed, quoted } from '../text/wording';
import { CLAIM } from '../workspace/keys';
import { judgeGrowth, type GrowthJudgement } from './growth';
import type { JudgedRefusal, Mistake } from './outcome';
import type { Comparison } from './sides';
import { nounOf, shown } from './wording';

const pathOf = (steps: Steps): string => steps.reduce<string>(pathBelow, '');

/** 1 if a claim or a claim template asks for more, -1 if for less, and else 0. */
export function resizeOf({ was, now, steps }: UpdateRefusal): number {
  const isSize = was instanceof Quantity && now instanceof Quantity && steps.includes('requests');
  return isSize ? Math.sign(now.compare(was)) : 0;
}

const templateNames = (set: KubeObject): string[] =>
  set.root.at('spec.volumeClaimTemplates').items.flatMap((item) => item.at('metadata.name').string ?? []);

/** The claims that a StatefulSet would no longer use. */
function templatesLeftBehind({ before, after }: ObjectUpdate): string {
  const kept = templateNames(after);
  const left = templateNames(before).filter((name) => !kept.includes(name));
  if (left.length === 0) return '';
  const claims = left.map((name) => quoted(`${name}-${before.name}-N`));
  return ` If it is recreated like this, its pods start without their data, which stays behind in the claims ${listed(claims, 'and')}.`;
}

function whatChanged({ after }: ObjectUpdate, { steps, was, now, reason }: UpdateRefusal): string {
  const rule = updateRuleAt(after.kind, steps);
  const isTemplateList = steps.at(-1) === 'volumeClaimTemplates' && isList(was);
  const old = isTemplateList ? was.map((template) => valueAt(template, 'metadata', 'name') ?? '') : was;
  const field = fieldAt(after.root, steps).span.origin?.path;
  const path = after.declaredBy && field && now !== undefined ? field : pathOf(steps);
  const change = `${path} was ${shown(old)}${now === undefined ? ' and is now unset' : ''}`;
  if (was === undefined && isMap(now) && now.size === 0 && after.kind === 'StorageClass')
    return 'The class is stored without parameters, and the server takes {} for a change of them, so the update is refused. Leave the key out.';
  if (reason === 'unbound') return `${change}, and cannot change until the claim is bound.`;
  if (reason === 'unset') return `${change}. It cannot be unset once it is in effect.`;
  if (declarationOf(after)?.by === 'operator')
    return `${change}, and cannot change in a claim that exists. The operator may refuse it, ignore it or replace the claim.`;
  const fixed = rule && after.kind !== CLAIM && rule.steps.length < steps.length ? rule.steps.at(-1) : undefined;
  const what = fixed && fixed !== '[]' ? `Nothing in ${fixed} can change` : 'It cannot change';
  return `${change}. ${what} in an existing ${nounOf(after)}, so the update is refused.`;
}

/** Whether the files show that the cluster has already filled in the very value that is now written. */
function repeatsCluster(
  { before, after }: ObjectUpdate,
  { steps, now }: UpdateRefusal,
  { earlier, current }: Comparison,
): boolean {
  const lookups = [earlier.lookupFrom(before), current.lookupFrom(after)];
  if (steps[1] === 'storageClassName')
    return lookups.some((lookup) => now !== undefined && defaultClassOf(lookup)?.name === now);
  return steps[1] === 'volumeName' && lookups.some((lookup) => volumeOf(before, lookup)?.name === now);
}

/** What the table of operators says of this part of an edit. */
export function operatorEffectOf({ after }: ObjectUpdate, refusal: UpdateRefusal): OperatorEffect | undefined {
  const effects = declarationOf(after)?.effects;
  const resize = resizeOf(refusal);
  if (resize !== 0) return resize > 0 ? effects?.growth : effects?.shrinking;
  return refusal.steps.at(-1) === 'storageClassName' ? effects?.classChange : effects?.otherChange;
}

/** An edit that an operator ignores does not do what its author meant, unless a setting asks for just that. */
function likelihoodUnder({ effect, setting }: OperatorEffect, isGrowth: boolean): GrowthJudgement['likelihood'] {
  if (effect === 'refuses') return 'likely';
  return effect === 'migrates' || (isGrowth && setting?.present) ? 'unlikely' : 'possible';
}

function judge(edit: ObjectUpdate, refusal: UpdateRefusal, comparison: Comparison): GrowthJudgement | undefined {
  const { dependsOn, reason, steps, was, now } = refusal;
  const size = `The size was ${shown(was)}`;
  const operator = operatorEffectOf(edit, refusal);
  if (operator && operator.effect !== 'applies') {
    const change = resizeOf(refusal) === 0 ? `${String(steps.at(-1))} was ${shown(was)}` : size;
    return { text: `${change}. ${operator.reason}`, likelihood: likelihoodUnder(operator, resizeOf(refusal) > 0) };
  }
  if (reason === 'grows') return judgeGrowth(edit, size, comparison);
  // Git does not show whether the earlier commit was itself refused.
  const unlessReverted =
    edit.isDump || resizeOf(refusal) >= 0 ? '' : ` It is accepted only if ${shown(was)} was never applied.`;
  if (reason === 'shrinks')
    return {
      text: `${size} and is now ${shown(now)}. A claim cannot shrink, so the update is refused.${unlessReverted}`,
      likelihood: 'certain',
    };
  if (reason === 'unbinds') {
    const text =
      'Once the claim is bound, an empty volumeName would clear the name of its volume, so the update is refused. Leave the key out.';
    return { text, likelihood: 'likely' };
  }
  if (dependsOn === 'cluster' && repeatsCluster(edit, refusal, comparison)) return undefined;
  if (dependsOn === 'cluster' && reason === 'immutable') {
    const text = `${pathOf(steps)} was unset. The cluster may have filled it in, and then refuses the update unless ${shown(now)} is the value that the claim has there.`;
    return { text, likelihood: 'possible' };
  }
  if (declarationOf(edit.after)?.by === 'operator' && edit.after.kind === 'StatefulSet' && resizeOf(refusal) > 0) {
    const text = `${size}. It goes into a StatefulSet's volumeClaimTemplates, so the claims that exist grow only if the operator grows them.`;
    return operator ? undefined : { text, likelihood: 'unlikely' };
  }
  const condition =
    dependsOn === 'chart' ? ' That holds unless the default that applies in its place is the same.' : '';
  const text = whatChanged(edit, refusal) + condition + unlessReverted + templatesLeftBehind(edit);
  return { text, likelihood: dependsOn === 'cluster' ? 'possible' : 'certain' };
}

function isJudged({ before, after }: ObjectUpdate): boolean {
  const { role, kind } = after;
  const declaration = declarationOf(after);
  // An operator replaces a class that it cannot update.
  if (declaration?.isTemporary || (declaration?.by === 'operator' && kind.endsWith('Class'))) return false;
  if (kind === 'StatefulSet') return templatesOf(before).length + templatesOf(after).length > 0;
  return role === 'storage';
}

function isUnsure(after: KubeObject): boolean {
  return hasDoubt(after, 'guess', 'not-installed', 'template') || declarationOf(after)?.by === 'operator';
}

const overlaps = (one: string, other: string): boolean => one.startsWith(other) || other.startsWith(one);

/** Judges the update of one object. `isAmbiguous` says that the baseline may be of another overlay's cluster. */
export function judgeUpdate(edit: ObjectUpdate, comparison: Comparison, isAmbiguous = false): JudgedRefusal[] {
  if (!isJudged(edit)) return [];
  const { before, after, isDump } = edit;
  const judged = refusalsOf(edit).flatMap((refusal): JudgedRefusal | [] => {
    const judgement = judge(edit, refusal, comparison);
    if (!judgement) return [];
    const isHedged = judgement.likelihood === 'certain' && (isAmbiguous || refusal.dependsOn || isUnsure(after));
    return { ...refusal, ...judgement, edit, likelihood: isHedged ? 'likely' : judgement.likelihood };
  });
  if (judged.length === 0) return [];
  const oldMistakes = isDump ? [] : comparison.mistakesOf(before);
  if (oldMistakes.some(({ type }) => type === 'name')) return [];
  const mistakes = comparison.mistakesOf(after);
  const unexplained = judged.filter(({ steps }) => {
    const at = fieldAt(after.root, steps);
    const was = fieldAt(before.root, steps);
    // A key that seems to come or go may be the misspelt or misplaced one. The object's own findings say more.
    const explains = (isWritten: boolean) => (mistake: Mistake) => !isWritten || overlaps(mistake.path, at.path);
    return !mistakes.some(explains(at.present)) && !oldMistakes.some(explains(was.present));
  });
  if (!oldMistakes.some(({ type }) => type === 'value')) return unexplained;
  const hedge = ' That holds if the object exists, although its earlier manifest is invalid.';
  return unexplained.map((refusal) => ({
    ...refusal,
    text: refusal.text + hedge,
    likelihood: refusal.likelihood === 'certain' ? 'likely' : refusal.likelihood,
  }));
}
