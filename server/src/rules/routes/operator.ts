// An operator would undo or resist the general routes, so its claims get the operator's own way, or none.
import type { Outcome } from '../../account/outcome';
import { declarerKey } from '../../cluster/updates/identity';
import { declarationOf } from '../../derive/declarations/declaration';
import type { OperatorEdit } from '../../derive/declarations/rows';
import { classField, sizeField } from '../../model/binding-spec';
import type { KubeObject } from '../../model/objects';
import { claimGroups, claimNames, labelledClaims } from './claims';
import type { Delivery } from './delivery';
import type { Route, RouteContext, RouteStep } from './route';
import { word } from './shell';
import { growClaims, orphanSets, retainClaims } from './steps';

const TITLES: Readonly<Record<OperatorEdit, string>> = {
  removal: 'Keep the data',
  entryRemoval: 'Keep the data',
  scaleDown: 'Run fewer instances',
  growth: 'Grow the claims',
  shrinking: 'Move to smaller volumes',
  classChange: 'Move to another class',
  otherChange: 'Change the storage',
};

function updateOf(before: KubeObject, after: KubeObject): OperatorEdit {
  if (classField(before).string !== classField(after).string) return 'classChange';
  const was = sizeField(before).quantity;
  const resize = was ? (sizeField(after).quantity?.compare(was) ?? 0) : 0;
  if (resize === 0) return 'otherChange';
  return resize > 0 ? 'growth' : 'shrinking';
}

function editOf({ change, after, refusals }: Outcome, before: KubeObject, { current }: RouteContext): OperatorEdit {
  if (change === 'scale-down') return 'scaleDown';
  if (refusals.length > 0) return updateOf(before, after ?? before);
  if (change === 'handover') return 'removal';
  const staysDeclared = current
    .objectsFrom(before.chunk.uri)
    .some((other) => declarerKey(other) === declarerKey(before));
  return staysDeclared ? 'entryRemoval' : 'removal';
}

/** Such as `cnpg.io/cluster=orders`. Nothing else of a row reaches a shell. */
const SELECTOR = /^\w[\w./-]*=[\w.-]+(?:,\w[\w./-]*=[\w.-]+)*$/;

export function operatorRoute(
  outcomes: readonly Outcome[],
  delivery: Delivery,
  context: RouteContext,
): Route | undefined {
  const [first] = outcomes;
  if (!first?.before) return undefined;
  const edit = editOf(first, first.before, context);
  const isUpdate = edit !== 'removal' && edit !== 'entryRemoval';
  const declaration = declarationOf((isUpdate && first.after) || first.before);
  const effect = declaration?.effects?.[edit];
  const name = word(declaration?.root.at('metadata.name').string, 'NAME');
  const selector = effect?.selector?.replaceAll('{name}', name) ?? '';
  const groups = claimGroups(outcomes);
  const all = groups[0] && SELECTOR.test(selector) ? [labelledClaims(groups[0], selector)] : groups;
  const spelledOut = new Map<string, RouteStep>([
    ['@retain', retainClaims(all, all === groups ? claimNames(outcomes) : `each claim of ${name}`)],
    ['@grow', growClaims(groups)],
    ['@orphan', orphanSets(groups)],
    ['@apply', delivery.deploy],
  ]);
  // Whatever an operator does, a volume on Retain outlives its claim.
  const isDeleted = first.action === 'deleted' && first.data !== 'replicated' && groups.length > 0;
  const steps = effect?.steps ?? (isDeleted ? ['@retain', '@apply'] : undefined);
  if (!steps) return undefined;
  return {
    title: effect?.steps ? `${TITLES[edit]}, in ${effect.operator}'s own way` : TITLES.removal,
    steps: steps.map((step) => spelledOut.get(step) ?? { text: step.replaceAll('{name}', name) }),
  };
}
