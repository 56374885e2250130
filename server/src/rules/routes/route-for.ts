// Chooses the route for the outcomes of one finding.
import type { JudgedRefusal, Outcome } from '../../account/outcome';
import { KIND_INFO } from '../../catalog/kinds';
import { declarationOf } from '../../derive/declarations/declaration';
import type { KubeObject } from '../../model/objects';
import { CLAIM, VOLUME } from '../../workspace/keys';
import { claimGroups, resizeOf, statefulSetOf } from './claims';
import { deliveryOf, type Delivery } from './delivery';
import { keepData } from './keep';
import { moveClaims, whyCopied } from './move';
import { operatorRoute } from './operator';
import { addBeside, allowExpansion, replaceObject, replaceStatefulSet, replaceVolume } from './replace';
import type { Route, RouteContext } from './route';

function forRefusedClaims(
  outcomes: readonly Outcome[],
  claim: KubeObject,
  refusals: readonly JudgedRefusal[],
  delivery: Delivery,
  context: RouteContext,
): Route | undefined {
  const groups = claimGroups(outcomes);
  if (statefulSetOf(claim)) {
    if (groups.some((group) => whyCopied(group, context))) return moveClaims(outcomes, delivery, context);
    return replaceStatefulSet(
      groups,
      groups.filter((group) => resizeOf(group) > 0),
      delivery,
    );
  }
  // The edit has only to be corrected, or to wait until the claim is bound.
  if (refusals.every(({ reason }) => reason === 'unbinds' || reason === 'unbound')) return undefined;
  if (refusals.every(({ reason }) => reason === 'grows')) {
    const [{ className, likelihood } = {}] = refusals;
    if (className !== undefined) return allowExpansion(claim, className, delivery, context);
    return likelihood === 'unlikely' ? undefined : moveClaims(outcomes, delivery, context, { cannotGrow: true });
  }
  return moveClaims(outcomes, delivery, context);
}

function forRefusedObject(object: KubeObject, delivery: Delivery): Route | undefined {
  const { kind } = object;
  // The controllers write these, and deleting one detaches disks or hides a node's drivers.
  if (kind === 'VolumeAttachment' || kind === 'CSINode' || object.role !== 'storage') return undefined;
  const isAddedBeside = KIND_INFO.get(kind)?.holdsData || kind === 'VolumeAttributesClass';
  return isAddedBeside ? addBeside(object) : replaceObject(object, delivery);
}

/** The outcomes share their cause and their owners, as the claims of one StatefulSet do. */
export function routeFor(outcomes: readonly Outcome[], context: RouteContext): Route | undefined {
  const [first] = outcomes;
  if (!first?.before) return undefined;
  const { before, after, change, action, refusals } = first;
  const delivery = deliveryOf(first.owners);
  const isOperators = declarationOf(before)?.by === 'operator';
  if (isOperators && change !== 'namespace') return operatorRoute(outcomes, delivery, context);
  const isRenamed = change === 'rename' && after !== undefined;
  if (before.kind === VOLUME && (isRenamed || refusals.length > 0))
    return replaceVolume(first, before, delivery, context);
  if (before.kind === CLAIM && isRenamed) return moveClaims(outcomes, delivery, context);
  if (refusals.length > 0 && change !== 'namespace' && change !== 'handover') {
    if (before.kind === CLAIM) return forRefusedClaims(outcomes, before, refusals, delivery, context);
    return forRefusedObject(before, delivery);
  }
  const isLost = action === 'deleted' || action === 'recreated' || action === 'not-judged';
  return isLost ? keepData(outcomes, delivery, context) : undefined;
}
