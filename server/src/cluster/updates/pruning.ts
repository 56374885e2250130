// What Flux, Argo CD and Helm do with an object that they no longer find, or cannot update.
import type { Build, BuildOwner } from '../../derive/builds/build';
import { declarationOf } from '../../derive/declarations/declaration';
import { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { Workspace } from '../../workspace/workspace';
import { cached } from '../../text/cached';
import { buildById, isCutOff, ownerKey, ownerLabel, resourceKey } from './identity';

export type Tool = BuildOwner['tool'] | 'helm' | 'operator' | 'unknown';

export interface Deletion {
  readonly tool: Tool;
  /** A sentence without its full stop, such as `Flux deletes it, since … has prune: true`. */
  readonly how: string;
}

const FLUX = 'kustomize.toolkit.fluxcd.io';

const markOf = (root: Field, key: string): string | undefined =>
  root.at('metadata.annotations').get(key).string ?? root.at('metadata.labels').get(key).string;
const argoOptions = (root: Field): string[] => markOf(root, 'argocd.argoproj.io/sync-options')?.split(/\s*,\s*/) ?? [];
const isKeptByHelm = (root: Field): boolean => markOf(root, 'helm.sh/resource-policy')?.toLowerCase() === 'keep';
const isKeptByFlux = (root: Field): boolean =>
  [`${FLUX}/prune`, `${FLUX}/reconcile`].some((key) => markOf(root, key)?.toLowerCase() === 'disabled');

export const rootOf = ({ resource }: BuildOwner): Field => Field.root(resource.node, undefined, false);

/** The same Kustomization or Application as it is now, if it is still applied. */
function ownerNow(build: Build, earlier: Workspace, current: Workspace): BuildOwner | undefined {
  const same =
    buildById(current, build.id) ?? current.builds.find(({ owner }) => ownerKey(owner) === ownerKey(build.owner));
  return same && !isCutOff(earlier, build, current, same) ? same.owner : undefined;
}

function byFlux(root: Field, owner: BuildOwner, now: BuildOwner | undefined): string | undefined {
  if (isKeptByFlux(root)) return undefined;
  const spec = rootOf(owner).get('spec');
  const prunes = spec.get('prune').boolean === true;
  if (now) {
    // Either revision's setting may be the one in force when Flux sees that the object is gone.
    const willPrune = prunes || rootOf(now).at('spec.prune').boolean === true;
    return willPrune ? `Flux deletes it, since ${ownerLabel(owner)} has prune: true` : undefined;
  }
  const policy = spec.get('deletionPolicy').string ?? 'MirrorPrune';
  if (spec.get('suspend').boolean || policy === 'Orphan' || (policy === 'MirrorPrune' && !prunes)) return undefined;
  const setting = policy === 'MirrorPrune' ? 'prune: true' : `deletionPolicy: ${policy}`;
  return `Flux deletes it with ${ownerLabel(owner)}, which has ${setting}`;
}

function byArgo(root: Field, owner: BuildOwner, now: BuildOwner | undefined): string | undefined {
  if (now) {
    if (argoOptions(root).includes('Prune=false')) return undefined;
    return rootOf(now).at('spec.syncPolicy.automated.prune').boolean
      ? `Argo CD deletes it, since ${ownerLabel(owner)} has prune: true`
      : 'Argo CD deletes it at the next sync with pruning';
  }
  if (argoOptions(root).includes('Delete=false') || isKeptByHelm(root)) return undefined;
  const defined = Field.root(owner.resource.chunk.root, undefined, false);
  const cascades =
    rootOf(owner)
      .at('metadata.finalizers')
      .strings.some((finalizer) => finalizer.startsWith('resources-finalizer.argocd.argoproj.io')) ||
    (defined.get('kind').string === 'ApplicationSet' &&
      !defined.at('spec.syncPolicy.preserveResourcesOnDeletion').boolean);
  return cascades ? `Argo CD deletes it with ${ownerLabel(owner)}` : undefined;
}

function resourceDeletion(
  root: Field,
  build: Build | undefined,
  earlier: Workspace,
  current: Workspace,
  seen: readonly Build[] = [],
): Deletion | undefined {
  const owner = build?.owner;
  if (!build || !owner || seen.includes(build)) {
    const isKept = isKeptByFlux(root) || isKeptByHelm(root) || argoOptions(root).includes('Prune=false');
    return isKept
      ? undefined
      : { tool: 'unknown', how: 'Flux, Argo CD, Helm or kubectl apply --prune would delete it' };
  }
  const now = ownerNow(build, earlier, current);
  const parent = buildById(earlier, owner.parent);
  if (!now && !resourceDeletion(rootOf(owner), parent, earlier, current, [...seen, build])) return undefined;
  const how = (owner.tool === 'flux' ? byFlux : byArgo)(root, owner, now);
  return how === undefined ? undefined : { tool: owner.tool, how };
}

/** The first of each key. */
const resourcesByKey = cached(({ resources }: Build) => {
  const roots = resources.map(({ node }) => Field.root(node, undefined, false));
  return new Map(roots.toReversed().map((root) => [resourceKey(root), root]));
});

const holds = (build: Build | undefined, key: string): boolean => !!build && resourcesByKey(build).has(key);

/** No mark on an object keeps it when its namespace is deleted. */
function namespaceDeletion({ namespace }: KubeObject, earlier: Workspace, current: Workspace): Deletion | undefined {
  const key = `Namespace//${namespace}`;
  if (!namespace || current.builds.some((build) => holds(build, key))) return undefined;
  for (const build of earlier.builds) {
    const root = resourcesByKey(build).get(key);
    const deletion = root && resourceDeletion(root, build, earlier, current);
    if (deletion)
      return { ...deletion, how: `Its namespace ${namespace} is removed too, which deletes all that is in it` };
  }
  return undefined;
}

/** How an object of the baseline is deleted once its place in the files is gone. Undefined if it is kept. */
export function deletionOf(object: KubeObject, earlier: Workspace, current: Workspace): Deletion | undefined {
  const { root, declaredBy } = object;
  const build = buildById(earlier, object.build?.id);
  const otherwise = (): Deletion | undefined => namespaceDeletion(object, earlier, current);
  if (!declaredBy) return resourceDeletion(root, build, earlier, current) ?? otherwise();
  const now = buildById(current, build?.id);
  const isDeclarerGone = build && (!holds(now, resourceKey(declaredBy.root)) || isCutOff(earlier, build, current, now));
  if (isDeclarerGone && !resourceDeletion(declaredBy.root, build, earlier, current)) return otherwise();
  if (declarationOf(object)?.by === 'operator')
    return { tool: 'operator', how: `The operator of ${declaredBy.label} may delete it` };
  const isKept = isKeptByHelm(root);
  return isKept
    ? otherwise()
    : { tool: 'helm', how: `Helm deletes it when ${declaredBy.label} is upgraded or uninstalled` };
}

/** The setting that makes a tool delete and recreate an object whose update is refused, if there is one. */
export function forcedBy({ root, build }: KubeObject, workspace: Workspace): string | undefined {
  const owner = buildById(workspace, build?.id)?.owner;
  if (markOf(root, `${FLUX}/force`)?.toLowerCase() === 'enabled') return `the annotation ${FLUX}/force`;
  if (argoOptions(root).includes('Force=true')) return 'the sync option Force=true';
  const isForced = owner?.tool === 'flux' && rootOf(owner).at('spec.force').boolean === true;
  return isForced ? `force: true on ${ownerLabel(owner)}` : undefined;
}

/** Whether Flux or Argo CD marked an object of a dump as applied by `owner`. */
export function isAppliedBy({ root }: KubeObject, { tool, name, namespace }: BuildOwner): boolean {
  if (tool === 'argo') return markOf(root, 'argocd.argoproj.io/tracking-id')?.startsWith(`${name}:`) === true;
  return markOf(root, `${FLUX}/name`) === name && (!namespace || markOf(root, `${FLUX}/namespace`) === namespace);
}
