// What a built resource is called in its file, and by kustomize alone. A stack may hold it under any of those names.
import type { BuiltResource } from '../../derive/builds/build';
import { isKustomization, type FolderBuild } from '../../derive/builds/builds';
import { idOf, idsOf, type ResourceId } from '../../derive/kustomize/resources';
import { textAt } from '../../derive/kustomize/trees';
import { addTo } from '../../text/lists';
import { placeOf, type EarlierName } from './found';

/** What lies below the build of a Flux Kustomization or an Argo CD Application. */
interface Layers {
  /** The kustomizations in it that the user has named. */
  readonly named: readonly FolderBuild[];
  readonly ownFolder: FolderBuild | undefined;
  isNamedFile(uri: string): boolean;
}

const nameOf = ({ node }: BuiltResource): EarlierName => ({
  name: textAt(node, 'metadata', 'name'),
  namespace: textAt(node, 'metadata', 'namespace') || undefined,
});

/** One place gives several resources where a base is included more than once. */
function byPlace(resources: readonly BuiltResource[]): Map<string, BuiltResource[]> {
  const places = new Map<string, BuiltResource[]>();
  for (const resource of resources) addTo(places, placeOf(resource.chunk, resource.node), resource);
  return places;
}

function writtenNames({ chunk, node }: BuiltResource): EarlierName[] {
  const written = isKustomization(chunk.uri)
    ? undefined
    : chunk.objects.find(({ root }) => root.node?.start === node.start);
  return written?.name ? [{ name: written.name, namespace: written.namespace }] : [];
}

const idText = ({ namespace, name }: ResourceId): string => `${namespace}/${name}`;

/**
 * A build may hold a shared base many times, such as once for each namespace. This keeps the copies that came through
 * the `named` kustomizations, which have at some step had the name that those give.
 */
export function copiesThrough(named: readonly FolderBuild[], resources: readonly BuiltResource[]): BuiltResource[] {
  const inNamed = byPlace(named.flatMap((build) => build.resources));
  const kept = new Set<BuiltResource>();
  for (const [place, copies] of byPlace(resources)) {
    const ids = new Set(inNamed.get(place)?.map(({ node }) => idText(idOf(node))));
    const own = copies.filter((copy) => idsOf(copy).some((id) => ids.has(idText(id))));
    for (const copy of own.length > 0 ? own : copies) kept.add(copy);
  }
  return resources.filter((resource) => kept.has(resource));
}

/** The first name of each is the one that the named files alone give it. */
export function earlierNamesOf(
  resources: readonly BuiltResource[],
  layers?: Layers,
): Map<BuiltResource, EarlierName[]> {
  const inNamed = byPlace(layers?.named.flatMap((build) => build.resources) ?? []);
  const inOwnFolder = byPlace(layers?.ownFolder?.resources ?? []);
  const names = new Map<BuiltResource, EarlierName[]>();
  for (const [place, copies] of byPlace(resources)) {
    for (const [index, resource] of copies.entries()) {
      // Every build keeps the copies in the same order.
      const counterparts = (others: readonly BuiltResource[] = []): EarlierName[] =>
        (others.length === copies.length ? others.slice(index, index + 1) : others).map(nameOf);
      const written = writtenNames(resource);
      names.set(resource, [
        ...counterparts(inNamed.get(place)),
        ...(layers?.isNamedFile(resource.chunk.uri) ? written : []),
        ...counterparts(inOwnFolder.get(place)),
        ...written,
      ]);
    }
  }
  return names;
}
