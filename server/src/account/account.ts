// The account of an edit. Each object of the baseline gets exactly one outcome.
import { isLive, type KubeObject } from '../model/objects';
import { isProjectUri } from '../text/uris';
import { CLAIM } from '../workspace/keys';
import { applierOf, type Applied } from './applied';
import { lostBackups } from './backups';
import { clusterLabelOf, whyUndeployed } from './clusters';
import { hasSameValues } from './content';
import { Deployment } from './deployment';
import { Dump } from './dumps';
import { Fates, type Fate } from './fates';
import { gapsOf } from './gaps';
import { match, type Matches } from './matching';
import { Namespaces } from './namespaces';
import type { Account, JudgedRefusal, LostSafeguard, Outcome } from './outcome';
import { creationsOf, outcomesOf, stopsUpdate, type Facts } from './outcomes';
import { reachOf } from './reach';
import { Renderings } from './renderings';
import { findRenames, findRenamesInDump } from './renames';
import { withoutRepeats } from './repeats';
import { lostMark, lostOwnerSetting, lostPolicy, lostRetention } from './safeguards';
import { settled } from './settling';
import type { Comparison, Sides } from './sides';
import { claimsOf } from './stateful-sets';
import { updateOf, type Update } from './updates';

function sidesOf(comparison: Comparison): Sides {
  const { earlier, current, changed, sources, covers } = comparison;
  const reach = comparison.isBrief ? reachOf(comparison) : undefined;
  const was = new Deployment(earlier, {
    reach: reach?.was,
    changed,
    hasDumps: sources !== undefined,
    includes: (uri) => isProjectUri(uri) || sources?.has(uri) === true,
  });
  const now = new Deployment(current, {
    reach: reach?.now,
    changed,
    hasDumps: sources !== undefined,
    ownerKinds: was.ownerKinds,
    // An editor's copies of files belong to no project.
    includes: (uri) => !sources?.has(uri) && (isProjectUri(uri) || covers?.(uri) === true),
  });
  return { ...comparison, was, now };
}

function safeguardsOf(
  sides: Sides,
  { successors }: Matches,
  renderings: Renderings,
): (before: Applied, after: Applied, claims: readonly [KubeObject, KubeObject]) => LostSafeguard[] {
  const backups = lostBackups(sides);
  const namespaces = new Namespaces(sides.was);
  const lostByNamespace = (namespace: Applied): LostSafeguard[] => {
    const next = successors.get(namespace);
    return next ? lostMark(namespace, next, `Namespace ${namespace.name}`) : [];
  };
  return (before, after, claims) => {
    const old = before.object as KubeObject;
    const now = after.object as KubeObject;
    const isSet = old.kind === 'StatefulSet';
    const isEdited = !hasSameValues(old.root.node, now.root.node);
    const policies = isEdited
      ? [...lostPolicy(old, now, sides.releaseOf(now)), ...(isSet ? lostRetention(old, now) : [])]
      : [];
    if (old.kind !== CLAIM && !isSet)
      return [...policies, ...(old.role === 'storage' && isEdited ? lostMark(before, after) : [])];
    const guardsClaims = !isSet || applierOf(before) === 'operator';
    return [
      ...policies.map((policy) => ({ ...policy, isByChart: renderings.isEditedByChart(before) })),
      ...(guardsClaims ? [...lostMark(before, after), ...lostOwnerSetting(before, after)] : []),
      ...namespaces.around(before, (namespace) => lostByNamespace(namespace).length > 0).flatMap(lostByNamespace),
      ...(claims[0].kind === CLAIM ? backups(...claims) : []),
    ];
  };
}

/** No object can have an invalid name, so taking it out deletes nothing. */
function ifImpossible({ object }: Applied, fate: Fate | undefined, sides: Sides): Fate | undefined {
  if (fate?.action !== 'deleted' || !object || !sides.mistakesOf(object).some(({ type }) => type === 'name'))
    return fate;
  const text = 'The API server refuses its name, so it was never created.';
  return { action: 'kept', cause: { tool: 'kubernetes', text }, isCertain: true, isAbsent: true };
}

/** A cluster has what nothing deploys only if somebody applied it by hand. */
function unlessUndeployed(update: Update, before: Applied, was: Deployment): Update {
  const why = update.refusals.length > 0 && !update.fate ? whyUndeployed(before, was) : undefined;
  if (why === undefined) return update;
  const hedged = (refusal: JudgedRefusal): JudgedRefusal =>
    stopsUpdate(refusal)
      ? { ...refusal, likelihood: 'possible', text: `${refusal.text} That holds only if a cluster has it. ${why}` }
      : refusal;
  return { refusals: update.refusals.map(hedged) };
}

function manifestOutcomes(
  befores: readonly Applied[],
  matches: Matches,
  renderings: Renderings,
  sides: Sides,
): Account {
  const { successors, leftovers } = matches;
  const updates = new Map<Applied, Update>();
  const failing = new Set<Applied>();
  for (const before of befores) {
    const after = successors.get(before);
    if (!after || renderings.of(before)) continue;
    const update = unlessUndeployed(updateOf(before, after, false, sides), before, sides.was);
    updates.set(before, update);
    if (before.owner && update.refusals.some(stopsUpdate)) failing.add(before.owner);
  }
  const fates = new Fates(sides, matches, failing, renderings);
  const isRemoved = (before: Applied): boolean =>
    !successors.has(before) && fates.of(before) !== undefined && fates.of(before)?.action !== 'not-judged';
  const renames = findRenames(befores.filter(isRemoved), matches.added, sides);
  const lostSafeguards = safeguardsOf(sides, matches, renderings);

  const outcomes = befores.flatMap((before) => {
    const next = successors.get(before);
    const { refusals = [], fate: byUpdate } = updates.get(before) ?? {};
    const byOwner = fates.of(before);
    const isDeleted = byOwner?.action === 'deleted';
    // A StatefulSet's claims outlive it, but not their namespace.
    const ofNamespace = before.kind === 'StatefulSet' ? fates.byNamespace(before) : undefined;
    const byNamespace = ofNamespace?.action === 'deleted' ? ofNamespace : undefined;
    const facts: Facts = {
      before,
      after: next ?? renames.get(before),
      isRenamed: renames.has(before),
      isUnbuilt: leftovers.has(before),
      isDump: false,
      cluster: clusterLabelOf(before, sides.was),
      fate: ifImpossible(before, byNamespace ?? (isDeleted ? byOwner : (byUpdate ?? byOwner)), sides),
      // An object that is deleted anyway is created afresh, unless the refusal is what deletes it.
      refusals: isDeleted && byOwner.change !== 'replacement' ? [] : refusals,
      lostSafeguards: (...claims) => (next && !renderings.of(before) ? lostSafeguards(before, next, claims) : []),
    };
    return outcomesOf(facts, sides);
  });
  return { outcomes, gaps: gapsOf(sides, matches, fates, renderings) };
}

function dumpOutcomes(dumped: readonly Applied[], sides: Sides): { outcomes: Outcome[]; added: Applied[] } {
  const dump = new Dump(dumped, sides);
  const manifests = new Map(dumped.map((before) => [before, dump.manifestsOf(before)]));
  const matched = new Set([...manifests.values()].flatMap((afters) => afters ?? []));
  const added = sides.now.objects.filter((after) => !matched.has(after));
  const removed = dumped.filter((before) => !manifests.get(before) && dump.fateOf(before));
  const renames = findRenamesInDump(removed, added);
  // A StatefulSet's claims get their outcomes from it.
  const ofSets = new Set(
    dumped.flatMap(({ object, namespace }) =>
      claimsOf(object as KubeObject).map(({ claim }) => `${namespace}/${claim.name}`),
    ),
  );
  const outcomes = dumped.flatMap((before) => {
    const afters = manifests.get(before);
    const common = { before, isDump: true, isUnbuilt: false, isRenamed: false, cluster: '' };
    if (afters?.length) {
      return afters.flatMap((after) => {
        const old = before.object as KubeObject;
        const now = after.object as KubeObject;
        const lostSafeguards = (): LostSafeguard[] => [
          ...lostPolicy(old, now, sides.releaseOf(now)),
          ...lostRetention(old, now),
        ];
        const { refusals, fate } = updateOf(before, after, true, sides, afters.length > 1);
        const cluster = afters.length > 1 ? clusterLabelOf(after, sides.now) : '';
        return outcomesOf({ ...common, after, cluster, refusals, fate, lostSafeguards }, sides);
      });
    }
    if (before.kind === CLAIM && ofSets.has(`${before.namespace}/${before.name}`)) return [];
    const after = renames.get(before);
    const fate = afters ? undefined : dump.fateOf(before, after !== undefined);
    return outcomesOf({ ...common, after, isRenamed: !!after, fate, refusals: [], lostSafeguards: () => [] }, sides);
  });
  return { outcomes, added };
}

export function accountBetween(comparison: Comparison): Account {
  const sides = sidesOf(comparison);
  const { was, now, sources } = sides;
  const isDumped = ({ object, chunk }: Applied): boolean => !!object && !!sources?.has(chunk.uri) && isLive(object);
  const dumped = was.objects.filter(isDumped);
  const written = withoutRepeats(was).objects.filter((before) => !isDumped(before));
  const matches = match([...was.resources, ...written], [...now.resources, ...withoutRepeats(now).objects], sides);
  const renderings = new Renderings(sides, matches);
  const { outcomes, gaps } = manifestOutcomes(written, matches, renderings, sides);
  const ofDump = dumped.length > 0 ? dumpOutcomes(dumped, sides) : undefined;
  const unmatched = ofDump && new Set(ofDump.added);
  const created = matches.added
    .filter(
      (after) =>
        after.object && (unmatched?.has(after) ?? true) && !whyUndeployed(after, now) && !renderings.of(after, true),
    )
    .flatMap((after) => creationsOf(after, clusterLabelOf(after, now)));
  const all = [...outcomes, ...(ofDump?.outcomes ?? []), ...created];
  return { outcomes: settled(all, sides), gaps };
}
