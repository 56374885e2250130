// What each tool does with a resource that its owner no longer has, or whose owner is deleted.
import { declarationOf } from '../derive/declarations/declaration';
import type { OperatorEdit } from '../derive/declarations/rows';
import { hasDoubt } from '../model/certainty';
import type { Field } from '../model/field';
import { applierOf, describeApplied, wordFor, type Applied } from './applied';
import { argoOption, fluxMark, helmHook, helmKeep, settingText } from './marks';
import type { Cause } from './outcome';

export interface Ruling extends Cause {
  readonly deletes: boolean;
  /** It may happen later, or not at all. */
  readonly isUnsure?: boolean;
  /** An operator has the same data in other claims. */
  readonly isReplicated?: boolean;
  /** An operator refuses the edit, so the claim stays in use. */
  readonly isRefused?: boolean;
  /** The claim stays, but an application that goes on running no longer has its data. */
  readonly isStranded?: boolean;
}

type Verdict = Omit<Ruling, 'tool' | 'owner'>;

const deletes = (text: string, setting?: Field): Verdict => ({ deletes: true, text, setting });
const mayDelete = (text: string, setting?: Field): Verdict => ({ ...deletes(text, setting), isUnsure: true });
const keeps = (text: string, setting?: Field): Verdict => ({ deletes: false, text, setting });
const keptByMark = (resource: Applied, tool: string, mark: Field): Verdict =>
  keeps(`${tool} keeps ${wordFor(resource)}, since it has ${settingText(mark)}.`, mark);

const specOf = ({ root }: Applied): Field => root.get('spec');

function fluxPrunes(resource: Applied, owner: Applied, ownerNow: Applied): Verdict {
  const mark = fluxMark(resource, 'prune', 'disabled');
  if (mark) return keptByMark(resource, 'Flux', mark);
  const label = describeApplied(owner);
  const was = specOf(owner).get('prune');
  const now = specOf(ownerNow).get('prune');
  const isOff = ({ boolean, absent }: Field): boolean => boolean === false || absent;
  if (isOff(was) && isOff(now)) return keeps(`Flux keeps ${wordFor(resource)}, since ${label} has prune: false.`, now);
  if (isOff(now))
    return mayDelete(
      `Flux deletes ${wordFor(resource)} if it sees this commit before ${label} gets prune: false. Commit that first.`,
      was,
    );
  if (specOf(ownerNow).get('suspend').boolean)
    return mayDelete(`Flux deletes ${wordFor(resource)} once ${label} is resumed, since that has prune: true.`, now);
  return deletes(`Flux deletes ${wordFor(resource)}, since ${label} has prune: true.`, now);
}

function fluxFinalizes(resource: Applied, owner: Applied): Verdict {
  const mark = fluxMark(resource, 'prune', 'disabled');
  if (mark) return keptByMark(resource, 'Flux', mark);
  const spec = specOf(owner);
  const policy = spec.get('deletionPolicy');
  const decider = policy.present && policy.string !== 'MirrorPrune' ? policy : spec.get('prune');
  const keeper = spec.get('suspend').boolean ? spec.get('suspend') : undefined;
  const label = describeApplied(owner);
  if (keeper) return keeps(`Flux keeps ${wordFor(resource)}, since ${label} is suspended.`, keeper);
  if (decider.absent) return keeps(`Flux keeps ${wordFor(resource)}, since ${label} does not prune.`);
  return decider.string === 'Orphan' || decider.boolean === false
    ? keeps(`Flux keeps ${wordFor(resource)}, since ${label} has ${settingText(decider)}.`, decider)
    : deletes(`Flux deletes ${wordFor(resource)} with ${label}, which has ${settingText(decider)}.`, decider);
}

export const autoPruneOf = (application: Applied): Field | undefined => {
  const automated = specOf(application).at('syncPolicy.automated');
  const prune = automated.get('prune');
  return (prune.boolean || prune.isPlaceholder) && automated.get('enabled').boolean !== false ? prune : undefined;
};

function argoPrunes(resource: Applied, owner: Applied, ownerNow: Applied): Verdict {
  const mark = argoOption(resource, 'Prune=false');
  if (mark) return keptByMark(resource, 'Argo CD', mark);
  const prune = autoPruneOf(ownerNow) ?? autoPruneOf(owner);
  const confirm = argoOption(resource, 'Prune=confirm');
  const ignored = helmKeep(resource) ? ' Argo CD does not read helm.sh/resource-policy when it prunes.' : '';
  if (confirm) return mayDelete(`Argo CD deletes ${wordFor(resource)} once the pruning is confirmed.`, confirm);
  return prune
    ? deletes(`Argo CD deletes ${wordFor(resource)}, since ${describeApplied(owner)} has prune: true.${ignored}`, prune)
    : mayDelete(`Argo CD deletes ${wordFor(resource)} at the next sync of ${owner.name} with pruning.${ignored}`);
}

function argoFinalizes(resource: Applied, owner: Applied): Verdict {
  const mark = argoOption(resource, 'Delete=false') ?? helmKeep(resource);
  if (mark) return keptByMark(resource, 'Argo CD', mark);
  const label = describeApplied(owner);
  const finalizer = owner.root
    .at('metadata.finalizers')
    .items.find(
      ({ string, isPlaceholder }) => isPlaceholder || string?.startsWith('resources-finalizer.argocd.argoproj.io'),
    );
  if (finalizer)
    return deletes(`Argo CD deletes ${wordFor(resource)} with ${label}, which has the resources finalizer.`, finalizer);
  const set = owner.owner?.kind === 'ApplicationSet' ? owner.owner : undefined;
  if (!set) return keeps(`Argo CD keeps ${wordFor(resource)}, since ${label} has no resources finalizer.`);
  const preserve = specOf(set).at('syncPolicy.preserveResourcesOnDeletion');
  return preserve.boolean
    ? keeps(`Argo CD keeps ${wordFor(resource)}, since ${describeApplied(set)} has ${settingText(preserve)}.`, preserve)
    : deletes(
        `Argo CD deletes ${wordFor(resource)} with ${label}, since ${describeApplied(set)} does not have preserveResourcesOnDeletion.`,
      );
}

function setDeletes(resource: Applied, set: Applied, setNow: Applied): Verdict {
  const policies = [set, setNow].map((version) => specOf(version).at('syncPolicy.applicationsSync'));
  const [policy] = policies;
  return policy && policies.every(({ string }) => string === 'create-only' || string === 'create-update')
    ? keeps(`Argo CD keeps ${wordFor(resource)}, since ${describeApplied(set)} has ${settingText(policy)}.`, policy)
    : deletes(`${describeApplied(set)} no longer generates ${wordFor(resource)}.`);
}

function helmDeletes(resource: Applied, when: string): Verdict {
  const mark = helmKeep(resource) ?? helmHook(resource);
  return mark ? keptByMark(resource, 'Helm', mark) : deletes(`Helm deletes ${wordFor(resource)} when ${when}.`);
}

function helmUninstalls(resource: Applied, owner: Applied): Verdict {
  const suspend = specOf(owner).get('suspend');
  return suspend.boolean
    ? keeps(`Flux does not uninstall ${describeApplied(owner)}, since that is suspended.`, suspend)
    : helmDeletes(resource, `${describeApplied(owner)} is uninstalled`);
}

/** `after` is the object as it is now declared, if it still is. */
export function operatorRuling(resource: Applied, edit: OperatorEdit, after?: Applied): Ruling {
  const { object } = after ?? resource;
  const declaration = object && declarationOf(object);
  const by = { tool: 'operator', owner: declaration?.label } as const;
  const known = declaration?.effects?.[edit];
  if (known) {
    const { effect, reason: text, setting } = known;
    const traits = {
      isReplicated: effect === 'migrates',
      isRefused: effect === 'refuses',
      isStranded: effect === 'strands',
    };
    return { ...by, ...traits, deletes: effect === 'deletes' || effect === 'migrates', text, setting };
  }
  if (edit === 'scaleDown')
    return {
      ...by,
      ...deletes(`The operator of ${by.owner} keeps the data in the other instances.`),
      isReplicated: true,
    };
  return { ...by, ...mayDelete(`The operator of ${by.owner} may delete ${wordFor(resource)}.`) };
}

/** Values that only look like a claim's may be those of a StatefulSet's template, whose claims no tool deletes. */
function hedged({ object }: Applied, verdict: Verdict): Verdict {
  if (!verdict.deletes || !object || !hasDoubt(object, 'guess')) return verdict;
  const text = `Its chart is not at hand, so only its values suggest it. Unless a StatefulSet or a default of the chart keeps it: ${verdict.text}`;
  return { ...verdict, isUnsure: true, text };
}

const ruledBy = (resource: Applied, owner: Applied, verdict: Verdict): Ruling => ({
  tool: applierOf(resource),
  owner: describeApplied(owner),
  ...hedged(resource, verdict),
});

/** The owner stays, and no longer has the resource. `ownerNow` is its current version. */
export function whenDropped(resource: Applied, owner: Applied, ownerNow: Applied): Ruling {
  switch (applierOf(resource)) {
    case 'flux':
      return ruledBy(resource, owner, fluxPrunes(resource, owner, ownerNow));
    case 'argo':
      return ruledBy(resource, owner, argoPrunes(resource, owner, ownerNow));
    case 'application-set':
      return ruledBy(resource, owner, setDeletes(resource, owner, ownerNow));
    case 'helm':
      return ruledBy(resource, owner, helmDeletes(resource, `${describeApplied(owner)} is upgraded`));
    default:
      return operatorRuling(resource, 'entryRemoval');
  }
}

/** Only the baseline's settings count: the owner is deleted as the cluster has it. */
export function whenOwnerIsDeleted(resource: Applied, owner: Applied): Ruling {
  switch (applierOf(resource)) {
    case 'flux':
      return ruledBy(resource, owner, fluxFinalizes(resource, owner));
    case 'argo':
      return ruledBy(resource, owner, argoFinalizes(resource, owner));
    case 'application-set':
      return ruledBy(resource, owner, setDeletes(resource, owner, owner));
    case 'helm':
      return ruledBy(resource, owner, helmUninstalls(resource, owner));
    default:
      return operatorRuling(resource, 'removal');
  }
}

/** The files do not show what applies the resource, so a mark is taken to be for the tool that does. */
export function whenRemovedFromFiles(resource: Applied): Ruling {
  if (applierOf(resource) === 'operator') return operatorRuling(resource, 'removal');
  const mark = fluxMark(resource, 'prune', 'disabled') ?? argoOption(resource, 'Prune=false') ?? helmKeep(resource);
  const verdict = mark
    ? keeps(`The tool that reads the mark ${settingText(mark)} keeps ${wordFor(resource)}.`, mark)
    : mayDelete(`Flux, Argo CD, Helm or kubectl apply --prune would delete ${wordFor(resource)}.`);
  return { tool: 'manual', ...hedged(resource, verdict) };
}
