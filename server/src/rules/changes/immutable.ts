// Edits of a field that the API server does not let change.
import { KIND_INFO, updateRuleAt, type Steps } from '../../catalog/kinds';
import { Quantity } from '../../catalog/quantity';
import { forcedBy } from '../../cluster/updates/pruning';
import { defaultClassOf, volumeOf } from '../../cluster/updates/reclaim';
import { refusalsOf, type Edit, type Refusal } from '../../cluster/updates/refusals';
import { isList, isMap, valueAt } from '../../cluster/updates/values';
import { declarationOf } from '../../derive/declarations/declaration';
import { pathBelow } from '../../model/field';
import { fieldAt } from '../../model/field-steps';
import { templatesOf, type KubeObject } from '../../model/objects';
import { listed, quoted } from '../../text/wording';
import { CLAIM, VOLUME } from '../../workspace/keys';
import type { Rule } from '../rule';
import { nounOf, shown, type ChangeCheck, type ChangeContext, type ChangeFinding } from './change';
import { diskSentence } from './disk';
import { claimShrinks, resizeFinding, resizeNotAllowed } from './resize';
import {
  addBeside,
  copyClaim,
  growTemplate,
  rebindClaim,
  replaceObject,
  replaceStatefulSet,
  replaceVolume,
  type Route,
} from './routes';

const immutableField: Rule = {
  code: 'immutable-field',
  severity: 'error',
  summary: 'An edit changes a field that cannot change once the object exists.',
  description:
    'The API server refuses the update. Deleting the object to get past that can lose its data: follow the route that the finding gives, which sets the reclaim policy to `Retain` first. It is a warning where the answer depends on what the cluster or a chart has filled in, or where Flux or Argo CD is set to force the change by recreating the object.',
};

const pathOf = (steps: Steps): string => steps.reduce<string>(pathBelow, '');
const isGrowth = ({ was, now, steps }: Refusal): boolean =>
  was instanceof Quantity && now instanceof Quantity && now.compare(was) > 0 && steps.includes('requests');

const templateNames = (set: KubeObject): string[] =>
  set.root.at('spec.volumeClaimTemplates').items.flatMap((item) => item.at('metadata.name').string ?? []);

function routeFor({ before, after }: Edit, refusal: Refusal): Route | undefined {
  const { steps } = refusal;
  if (after.kind === 'StatefulSet') {
    const template = templatesOf(after).find(({ root }) => root.key === steps[2]);
    return template && isGrowth(refusal) ? growTemplate(template, after) : replaceStatefulSet(after);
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

/** The claims that a StatefulSet would no longer use. */
function templatesLeftBehind({ before, after }: Edit): string {
  const kept = templateNames(after);
  const left = templateNames(before).filter((name) => !kept.includes(name));
  if (left.length === 0) return '';
  const claims = listed(
    left.map((name) => quoted(`${name}-${before.name}-N`)),
    'and',
  );
  return ` If it is recreated like this, its pods start without their data, which stays behind in the claims ${claims}.`;
}

function whatChanged(edit: Edit, { steps, was, now, reason }: Refusal): string {
  const { after } = edit;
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
  const where = `in an existing ${nounOf(after)}, so the update is refused`;
  return `${change}. ${fixed && fixed !== '[]' ? `Nothing in ${fixed} can change` : 'It cannot change'} ${where}.`;
}

/** Whether the files show that the cluster has already filled in the very value that is now written. */
function repeatsCluster({ before }: Edit, { steps, now }: Refusal, { earlier, current }: ChangeContext): boolean {
  const lookups = [earlier.lookupFrom(before), current.lookupFor(before.chunk.uri)];
  if (steps[1] === 'storageClassName')
    return lookups.some((lookup) => now !== undefined && defaultClassOf(lookup)?.name === now);
  return steps[1] === 'volumeName' && lookups.some((lookup) => volumeOf(before, lookup)?.name === now);
}

function immutableFinding(edit: Edit, refusal: Refusal, context: ChangeContext): Omit<ChangeFinding, 'at'> | undefined {
  const { dependsOn, reason } = refusal;
  if (reason === 'unbinds') {
    const message =
      'Once the claim is bound, an empty volumeName would clear the name of its volume, so the update is refused. Leave the key out.';
    return { message };
  }
  if (dependsOn === 'cluster' && repeatsCluster(edit, refusal, context)) return undefined;
  const route = routeFor(edit, refusal);
  if (dependsOn === 'cluster' && reason === 'immutable') {
    const message = `${pathOf(refusal.steps)} was unset. The cluster may have filled it in, and then refuses the update unless ${shown(refusal.now)} is the value that the claim has there.`;
    return { message, route };
  }
  if (declarationOf(edit.after)?.by === 'operator' && edit.after.kind === 'StatefulSet' && isGrowth(refusal)) {
    const message = `The size was ${shown(refusal.was)}. It goes into a StatefulSet's volumeClaimTemplates, so the claims that exist grow only if the operator grows them.`;
    return { message, route, severity: 'info' };
  }
  const condition =
    dependsOn === 'chart' ? ' That holds unless the default that applies in its place is the same.' : '';
  return { message: whatChanged(edit, refusal) + condition + templatesLeftBehind(edit), route };
}

function isJudged(object: KubeObject): boolean {
  const { role, kind } = object;
  const declaration = declarationOf(object);
  // An operator replaces a class that it cannot update.
  if (declaration?.isTemporary || (declaration?.by === 'operator' && kind.endsWith('Class'))) return false;
  return role === 'storage' || kind === 'StatefulSet';
}

export const checkRefusals: ChangeCheck = {
  rules: [immutableField, claimShrinks, resizeNotAllowed],
  run(change, context) {
    if (change.relation !== 'same' || !isJudged(change.after)) return;
    const { before, after, isDump, isAmbiguous } = change;
    if (after.kind === 'StatefulSet' && templatesOf(before).length + templatesOf(after).length === 0) return;
    const edit = { before, after, isDump, release: context.release };
    const { chunk, root } = after;
    const declaration = declarationOf(after);
    const isUnsure =
      isAmbiguous ||
      declaration?.isGuess ||
      declaration?.isUninstalled ||
      declaration?.by === 'operator' ||
      chunk.template === 'structure';
    const forced = forcedBy(after, context.current);
    for (const refusal of refusalsOf(edit)) {
      const { reason, steps, was, dependsOn } = refusal;
      const rule = reason === 'shrinks' ? claimShrinks : reason === 'grows' ? resizeNotAllowed : immutableField;
      const found = (rule === immutableField ? immutableFinding : resizeFinding)(edit, refusal, context);
      if (!found) continue;
      const replaces = forced && rule !== resizeNotAllowed && KIND_INFO.get(after.kind)?.holdsData;
      // Forcing a class or a StatefulSet is the usual way to replace it, and deletes no data.
      if (forced && !replaces && rule === immutableField && after.kind !== 'StatefulSet') continue;
      const then = replaces
        ? ` With ${forced}, the ${nounOf(after)} is deleted and created again instead. ${diskSentence(before, context)}`
        : '';
      const written = fieldAt(before.root, steps);
      context.report(rule, {
        ...found,
        message: found.message + then,
        at: fieldAt(root, steps),
        was: written,
        restore: { value: isDump || written.present ? was : undefined },
        severity: found.severity ?? (isUnsure || dependsOn ? 'warning' : undefined),
      });
    }
  },
};
