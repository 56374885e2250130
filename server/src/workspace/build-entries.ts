// The objects that come out of a project's builds, and the files that they are written in.
import type { Build, BuildProblem, Builds, BuiltResource } from '../derive/builds/build';
import { declaredInBuild } from '../derive/declarations';
import { derivedObjects, type KubeObject } from '../model/objects';
import { byOrigin } from '../model/origins';
import type { ChunkText } from '../syntax/nodes';
import { cached } from '../text/cached';
import { addTo, isSameList } from '../text/lists';
import { SharedMap } from '../text/shared-map';
import { gathering, visiting, type Work } from '../text/work';
import { RecordedFiles, type FileTree } from './file-tree';
import { isSamePlace, placeInBuild, type Place } from './place';

export interface BuildEntry {
  readonly build: Build;
  readonly objects: readonly KubeObject[];
  /** By the file that defines the object. */
  readonly places: ReadonlyMap<string, Place>;
  /** By each file that gives the object a key or a value. */
  readonly objectsByOrigin: ReadonlyMap<string, readonly KubeObject[]>;
  readonly problemsByUri: ReadonlyMap<string, readonly BuildProblem[]>;
  /** Where its resources are defined, storage or not. */
  readonly chunks: ReadonlySet<ChunkText>;
  readonly resourceUris: ReadonlySet<string>;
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

/** Adds the files that may show something else once `added` have taken the place of `removed`. */
export function* addUrisAffected(
  uris: Set<string>,
  removed: readonly BuildEntry[],
  added: readonly BuildEntry[],
): Work {
  for (const [own, others] of [
    [removed, added],
    [added, removed],
  ] as const) {
    const twins = new Map(others.map((entry) => [entry.build.id, entry]));
    for (const { build, objectsByOrigin, problemsByUri, chunks } of own) {
      const twin = twins.get(build.id);
      yield* visiting([...objectsByOrigin.keys(), ...problemsByUri.keys()], (uri) => uris.add(uri));
      yield* visiting(chunks, (chunk) => twin?.chunks.has(chunk) || uris.add(chunk.uri));
    }
  }
}

function* entryOf(build: Build, files: FileTree, before: BuildEntry | undefined): Work<BuildEntry> {
  const recorded = new RecordedFiles(files);
  const built = yield* gathering(build.resources, (resource) => objectsOf(resource, build));
  const objects = built.concat(
    yield* declaredInBuild(build.resources, { id: build.id, label: build.label }, { files: recorded }),
  );
  const places = new Map<string, Place>();
  yield* visiting(objects, ({ chunk: { uri } }) => {
    if (places.has(uri)) return;
    const known = before?.places.get(uri);
    const place = placeInBuild(uri, build, files);
    places.set(uri, known && isSamePlace(known, place) ? known : place);
  });
  const chunks = new Set<ChunkText>();
  const resourceUris = new Set<string>();
  yield* visiting(build.resources, ({ chunk }) => chunks.add(chunk) && resourceUris.add(chunk.uri));
  const problemsByUri = new Map<string, BuildProblem[]>();
  for (const problem of build.problems)
    if (problem.at.origin) addTo(problemsByUri, problem.at.origin.chunk.uri, problem);
  const objectsByOrigin = yield* byOrigin(objects);
  return { build, objects, places, objectsByOrigin, problemsByUri, chunks, resourceUris, reads: recorded.close() };
}

/** The objects to which one build gives values from one file, by where their resources start. */
const byStart = cached((objects: readonly KubeObject[]) => {
  const byChunk = new Map<ChunkText, Map<number | undefined, KubeObject[]>>();
  for (const object of objects) {
    const inChunk = byChunk.get(object.chunk) ?? new Map<number | undefined, KubeObject[]>();
    byChunk.set(object.chunk, inChunk);
    if (!object.declaredBy) addTo(inChunk, object.root.node?.start, object);
  }
  return byChunk;
});

/** May name a file more than once. */
const urisOf = ({ resourceUris, objectsByOrigin, problemsByUri }: BuildEntry): string[] => [
  ...resourceUris,
  ...objectsByOrigin.keys(),
  ...problemsByUri.keys(),
];

function* indexesByUri(entries: readonly BuildEntry[]): Work<Map<string, number[]>> {
  const byUri = new Map<string, number[]>();
  for (const [index, entry] of entries.entries())
    yield* visiting(urisOf(entry), (uri) => byUri.get(uri)?.at(-1) === index || addTo(byUri, uri, index));
  return byUri;
}

const hasSameUris = (one: BuildEntry, other: BuildEntry | undefined): boolean =>
  one === other || (other !== undefined && isSameList(urisOf(one), urisOf(other)));

export class BuildEntries {
  constructor(
    /** In the order of the builds. */
    readonly all: readonly BuildEntry[] = [],
    readonly byId = new SharedMap<BuildEntry>(),
    /** Indexes into `all`, which the usual edit leaves as they are. */
    private readonly byUri: ReadonlyMap<string, readonly number[]> = new Map(),
  ) {}

  /** The entries of `builds`, and those that went or came. With `anew`, none is kept. */
  *with(
    builds: Builds,
    files: FileTree,
    anew: boolean,
  ): Work<{ entries: BuildEntries; removed: BuildEntry[]; added: BuildEntry[] }> {
    const [all, added]: [BuildEntry[], BuildEntry[]] = [[], []];
    for (const build of builds.all) {
      const inPlace = this.all[all.length];
      const known = inPlace?.build === build ? inPlace : this.byId.get(build.id);
      const entry =
        !anew && known?.build === build && known.reads?.holdsIn(files) !== false
          ? known
          : yield* entryOf(build, files, known);
      if (entry !== known) added.push(entry);
      all.push(entry);
    }
    const kept = new Set(all);
    const removed = this.all.filter((entry) => !kept.has(entry));
    if (removed.length + added.length === 0) return { entries: this, removed, added };
    const ids = new Map<string, BuildEntry | undefined>(removed.map(({ build }) => [build.id, undefined]));
    for (const entry of added) ids.set(entry.build.id, entry);
    const keepsUris =
      all.length === this.all.length && all.every((entry, index) => hasSameUris(entry, this.all[index]));
    const byUri = keepsUris ? this.byUri : yield* indexesByUri(all);
    return { entries: new BuildEntries(all, yield* this.byId.with(ids), byUri), removed, added };
  }

  /** The builds to which a file gives a resource or a value, or whose problems it holds. */
  of(uri: string): readonly BuildEntry[] {
    return this.byUri.get(uri)?.map((index) => this.all[index] as BuildEntry) ?? [];
  }

  /** Whether a build takes resources from the file, which are then checked as they are built. */
  includes(uri: string): boolean {
    return this.of(uri).some(({ resourceUris }) => resourceUris.has(uri));
  }

  /** What the builds make of a written object, one for each. */
  builtFrom({ chunk, root, kind }: KubeObject): KubeObject[] {
    return this.of(chunk.uri)
      .flatMap(({ objectsByOrigin }) => {
        const objects = objectsByOrigin.get(chunk.uri);
        return (objects && byStart(objects).get(chunk)?.get(root.node?.start)) ?? [];
      })
      .filter((built) => built.kind === kind);
  }
}
