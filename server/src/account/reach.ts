// Most edits change values in place: nothing comes, goes or moves. They reach only the objects that differ.
import { buildChain, writtenNameOf, namespaceOf } from '../cluster/updates/identity';
import type { Build, BuiltResource } from '../derive/builds/build';
import { mayDeploy } from '../derive/gitops/deployers';
import { idOf, isDefinition, keyOfResource, resourcesIn } from '../derive/kustomize/resources';
import type { KubeObject } from '../model/objects';
import { isSameList } from '../text/lists';
import { mountsOf } from '../workspace/keys';
import type { Workspace } from '../workspace/workspace';
import { hasSameValues } from './content';
import { droppedDefinitions } from './definitions';
import type { Reach } from './deployment';
import type { Comparison } from './sides';
import { joinsDocuments } from './unreadable';

/** An edit of one of these bears on objects in other builds. */
const FAR_REACHING_KINDS = ['Namespace', 'OCIRepository', 'ResourceSet'];

function areEditedInPlace(was: readonly BuiltResource[], now: readonly BuiltResource[]): boolean {
  if (was.length !== now.length) return false;
  return was.every((old, index) => {
    const fresh = now[index] as BuiltResource;
    if (old.node === fresh.node) return true;
    if (keyOfResource(old) !== keyOfResource(fresh) || fresh.chunk.broken) return false;
    return !FAR_REACHING_KINDS.includes(idOf(old.node).kind) || hasSameValues(old.node, fresh.node);
  });
}

function staysInPlace(was: Build, now: Build): boolean {
  const ownsMore = (resource: BuiltResource): boolean =>
    mayDeploy(resource) || idOf(resource.node).kind === 'Namespace';
  // An edit can have a release uninstalled, with all that is below it.
  if (was.owner?.tool === 'helm' && was.resources.some(ownsMore)) return false;
  const placeOf = ({ id, folder, owner, cluster }: Build): string => `${id} ${folder} ${owner?.parent} ${cluster.id}`;
  return placeOf(was) === placeOf(now) && areEditedInPlace(was.resources, now.resources);
}

const writtenIn = (workspace: Workspace, uri: string): BuiltResource[] =>
  workspace.sourceFile(uri)?.allChunks.flatMap((chunk) => (isDefinition(chunk) ? [] : resourcesIn(chunk))) ?? [];

function identityOf(object: KubeObject): string {
  const mounts = object.role === 'workload' ? mountsOf(object).map(({ string }) => string) : [];
  return [object.kind, namespaceOf(object), writtenNameOf(object), object.build?.id, object.chunk.uri, ...mounts].join(
    ' ',
  );
}

/** A backup or a class may concern any claim, unless it is built again just as it was. */
const concernsOthers = (was: KubeObject, now: KubeObject | undefined): boolean =>
  (was.role === 'foreign' || was.kind === 'StorageClass') && !hasSameValues(was.root.node, now?.root.node);

/** Undefined for an edit that may reach any object. */
export function reachOf(comparison: Comparison): { was: Reach; now: Reach } | undefined {
  const { earlier, current, changed, sources } = comparison;
  if (sources || earlier.builds.length !== current.builds.length) return undefined;
  if (droppedDefinitions(comparison).length > 0) return undefined;
  const edited: string[] = [];
  for (const [index, was] of earlier.builds.entries()) {
    const now = current.builds[index] as Build;
    if (was === now) continue;
    if (!staysInPlace(was, now)) return undefined;
    edited.push(was.id);
  }
  for (const uri of changed) {
    if (earlier.isBuilt(uri) !== current.isBuilt(uri) || joinsDocuments(uri, comparison)) return undefined;
    if (!current.isBuilt(uri) && !areEditedInPlace(writtenIn(earlier, uri), writtenIn(current, uri))) return undefined;
  }
  const gone = [...earlier.objectsNotIn(current)];
  const fresh = [...current.objectsNotIn(earlier)];
  if (!isSameList(gone.map(identityOf), fresh.map(identityOf))) return undefined;
  // The values of a chart go with a build that does not list them.
  const isLooseValues = ({ build, declaredBy }: KubeObject): boolean => !build && declaredBy !== undefined;
  if (gone.some((was, index) => isLooseValues(was) || concernsOthers(was, fresh[index]))) return undefined;

  const ids = [...new Set([...edited, ...gone.flatMap(({ build }) => build?.id ?? [])])];
  const buildsIn = (workspace: Workspace): Set<Build> => new Set(ids.flatMap((id) => buildChain(workspace, id)));
  return { was: { objects: gone, builds: buildsIn(earlier) }, now: { objects: fresh, builds: buildsIn(current) } };
}
