// Finds each object of the baseline again: by its identity in a cluster, never by its file.
import { KIND_INFO } from '../../catalog/kinds';
import { buildById, declarerKey, hasKnownName, isCutOff, nameOf, namespaceOf } from '../../cluster/updates/identity';
import { isAppliedBy } from '../../cluster/updates/pruning';
import { isLive, type KubeObject } from '../../model/objects';
import type { Change } from '../../rules/changes/change';
import { isProjectUri } from '../../text/uris';
import type { Workspace } from '../../workspace/workspace';
import { groupBy, pairUp } from './pairing';
import { withRenames } from './renames';
import type { Sides } from './sides';

const isApplied = (object: KubeObject): boolean =>
  !object.patch &&
  !object.chunk.broken &&
  nameOf(object) !== '' &&
  (object.role === 'storage' || object.role === 'workload');

const WORKLOAD_KIND = new RegExp(
  `\\b(?:${[...KIND_INFO.values()].flatMap(({ name, role }) => (role === 'workload' ? name : [])).join('|')})\\b`,
);

/** A workload that has lost or has yet to get its last claim names no storage, so the workspace has not read it. */
function workloadsWithoutStorage(workspace: Workspace, uri: string): KubeObject[] {
  const file = workspace.sourceFile(uri);
  if (!file || workspace.isBuilt(uri) || !WORKLOAD_KIND.test(file.text) || file.chunks.length === file.allChunks.length)
    return [];
  const read = new Set(file.chunks);
  return file.allChunks.flatMap((chunk) =>
    read.has(chunk) || !WORKLOAD_KIND.test(chunk.text) ? [] : chunk.objects.filter(({ role }) => role === 'workload'),
  );
}

const keyOf = (object: KubeObject): string => `${object.kind} ${nameOf(object)}`;

/** An open namespace is whichever the object is applied to. */
function mayShareNamespace(one: KubeObject, other: KubeObject): boolean {
  const isOpen = (object: KubeObject): boolean =>
    namespaceOf(object) === '' || object.root.at('metadata.namespace').isPlaceholder;
  return namespaceOf(one) === namespaceOf(other) || isOpen(one) || isOpen(other);
}

/** Two overlays or environments, of which only one reaches a cluster. */
function areApart({ baseline, current }: Sides, before: KubeObject, after: KubeObject): boolean {
  const was = baseline.workspace.placeOf(before);
  const is = current.placeOf(after);
  if (was.build === is.build && (was.build !== undefined || was.uri === is.uri)) return false;
  if (was.environment && is.environment && was.environment !== is.environment) return true;
  return was.isVariant && is.isVariant && buildById(baseline.workspace, is.build) !== undefined;
}

function likeness(before: KubeObject, after: KubeObject): number {
  const signs = [
    namespaceOf(before) === namespaceOf(after),
    before.build?.id === after.build?.id,
    declarerKey(before) === declarerKey(after),
    before.chunk.uri === after.chunk.uri,
    before.chunk.text === after.chunk.text,
    before.build?.label === after.build?.label,
  ];
  return signs.reduce((score, sign) => score * 2 + Number(sign), 1);
}

function relationOf(
  { baseline: { workspace }, current }: Sides,
  before: KubeObject,
  after: KubeObject,
): 'same' | 'unbuilt' {
  const build = buildById(workspace, before.build?.id);
  return build && isCutOff(workspace, build, current, buildById(current, after.build?.id)) ? 'unbuilt' : 'same';
}

function matchManifests(
  sides: Sides,
  gone: readonly KubeObject[],
  fresh: readonly KubeObject[],
  all: () => Map<string, KubeObject[]>,
): Change[] {
  const fits = (before: KubeObject, after: KubeObject): boolean =>
    mayShareNamespace(before, after) && !areApart(sides, before, after);
  // What only a chart's values or a template name is told apart by where it is written.
  const isSame = (before: KubeObject, after: KubeObject): boolean =>
    fits(before, after) && (hasKnownName(before) || before.chunk.uri === after.chunk.uri);
  const freshByKey = groupBy(fresh, keyOf);
  return [...groupBy(gone, keyOf)].flatMap(([key, befores]) => {
    const pairs = pairUp(befores, freshByKey.get(key) ?? [], (before, after) =>
      isSame(before, after) ? likeness(before, after) : 0,
    );
    return befores.flatMap((before): Change | [] => {
      const after = pairs.get(before);
      const relation = after && relationOf(sides, before, after);
      if (after && relation === 'same') return { before, after, relation, isDump: false };
      const isStillApplied = (all().get(key) ?? []).some(
        (twin) =>
          twin !== after &&
          namespaceOf(twin) === namespaceOf(before) &&
          fits(before, twin) &&
          relationOf(sides, before, twin) === 'same',
      );
      if (isStillApplied) return [];
      return after && relation
        ? { before, after, relation, isDump: false }
        : { before, relation: 'removed', isDump: false };
    });
  });
}

function matchDump(sides: Sides, dumped: readonly KubeObject[], all: Map<string, KubeObject[]>): Change[] {
  const { current, covers = () => true } = sides;
  const dumpedByKey = groupBy(dumped, keyOf);
  const namespaces = new Set(
    [...all.values()]
      .flat()
      .map((object) => (object.kindSpec?.namespaced === false ? undefined : namespaceOf(object) || 'default')),
  );
  const isCovered = ({ build, chunk }: KubeObject): boolean =>
    covers(buildById(current, build?.id)?.folder ?? chunk.uri);
  return dumped.flatMap((before): Change[] => {
    const namespace = namespaceOf(before);
    const twins = dumpedByKey.get(keyOf(before)) ?? [];
    const named = (all.get(keyOf(before)) ?? []).filter((after) => mayShareNamespace(before, after));
    const exact = named.filter((after) => (namespaceOf(after) || (namespace && 'default')) === namespace);
    const afters = exact.length > 0 || twins.length > 1 ? exact : named;
    const asked = afters.some(isCovered) ? afters.filter(isCovered) : afters;
    if (named.length > 0)
      return asked.map((after) => ({ before, after, relation: 'same', isDump: true, isAmbiguous: asked.length > 1 }));
    const isOurs =
      (namespaces.has(namespace) || current.builds.some(({ owner }) => owner && isAppliedBy(before, owner))) &&
      !before.root.at('metadata.ownerReferences').present;
    return isOurs ? [{ before, relation: 'removed', isDump: true }] : [];
  });
}

/** The objects of the baseline that may differ now. */
export function changesBetween(sides: Sides): Change[] {
  const { baseline, current, changed } = sides;
  const { workspace: earlier, sources } = baseline;
  const unread = (workspace: Workspace): KubeObject[] =>
    [...changed].flatMap((uri) => workloadsWithoutStorage(workspace, uri));
  // A dump that lies in the repository is not applied, and an editor's copies of files belong to no project.
  const isWritten = (object: KubeObject): boolean =>
    isApplied(object) && !(isLive(object) && object.root.get('status').present && !sources);
  const isCurrent = (object: KubeObject): boolean =>
    isWritten(object) &&
    !sources?.has(object.chunk.uri) &&
    (isProjectUri(object.chunk.uri) || sides.covers?.(object.chunk.uri) === true);
  const missing = new Set(earlier.objectsNotIn(current));
  const was = sources
    ? [...earlier.objects()].filter((object) => missing.has(object) || sources.has(object.chunk.uri))
    : missing;
  const gone = [...was, ...unread(earlier)].filter(
    (object) => isWritten(object) && (sources !== undefined || isProjectUri(object.chunk.uri)),
  );
  if (gone.length === 0) return [];
  const unreadNow = unread(current);
  const fresh = [...current.objectsNotIn(earlier), ...unreadNow].filter(isCurrent);
  let byKey: Map<string, KubeObject[]> | undefined;
  const all = (): Map<string, KubeObject[]> =>
    (byKey ??= groupBy([...current.objects(), ...unreadNow].filter(isCurrent), keyOf));
  const isDumped = (object: KubeObject): boolean => sources !== undefined && isLive(object);
  const dumped = gone.filter(isDumped);
  const changes = [
    ...matchManifests(
      sides,
      gone.filter((object) => !isDumped(object)),
      fresh,
      all,
    ),
    ...(dumped.length > 0 ? matchDump(sides, dumped, all()) : []),
  ];
  return withRenames(sides, changes, fresh, (before, after) => areApart(sides, before, after));
}
