// Turns what is known of one object into its outcome, or those of a StatefulSet's claims.
import { KIND_INFO } from '../catalog/kinds';
import { ownPolicyOf, policyOf, type Policy } from '../cluster/updates/reclaim';
import { storedDifferences } from '../cluster/updates/refusals';
import { declarationOf } from '../derive/declarations/declaration';
import { classField, sizeField } from '../model/binding-spec';
import type { Field } from '../model/field';
import { isLive, type KubeObject } from '../model/objects';
import { describeOwner, ownersOf, type Applied } from './applied';
import { hasSameValues } from './content';
import type { Fate } from './fates';
import type { Action, Change, DataFate, JudgedRefusal, LostSafeguard, Outcome } from './outcome';
import type { Sides } from './sides';
import { claimsOf, fateOfClaims, fateOnScaling } from './stateful-sets';

/** All that is found out about one object of the baseline. */
export interface Facts {
  readonly before: Applied;
  /** Its current version, or the object that it is renamed to. */
  readonly after: Applied | undefined;
  readonly isRenamed: boolean;
  /** It is still written, though nothing applies it. */
  readonly isUnbuilt: boolean;
  readonly isDump: boolean;
  readonly cluster: string;
  readonly fate: Fate | undefined;
  readonly refusals: readonly JudgedRefusal[];
  /** Of the object, or of one claim of a StatefulSet. */
  readonly lostSafeguards: (before: KubeObject, after: KubeObject) => readonly LostSafeguard[];
}

export const stopsUpdate = ({ likelihood }: JudgedRefusal): boolean =>
  likelihood === 'certain' || likelihood === 'likely';

function holdsData(object: KubeObject): boolean {
  return KIND_INFO.get(object.kind)?.holdsData === true && !declarationOf(object)?.isTemporary;
}

/** A policy counts as Retain only if this edit leaves it so, and if the baseline has it already. */
function policyFor(object: KubeObject, { earlier, current }: Pick<Sides, 'earlier' | 'current'>): Policy | undefined {
  const was = policyOf(object, earlier.lookupFrom(object));
  // A dump may lack the classes that the files define.
  if (!was) return isLive(object) && !object.build ? policyOf(object, current.lookupFrom(object)) : undefined;
  const { holder } = was;
  // A volume keeps the policy that its class had when it was made.
  if (was.value !== 'Retain' || holder.kind.endsWith('Class')) return was;
  const now = ownPolicyOf(current.lookupFrom(holder).findUnique(holder.kind, holder.name));
  return now && now.value !== 'Retain' ? now : was;
}

export function dataUnder(policy: Policy | undefined): DataFate {
  if (!policy) return 'may-be-lost';
  return policy.value === 'Retain' ? 'retained' : 'lost';
}

function dataOf(before: KubeObject, fate: Fate | undefined, sides: Sides): Pick<Outcome, 'data' | 'policy'> {
  if (fate?.action === 'not-judged' && !fate.isOutsideEdit) return { data: 'may-be-lost' };
  if (fate?.action !== 'deleted') return { data: 'intact' };
  if (fate.isReplicated) return { data: 'replicated' };
  const policy = policyFor(before, sides);
  return { data: dataUnder(policy), policy };
}

function actionOf({ fate, refusals, after, isRenamed }: Facts, isEdited: boolean): Action {
  const continues = after !== undefined && !isRenamed;
  if (fate?.action === 'deleted') return continues && !fate.isForGood ? 'recreated' : 'deleted';
  if (fate?.isRefused || refusals.some(stopsUpdate)) return 'refused';
  if (fate?.action === 'kept' && isRenamed && !fate.isAbsent && after?.kind !== 'PersistentVolume')
    return 'left-behind';
  return fate?.action ?? (isEdited ? 'updated' : 'unchanged');
}

function changeOf({ fate, after, isRenamed }: Facts, isEdited: boolean): Change {
  if (isRenamed) return 'rename';
  if (!fate) return isEdited ? 'edit' : 'none';
  if (!after) return 'removal';
  return fate.change ?? 'handover';
}

function isUpdated({ isDump, fate }: Facts, before: KubeObject, after: KubeObject, sides: Sides): boolean {
  if (fate || (!isDump && hasSameValues(before.root.node, after.root.node))) return false;
  if (before.role !== 'storage') return !isDump;
  // A size or a class that is unknown or invalid differs from nothing, so here its text decides.
  const isRewritten = (was: Field, now: Field): boolean => !hasSameValues(was.node, now.node);
  if (!isDump && !sizeField(after).quantity && isRewritten(sizeField(before), sizeField(after))) return true;
  if (!isDump && classField(after).isPlaceholder && isRewritten(classField(before), classField(after))) return true;
  // The server stores `5120Mi` as it does `5Gi`, and a dump has all that the cluster filled in.
  return storedDifferences({ before, after, isDump, release: sides.releaseOf(after) }).found.length > 0;
}

function outcomeOf(facts: Facts, before: KubeObject, after: KubeObject | undefined, sides: Sides): Outcome {
  const { fate, refusals, isDump, cluster, isUnbuilt } = facts;
  const isEdited = after !== undefined && isUpdated(facts, before, after, sides);
  const action = actionOf(facts, isEdited);
  const hasData = holdsData(before);
  return {
    action,
    change: changeOf(facts, isEdited),
    cluster,
    before,
    after,
    isDump,
    isUnbuilt,
    refusals,
    holdsData: hasData,
    isCertain:
      action === 'refused' ? refusals.some(({ likelihood }) => likelihood === 'certain') : (fate?.isCertain ?? true),
    cause: fate?.cause,
    trigger: fate?.trigger,
    removed: fate?.removed,
    ...(hasData ? dataOf(before, fate, sides) : { data: 'intact' }),
    owners: ownersOf(facts.before).map(describeOwner),
    lostSafeguards: !after || fate?.action === 'deleted' || facts.isRenamed ? [] : facts.lostSafeguards(before, after),
  };
}

/** A StatefulSet that is created again is not refused, but its claims do not follow the new templates. */
function afterReplacement({ cause }: Fate, refusals: Facts['refusals']): Pick<Facts, 'fate' | 'refusals'> {
  const text = `${cause.text} Its claims stay as they are, since it does not have whenDeleted: Delete.`;
  return {
    fate: { action: 'kept', change: 'edit', isCertain: true, cause: { ...cause, text } },
    refusals: refusals
      .filter(({ steps }) => steps.includes('volumeClaimTemplates'))
      .map((refusal) => ({ ...refusal, likelihood: 'possible', text })),
  };
}

function claimOutcomes(facts: Facts, sides: Sides): Outcome[] {
  const { before, after, isRenamed } = facts;
  const continuing = isRenamed ? undefined : after;
  const setFate = facts.fate && fateOfClaims(before, facts.fate, continuing !== undefined);
  const claims = claimsOf(before.object as KubeObject);
  const claimsNow = new Map(
    (after?.object ? claimsOf(after.object) : []).map(({ claim, template, ordinal }) => [
      `${template} ${ordinal}`,
      claim,
    ]),
  );
  const templatesNow = new Set([...claimsNow.keys()].map((key) => key.slice(0, key.lastIndexOf(' '))));
  const forced =
    facts.fate?.action === 'deleted' && !setFate ? afterReplacement(facts.fate, facts.refusals) : undefined;
  const { refusals } = forced ?? facts;
  const outcomes = claims.map(({ claim, template, ordinal }) => {
    const key = `${template} ${ordinal}`;
    const claimNow = claimsNow.get(key);
    claimsNow.delete(key);
    const isApplied = continuing && setFate?.action !== 'deleted' && !refusals.some(stopsUpdate);
    let fate = (isApplied ? fateOnScaling(before, continuing, ordinal) : undefined) ?? setFate;
    if (!fate && forced && !templatesNow.has(template)) {
      const text = 'Its StatefulSet is created again without this template, so the pods start without its data.';
      fate = { action: 'left-behind', isCertain: true, cause: { tool: 'kubernetes', text }, change: 'replacement' };
    }
    fate ??= forced?.fate;
    return { ...outcomeOf({ ...facts, fate, refusals }, claim, claimNow, sides), statefulSet: after?.object };
  });
  const isBlocked = refusals.some(stopsUpdate) || isRenamed;
  const created =
    after && !isBlocked ? [...claimsNow.values()].map((claim) => creationOf(after, claim, facts.cluster)) : [];
  return [...outcomes, ...created];
}

export function outcomesOf(facts: Facts, sides: Sides): Outcome[] {
  const before = facts.before.object as KubeObject;
  const claims = claimOutcomes(facts, sides);
  // The claims answer for what is refused or lost. The StatefulSet is left with its own volumes.
  const own = claims.some((claim) => claim.before) ? { ...facts, refusals: [], lostSafeguards: () => [] } : facts;
  return [...claims, outcomeOf(own, before, facts.after?.object, sides)];
}

function creationOf(resource: Applied, object: KubeObject, cluster: string): Outcome {
  return {
    action: 'created',
    change: 'addition',
    cluster,
    after: object,
    holdsData: holdsData(object),
    isDump: false,
    isCertain: true,
    data: 'intact',
    owners: ownersOf(resource).map(describeOwner),
    refusals: [],
    lostSafeguards: [],
  };
}

export function creationsOf(resource: Applied, cluster: string): Outcome[] {
  const object = resource.object as KubeObject;
  return [...claimsOf(object).map(({ claim }) => claim), object].map((one) => creationOf(resource, one, cluster));
}
