// The objects that come out of a project's builds, and the files that they are written in.
import type { Build, BuildProblem, BuiltResource } from '../derive/builds/build';
import type { Builds } from '../derive/builds/builds';
import { declaredInBuild } from '../derive/declarations';
import { doubtsWhere } from '../model/certainty';
import { derivedObjects, type KubeObject } from '../model/objects';
import { byOrigin } from '../model/origins';
import { isRelated } from '../model/related-kinds';
import type { ChunkText } from '../syntax/nodes';
import { cached } from '../text/cached';
import { addTo, isSameList } from '../text/lists';
import { SharedMap } from '../text/shared-map';
import { type Work } from '../text/work';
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
  const objects = derivedObjects(node, chunk, {
    build: { id, label },
    doubts: doubtsWhere({ unfollowed: partial }),
  }).filter((object) => (object.role === 'foreign' ? isRelated(object.root) : object.role !== 'list'));
  if (objects.length === 0) withoutObjects.add(node);
  return objects;
}

/** Adds the files that may show something else once `added` have taken the place of `removed`. */
export function addUrisAffected(uris: Set<string>, removed: readonly BuildEntry[], added: readonly BuildEntry[]): void {
  for (const [own, others] of [
    [removed, added],
    [added, removed],
  ] as const) {
    const twins = new Map(others.map((entry) => [entry.build.id, entry]));
    for (const { build, objectsByOrigin, problemsByUri, chunks } of own) {
      const twin = twins.get(build.id);
      for (const uri of [...objectsByOrigin.keys(), ...problemsByUri.keys()]) uris.add(uri);
      for (const chunk of chunks) if (!twin?.chunks.has(chunk)) uris.add(chunk.uri);
      for (const uri of build.renderedFiles) if (!twin?.build.renderedFiles.has(uri)) uris.add(uri);
    }
  }
}

function entryOf(build: Build, files: FileTree, before: BuildEntry | undefined): BuildEntry {
  const recorded = new RecordedFiles(files);
  const built = build.resources.flatMap((resource) => objectsOf(resource, build));
  const objects = built.concat(declaredInBuild(build, { files: recorded }));
  const places = new Map<string, Place>();
  for (const { chunk } of objects) {
    const { uri } = chunk;
    if (places.has(uri)) continue;
    const known = before?.places.get(uri);
    const place = placeInBuild(uri, build, files);
    places.set(uri, known && isSamePlace(known, place) ? known : place);
  }
  const written = build.resources.filter(({ release }) => release === undefined);
  const chunks = new Set(written.map(({ chunk }) => chunk));
  const resourceUris = new Set([...written.map(({ chunk }) => chunk.uri), ...build.renderedFiles]);
  const problemsByUri = new Map<string, BuildProblem[]>();
  for (const problem of build.problems)
    if (problem.at.origin) addTo(problemsByUri, problem.at.origin.chunk.uri, problem);
  const objectsByOrigin = byOrigin(objects);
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

function indexesByUri(entries: readonly BuildEntry[]): Map<string, number[]> {
  const byUri = new Map<string, number[]>();
  for (const [index, entry] of entries.entries())
    for (const uri of urisOf(entry)) if (byUri.get(uri)?.at(-1) !== index) addTo(byUri, uri, index);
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

  /** The entries of `builds`, and those that went or came. With `rebuildAll`, none is kept. */
  *with(
    builds: Builds,
    files: FileTree,
    rebuildAll: boolean,
  ): Work<{ entries: BuildEntries; removed: BuildEntry[]; added: BuildEntry[] }> {
    const all: BuildEntry[] = [];
    const added: BuildEntry[] = [];
    for (const build of builds.all) {
      const known = this.byId.get(build.id);
      const entry =
        !rebuildAll && known?.build === build && known.reads?.holdsIn(files) !== false
          ? known
          : entryOf(build, files, known);
      all.push(entry);
      if (entry === known) continue;
      added.push(entry);
      yield;
    }
    const kept = new Set(all);
    const removed = this.all.filter((entry) => !kept.has(entry));
    if (removed.length + added.length === 0) return { entries: this, removed, added };
    const ids = new Map<string, BuildEntry | undefined>(removed.map(({ build }) => [build.id, undefined]));
    for (const entry of added) ids.set(entry.build.id, entry);
    const keepsUris =
      all.length === this.all.length && all.every((entry, index) => hasSameUris(entry, this.all[index]));
    const byUri = keepsUris ? this.byUri : indexesByUri(all);
    return { entries: new BuildEntries(all, this.byId.with(ids), byUri), removed, added };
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
