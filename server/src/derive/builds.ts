// Finds a project's builds, and keeps them current.
import { Field } from '../model/field';
import { resourceIn } from '../model/origins';
import type { MapNode } from '../syntax/nodes';
import { fileNameOf, folderOf, resolveUri } from '../text/uris';
import type { Build, Builds, BuiltResource } from './build';
import type { ProjectFiles } from './project-files';

export const KUSTOMIZATION_NAMES: readonly string[] = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

export const isKustomization = (uri: string): boolean => KUSTOMIZATION_NAMES.includes(fileNameOf(uri));

export const NO_BUILDS: Builds = { all: [], patchFiles: new Set() };

const kustomizationsOf = new WeakMap<Builds, ReadonlySet<string>>();

function inNamespace(resource: MapNode, namespace: Field): MapNode {
  const entries = resource.entries.map((entry) => {
    if (entry.key !== 'metadata' || entry.value.type !== 'map' || !namespace.entry) return entry;
    return {
      ...entry,
      value: {
        ...entry.value,
        entries: [...entry.value.entries.filter(({ key }) => key !== 'namespace'), namespace.entry],
      },
    };
  });
  return { ...resource, entries };
}

/** `changed` holds the URIs of the files that came, went or changed since `before`. */
export function updateBuilds(before: Builds, files: ProjectFiles, changed: readonly string[]): Builds {
  const uris = new Set([...(kustomizationsOf.get(before) ?? []), ...changed.filter(isKustomization)]);
  if (uris.size === 0) return before;
  const byFolder = new Map<string, Field>();
  for (const uri of uris) {
    const [chunk] = files.get(uri)?.allChunks ?? [];
    if (chunk) byFolder.set(folderOf(uri), Field.root(resourceIn(chunk), undefined, false));
  }
  const listed = (folder: string): string[] =>
    ['resources', 'bases', 'components']
      .flatMap((key) => byFolder.get(folder)?.get(key).strings ?? [])
      .map((path) => resolveUri(folder, path));
  const patchFiles = new Set<string>();
  const build = (uri: string, above: readonly string[]): BuiltResource[] => {
    const kustomization = byFolder.get(uri);
    if (!kustomization) {
      return (files.get(uri)?.allChunks ?? []).flatMap((chunk) => {
        const node = resourceIn(chunk);
        return node ? { node, chunk, partial: false } : [];
      });
    }
    if (above.includes(uri)) return [];
    const patches = ['patches', 'patchesStrategicMerge', 'patchesJson6902', 'replacements', 'components'].flatMap(
      (key) => kustomization.get(key).items,
    );
    for (const path of patches.flatMap((patch) => patch.string ?? patch.get('path').string ?? []))
      patchFiles.add(resolveUri(uri, path));
    return listed(uri)
      .flatMap((inner) => build(inner, [...above, uri]))
      .map(({ node, chunk, partial }) => ({
        node: inNamespace(node, kustomization.get('namespace')),
        chunk,
        partial: partial || patches.length > 0,
      }));
  };
  const included = new Set([...byFolder.keys()].flatMap(listed));
  const built = [...byFolder.keys()]
    .filter((folder) => !included.has(folder))
    .map((folder) => ({ folder, resources: build(folder, []) }));
  const all = built.map(({ folder, resources }): Build => {
    const isVariant = built.some(
      (other) =>
        other.folder !== folder && other.resources.some(({ chunk }) => resources.some((own) => own.chunk === chunk)),
    );
    return { id: folder, label: fileNameOf(folder), folder, resources, problems: [], isVariant };
  });
  const builds = { all, patchFiles };
  kustomizationsOf.set(builds, uris);
  return builds;
}
