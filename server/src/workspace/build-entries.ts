// The objects that come out of a project's builds, and the files that they are written in.
import type { Build, Builds, BuiltResource } from '../derive/build';
import { declaredInBuild } from '../derive/declarations';
import { derivedObjects, type KubeObject } from '../model/objects';
import { byOrigin } from '../model/origins';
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

function objectsOf({ node, chunk, partial }: BuiltResource, { id, label }: Build): KubeObject[] {
  return derivedObjects(node, chunk, { build: { id, label }, partial }).filter(
    ({ role }) => role !== 'foreign' && role !== 'list',
  );
}

function entryOf(build: Build, files: FileTree, before: BuildEntry | undefined): BuildEntry {
  const recorded = new RecordedFiles(files);
  const built = build.resources.flatMap((resource) => objectsOf(resource, build));
  const objects = [
    ...built,
    ...declaredInBuild(build.resources, { id: build.id, label: build.label }, { files: recorded }),
  ];
  const places = new Map<string, Place>();
  const objectsByOrigin = byOrigin(objects);
  for (const object of objects) {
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
  with(
    builds: Builds,
    files: FileTree,
    anew: boolean,
  ): { entries: BuildEntries; removed: BuildEntry[]; added: BuildEntry[] } {
    const byId = new Map<string, BuildEntry>();
    const added: BuildEntry[] = [];
    for (const build of builds.all) {
      const known = this.byId.get(build.id);
      const entry =
        !anew && known?.build === build && known.reads?.holdsIn(files) !== false ? known : entryOf(build, files, known);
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

  /** Whether a build takes resources from the file, which are then judged as they are built. */
  includes(uri: string): boolean {
    return this.of(uri).some(({ build }) => build.resources.some(({ chunk }) => chunk.uri === uri));
  }
}
