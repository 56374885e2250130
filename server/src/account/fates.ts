// Follows ownership from the top down, to say whether each resource of the baseline is deleted.
import { hasKnownName } from '../cluster/updates/identity';
import { declarationOf } from '../derive/declarations/declaration';
import type { Field } from '../model/field';
import { originUris } from '../model/origins';
import { applierOf, isDeployer, keyOf, describeApplied, toolOf, wordFor, type Applied } from './applied';
import { clusterOf, destinationOf, idOfCluster, mayBeSameDestination, whyUndeployed } from './clusters';
import { kustomizationAt } from './deployment';
import type { Matches } from './matching';
import { Namespaces } from './namespaces';
import { OldOwners } from './old-owners';
import type { Cause, Change, Outcome } from './outcome';
import { groupBy } from './pairing';
import { identityChange, remediationOf, type Uninstall } from './releases';
import {
  autoPruneOf,
  operatorRuling,
  whenDropped,
  whenOwnerIsDeleted,
  whenRemovedFromFiles,
  type Ruling,
} from './rulings';
import type { Renderings } from './renderings';
import type { Sides } from './sides';
import { Unreadable, type Obstacle } from './unreadable';

/** What happens to a resource apart from an update. One that simply stays has no fate. */
export interface Fate extends Pick<Outcome, 'trigger' | 'removed' | 'isCertain'> {
  readonly action: 'deleted' | 'kept' | 'left-behind' | 'not-judged';
  readonly cause: Cause;
  /** Set where it is neither a removal nor a handover. */
  readonly change?: Change;
  readonly isReplicated?: boolean;
  readonly isRefused?: boolean;
  /** Although it is still in the files, nothing creates it again. */
  readonly isForGood?: boolean;
  /** It does not exist in any cluster. */
  readonly isAbsent?: boolean;
  /** It is not judged, but nothing in this edit suggests a loss. */
  readonly isOutsideEdit?: boolean;
}

export function fateFrom(ruling: Ruling): Fate {
  const { deletes, isUnsure, isReplicated, isRefused, isStranded, tool, owner, setting, text } = ruling;
  const staying = isStranded ? 'left-behind' : 'kept';
  const cause = { tool, owner, setting, text };
  return { action: deletes ? 'deleted' : staying, cause, isCertain: !isUnsure, isReplicated, isRefused };
}

export const withText = (fate: Fate, text: string): Fate => ({ ...fate, cause: { ...fate.cause, text } });

const mayBeDeleted = (fate: Fate | undefined): boolean =>
  fate?.action === 'deleted' || (fate?.action === 'not-judged' && !fate.isOutsideEdit);

const siblingKey = (resource: Applied): string =>
  `${idOfCluster(clusterOf(resource))} ${resource.owner && keyOf(resource.owner)} ${resource.kind} ${resource.object && declarationOf(resource.object)?.site.path}`;
const twinKey = (resource: Applied): string => `${idOfCluster(clusterOf(resource))} ${keyOf(resource)}`;

export class Fates {
  private readonly known = new Map<Applied, Fate | undefined>();
  private readonly namespaces: Namespaces;
  private readonly oldOwners: OldOwners;
  private readonly unreadable: Unreadable;
  private siblings: ReadonlyMap<string, readonly Applied[]> | undefined;
  private twins: ReadonlyMap<string, readonly Applied[]> | undefined;

  /** `failing` are the baseline's releases in which an update is refused. */
  constructor(
    private readonly sides: Sides,
    private readonly matches: Matches,
    private readonly failing: ReadonlySet<Applied>,
    private readonly renderings: Renderings,
  ) {
    this.namespaces = new Namespaces(sides.was);
    this.oldOwners = new OldOwners(sides, matches);
    this.unreadable = new Unreadable(sides, matches);
  }

  of(resource: Applied): Fate | undefined {
    if (this.known.has(resource)) return this.known.get(resource);
    // An owner may own itself, or the Namespace that it lives in.
    this.known.set(resource, undefined);
    const own = this.byOwner(resource) ?? this.whenJoined(resource);
    this.known.set(resource, own);
    const byNamespace = own?.action === 'deleted' && own.isCertain ? undefined : this.byNamespace(resource);
    const fate = mayBeDeleted(own) && byNamespace?.action !== 'deleted' ? own : (byNamespace ?? own);
    this.known.set(resource, fate);
    return fate;
  }

  /** No mark keeps an object when its namespace is deleted. */
  byNamespace(resource: Applied): Fate | undefined {
    if (this.known.get(resource)?.isAbsent) return undefined;
    const [namespace] = this.namespaces.around(resource, (one) => mayBeDeleted(this.of(one)));
    const fate = namespace && this.of(namespace);
    if (!namespace || !fate) return undefined;
    const isForGood = !this.matches.successors.has(namespace);
    const edit = isForGood ? 'is removed' : 'passes to another owner';
    const happens = fate.action === 'deleted' ? edit : 'cannot be followed';
    const text = `Its ${describeApplied(namespace)} ${happens}, and deleting a namespace deletes all that is in it. ${fate.cause.text}`;
    return { ...withText(fate, text), change: 'namespace', isForGood, removed: fate.removed ?? namespace.root };
  }

  private byOwner(resource: Applied): Fate | undefined {
    const { owner } = resource;
    const next = this.matches.successors.get(resource);
    if (!owner) return this.whenUnrendered(resource) ?? (next ? undefined : this.whenUnowned(resource));
    const above = owner === resource ? undefined : this.of(owner);
    const ownerNow = this.matches.successors.get(owner);
    if (above?.action === 'deleted') return this.withOwner(resource, owner, above);
    if (above && !ownerNow) return this.belowOrphan(resource, owner, above);
    if (above?.cause.brokenUri) return above;
    return this.belowOwner(resource, owner, ownerNow ?? owner);
  }

  private whenJoined(resource: Applied): Fate | undefined {
    const next = this.matches.successors.get(resource);
    const fate = next && unjudged(resource, this.unreadable.doubtAbout(next));
    return fate && { ...fate, change: 'edit' };
  }

  private whenUnrendered(resource: Applied): Fate | undefined {
    const { text, isRisky } = this.renderings.of(resource) ?? {};
    if (text === undefined) return undefined;
    const cause = { tool: applierOf(resource), text };
    return { action: 'not-judged', change: 'edit', cause, isCertain: false, isOutsideEdit: !isRisky };
  }

  private whenUnowned(resource: Applied): Fate | undefined {
    const text = whyUndeployed(resource, this.sides.was);
    if (text) return { action: 'kept', cause: { tool: 'manual', text }, isCertain: true, isAbsent: true };
    if (this.isStillWritten(resource)) return undefined;
    return this.notJudged(resource) ?? fateFrom(whenRemovedFromFiles(resource));
  }

  /** A base that an overlay now includes builds as before, and so does a folder that defined an object twice. */
  private isStillWritten(resource: Applied): boolean {
    const { current, changed, now } = this.sides;
    const { build, root, chunk, object } = resource;
    if (build && root.node && now.buildsAt(build.folder).length === 0) {
      const kustomization = kustomizationAt(current, build.folder);
      const uris = [...originUris(root.node), chunk.uri, kustomization?.chunk.uri ?? ''];
      if (kustomization && current.isBuilt(chunk.uri) && !uris.some((uri) => changed.has(uri))) return true;
    }
    if (object && (object.declaredBy || !hasKnownName(object))) return false;
    this.twins ??= groupBy(this.matches.successors.values(), twinKey);
    return this.twins.get(twinKey(resource))?.some((twin) => !twin.owner) === true;
  }

  private notJudged(resource: Applied): Fate | undefined {
    return unjudged(resource, this.unreadable.obstacleTo(resource));
  }

  private withOwner(resource: Applied, owner: Applied, above: Fate): Fate {
    const own = fateFrom(whenOwnerIsDeleted(resource, owner));
    if (own.action !== 'deleted') return own;
    const label = describeApplied(owner);
    const isSetGone = toolOf(owner) === 'application-set';
    const how = isSetGone ? `Argo CD deletes ${wordFor(resource)} with ${label}.` : own.cause.text;
    const byParent = owner.owner ? above.cause.text : `${label} is no longer in the files.`;
    const why = above.change === 'namespace' ? `${label} is deleted with its namespace.` : byParent;
    const trigger = above.trigger ?? this.renaming(resource, owner);
    // An owner that nothing is seen to apply is taken to follow the files.
    const isCertain = own.isCertain && (above.isCertain || (above.cause.tool === 'manual' && !owner.owner));
    return { ...withText(own, `${how} ${why}`), trigger, isCertain, removed: above.removed ?? owner.root };
  }

  /** The name or namespace of the resource that has taken the place of a deleted owner. */
  private renaming(resource: Applied, owner: Applied): Fate['trigger'] {
    const heir = this.matches.successors.get(resource)?.owner;
    if (heir?.kind !== owner.kind || keyOf(heir) === keyOf(owner)) return undefined;
    const path = heir.name === owner.name ? 'metadata.namespace' : 'metadata.name';
    return { at: heir.root.at(path), was: owner.root.at(path) };
  }

  /** The owner has left the files. Unless it is unknown or was never there, it runs on in the cluster. */
  private belowOrphan(resource: Applied, owner: Applied, above: Fate): Fate | undefined {
    const isLive = above.action === 'kept' && !above.isAbsent;
    if (isLive && this.oldOwners.drops(owner, resource)) {
      const fate = fateFrom(whenDropped(resource, owner, owner));
      return withText(
        fate,
        `${describeApplied(owner)} stays in the cluster, and no longer finds ${wordFor(resource)}. ${fate.cause.text}`,
      );
    }
    if (this.matches.successors.has(resource)) return undefined;
    return isLive ? withText(above, `It stays with ${describeApplied(owner)}. ${above.cause.text}`) : above;
  }

  private belowOwner(resource: Applied, owner: Applied, ownerNow: Applied): Fate | undefined {
    const { was, now } = this.sides;
    const next = this.matches.successors.get(resource);
    if (!mayBeSameDestination(destinationOf(owner), destinationOf(ownerNow))) return leftInOldCluster(owner, ownerNow);
    if (toolOf(owner) === 'helm') {
      const change = identityChange(owner, ownerNow, was, now);
      if (change) return { ...uninstalled(resource, owner, change), trigger: change };
      const remediation = this.failing.has(owner) ? remediationOf(ownerNow) : undefined;
      const fate = remediation && uninstalled(resource, owner, remediation);
      if (fate?.action === 'deleted') return { ...fate, change: 'replacement' };
    }
    const unrendered = this.whenUnrendered(resource);
    if (unrendered) return unrendered;
    if (next?.owner && (next.owner === ownerNow || keyOf(next.owner) === keyOf(owner)))
      return this.whenPathChanges(resource, owner);
    if (!next) return this.notJudged(resource) ?? fateFrom(this.whenGone(resource, owner, ownerNow));
    const fate = fateFrom(whenDropped(resource, owner, ownerNow));
    if (fate.action !== 'deleted' || !isDeployer(owner)) return fate;
    const race = `That depends on whether ${next.owner ? describeApplied(next.owner) : 'its new owner'} takes it over first.`;
    return { ...withText(fate, `${fate.cause.text} ${race}`), isCertain: false };
  }

  /** An operator that runs fewer instances drops the claims of its replicas. */
  private whenGone(resource: Applied, owner: Applied, ownerNow: Applied): Ruling {
    if (applierOf(resource) !== 'operator') return whenDropped(resource, owner, ownerNow);
    this.siblings ??= groupBy(this.matches.successors.keys(), siblingKey);
    const [sibling] = this.siblings.get(siblingKey(resource)) ?? [];
    return sibling
      ? operatorRuling(resource, 'scaleDown', this.matches.successors.get(sibling))
      : whenDropped(resource, owner, ownerNow);
  }

  /** An owner sees the new commit with its old path, before its own parent gives it the new one. */
  private whenPathChanges(resource: Applied, owner: Applied): Fate | undefined {
    const syncsItself = toolOf(owner) === 'flux' || autoPruneOf(owner) !== undefined;
    if (!this.oldOwners.drops(owner, resource) || !syncsItself || owner.root.at('spec.suspend').boolean)
      return undefined;
    const fate = fateFrom(whenDropped(resource, owner, owner));
    if (fate.action !== 'deleted') return undefined;
    const text = `${describeApplied(owner)} can see this commit before it gets its new path, and the old folder still builds without the object. ${fate.cause.text}`;
    const pathOf = ({ root }: Applied): Field => root.at(toolOf(owner) === 'flux' ? 'spec.path' : 'spec.source.path');
    const ownerNow = this.matches.successors.get(owner) ?? owner;
    return { ...withText(fate, text), isCertain: false, trigger: { at: pathOf(ownerNow), was: pathOf(owner) } };
  }
}

function unjudged(resource: Applied, obstacle: Obstacle | undefined): Fate | undefined {
  return obstacle && { action: 'not-judged', cause: { tool: applierOf(resource), ...obstacle }, isCertain: false };
}

function uninstalled(resource: Applied, owner: Applied, { text, at }: Uninstall): Fate {
  const fate = fateFrom(whenOwnerIsDeleted(resource, owner));
  const cause = { ...fate.cause, setting: fate.cause.setting ?? at, text: `${text} ${fate.cause.text}` };
  return { ...fate, cause };
}

function leftInOldCluster(owner: Applied, ownerNow: Applied): Fate {
  const path = toolOf(owner) === 'argo' ? 'spec.destination' : 'spec.kubeConfig';
  const label = describeApplied(owner);
  const text = `${label} now deploys to another cluster, where its pods start without this data. The old cluster keeps it.`;
  const setting = ownerNow.root.at(path);
  const trigger = { at: setting, was: owner.root.at(path) };
  return {
    action: 'left-behind',
    cause: { tool: toolOf(owner), owner: label, setting, text },
    isCertain: true,
    trigger,
  };
}
