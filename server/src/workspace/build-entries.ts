// The objects that come out of a project's builds, and the files that they are written in.
import type { Build, Builds, BuiltResource } from '../derive/build';
import { declaredInBuild } from '../derive/declarations';
import { derivedObjects, type KubeObject } from '../model/objects';
import { urisOf } from '../model/origins';
import type { ChunkText } from '../syntax/nodes';
import { gathering, type Work } from '../text/work';
import { RecordedFiles, type FileTree } from './file-tree';
import { isSamePlace, placeInBuild, type Place } from './place';

export interface BuildEntry {
  readonly build: Build;
  readonly objects: readonly KubeObject[];
  /** By the file that defines the object. */
  readonly places: ReadonlyMap<string, Place>;
  /** By each file that gives the object a key or a value. */
  readonly objectsByOrigin: ReadonlyMap<string, readonly KubeObject[]>;
  /** The files that define its resources, give them values, or hold its problems. */
  readonly uris: ReadonlySet<string>;
  readonly reads: RecordedFiles | undefined;
}

/** Most resources are of other kinds, and are the same nodes each time that their build runs. */
const withoutObjects = new WeakSet<BuiltResource['node']>();

function objectsOf({ node, chunk, partial }: BuiltResource, { id, label }: Build): KubeObject[] {
  if (withoutObjects.has(node)) return [];
  const objects = derivedObjects(node, chunk, { build: { id, label }, partial }).filter(
    ({ role }) => role !== 'foreign' && role !== 'list',
  );
  if (objects.length === 0) withoutObjects.add(node);
  return objects;
}

/** The files that may show something else once `added` have taken the place of `removed`. */
export function* urisAffected(removed: readonly BuildEntry[], added: readonly BuildEntry[]): Generator<string> {
  const chunksById = (entries: readonly BuildEntry[]): Map<string, Set<ChunkText>> =>
    new Map(entries.map(({ build }) => [build.id, new Set(build.resources.map(({ chunk }) => chunk))]));
  for (const [own, others] of [
    [removed, chunksById(added)],
    [added, chunksById(removed)],
  ] as const) {
    for (const { build, objectsByOrigin } of own) {
      yield* objectsByOrigin.keys();
      for (const { at } of build.problems) if (at.origin) yield at.origin.chunk.uri;
      for (const { chunk } of build.resources) if (!others.get(build.id)?.has(chunk)) yield chunk.uri;
    }
  }
}

function* entryOf(build: Build, files: FileTree, before: BuildEntry | undefined): Work<BuildEntry> {
  const recorded = new RecordedFiles(files);
  const built = yield* gathering(build.resources, (resource) => objectsOf(resource, build));
  const objects = [
    ...built,
    ...(yield* declaredInBuild(build.resources, { id: build.id, label: build.label }, { files: recorded })),
  ];
  const places = new Map<string, Place>();
  const objectsByOrigin = new Map<string, KubeObject[]>();
  for (const object of objects) {
    yield;
    for (const uri of urisOf(object)) if (!objectsByOrigin.get(uri)?.push(object)) objectsByOrigin.set(uri, [object]);
    const { uri } = object.chunk;
    if (!places.has(uri)) {
      const [known, place] = [before?.places.get(uri), placeInBuild(uri, build, files)];
      places.set(uri, known && isSamePlace(known, place) ? known : place);
    }
  }
  const uris = new Set([
    ...objectsByOrigin.keys(),
    ...build.resources.map(({ chunk }) => chunk.uri),
    ...build.problems.flatMap(({ at }) => at.origin?.chunk.uri ?? []),
  ]);
  return { build, objects, places, objectsByOrigin, uris, reads: recorded.close() };
}

export class BuildEntries {
  private knownByUri: ReadonlyMap<string, readonly BuildEntry[]> | undefined;

  constructor(readonly byId: ReadonlyMap<string, BuildEntry> = new Map()) {}

  /** The entries of `builds`, and those that went or came. With `anew`, none is kept. */
  *with(
    builds: Builds,
    files: FileTree,
    anew: boolean,
  ): Work<{ entries: BuildEntries; removed: BuildEntry[]; added: BuildEntry[] }> {
    const byId = new Map<string, BuildEntry>();
    const added: BuildEntry[] = [];
    for (const build of builds.all) {
      const known = this.byId.get(build.id);
      const entry =
        !anew && known?.build === build && known.reads?.holdsIn(files) !== false
          ? known
          : yield* entryOf(build, files, known);
      if (entry !== known) added.push(entry);
      byId.set(build.id, entry);
    }
    const removed = [...this.byId.values()].filter((entry) => byId.get(entry.build.id) !== entry);
    return { entries: removed.length + added.length > 0 ? new BuildEntries(byId) : this, removed, added };
  }

  /** The builds that a file has a part in. */
  of(uri: string): readonly BuildEntry[] {
    if (!this.knownByUri) {
      const byUri = new Map<string, BuildEntry[]>();
      for (const entry of this.byId.values())
        for (const own of entry.uris) if (!byUri.get(own)?.push(entry)) byUri.set(own, [entry]);
      this.knownByUri = byUri;
    }
    return this.knownByUri.get(uri) ?? [];
  }

  /** Whether a build takes resources from the file, which are then checked as they are built. */
  includes(uri: string): boolean {
    return this.of(uri).some(({ build }) => build.resources.some(({ chunk }) => chunk.uri === uri));
  }
}
