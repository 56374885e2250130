import type { Location } from 'vscode-languageserver-types';
import type { Build, BuildProblem } from '../derive/builds/build';
import {
  buildFolder,
  NO_BUILDS,
  rebuildExactly,
  updateBuilds,
  type Builds,
  type FolderBuild,
} from '../derive/builds/builds';
import { isSuperseded } from '../derive/declarations/declaration';
import { isAnswerUri } from '../derive/helm/exchange';
import { isConfiguration } from '../derive/project-files';
import { isDerived, type BuildName, type KubeObject } from '../model/objects';
import { chunkOf } from '../model/origins';
import { SourceFile } from '../model/source-file';
import type { ChunkText, Span } from '../syntax/nodes';
import { changedItems } from '../text/difference';
import { isSameList } from '../text/lists';
import { SharedMap } from '../text/shared-map';
import { isProjectUri } from '../text/uris';
import { finish, type Work } from '../text/work';
import type { Bucket } from './bucket';
import { addUrisAffected, BuildEntries } from './build-entries';
import { fileEntry, isDependent, type FileEntry, type FileRole } from './file-entry';
import { FileTree, type Wanted, type WorkspaceOptions } from './file-tree';
import { Indexes } from './indexes';
import { Lookup, type Index } from './lookup';
import { type IndexKey, type ObjectLookup } from './object-lookup';
import { placeOfFile, type Place } from './place';
import { scopesOf } from './scopes';

/** A file's new text, or undefined where it is gone. */
export interface FileChange {
  readonly uri: string;
  readonly text: string | undefined;
  /** That text, where it has been parsed ahead. */
  readonly sourceFile?: SourceFile;
}

/** How a snapshot differs from the one that it was made from. */
export interface WorkspaceChange {
  /** The files whose own objects or problems may differ. */
  readonly uris: ReadonlySet<string>;
  readonly removed: readonly KubeObject[];
  readonly added: readonly KubeObject[];
  readonly wanted?: Wanted;
}

function roleOf(uri: string, builds: Builds, entries: BuildEntries): FileRole {
  if (builds.patchFiles.has(uri)) return 'patch';
  if (entries.includes(uri)) return 'built';
  return builds.secretFiles.has(uri) ? 'secret' : 'plain';
}

const inOnlyOne = (one: ReadonlySet<string>, other: ReadonlySet<string>): string[] =>
  one === other ? [] : [...one, ...other].filter((uri) => one.has(uri) !== other.has(uri));

/** Every known file at one moment, with the objects that it gives as they are applied. It never changes. */
export class Workspace implements Index {
  private static count = 0;
  /** No other snapshot has this number. */
  readonly version = Workspace.count++;
  private knownByValuesFile: ReadonlyMap<string, readonly KubeObject[]> | undefined;

  private constructor(
    private readonly tree: FileTree,
    private readonly built: Builds,
    private readonly buildEntries: BuildEntries,
    private readonly files: SharedMap<FileEntry>,
    /** Those of `files` that rest on other files. */
    private readonly dependents: SharedMap<FileEntry>,
    private readonly indexes: Indexes,
  ) {}

  static empty(options: WorkspaceOptions = {}): Workspace {
    const none = new SharedMap<FileEntry>();
    return new Workspace(new FileTree(options), NO_BUILDS, new BuildEntries(), none, none, new Indexes());
  }

  /** Another snapshot, which shares with this one all that `changes` leave alone. */
  with(changes: Iterable<FileChange>, roots?: readonly string[]): Workspace {
    return finish(this.apply(changes, roots)).workspace;
  }

  /** `roots` are the URIs of the workspace's folders. A file's own is searched before the others. */
  *apply(
    changes: Iterable<FileChange>,
    roots: readonly string[] = this.tree.roots,
  ): Work<{ workspace: Workspace; change: WorkspaceChange }> {
    const versions = new Map<string, SourceFile | undefined>();
    for (const { uri, text, sourceFile } of changes) {
      const known = this.tree.byUri.get(uri);
      if (text === known?.text) versions.delete(uri);
      else if (text === undefined) versions.set(uri, undefined);
      else versions.set(uri, sourceFile ?? known?.withText(text) ?? new SourceFile(text, { uri }));
    }
    const folders = roots.map((root) => root.replace(/\/$/, ''));
    const rebuildAll = !isSameList(folders, this.tree.roots) || [...versions.keys()].some(isConfiguration);
    if (versions.size === 0 && !rebuildAll)
      return { workspace: this, change: { uris: new Set(), removed: [], added: [] } };

    const tree = this.tree.with(versions, folders);
    const changed = rebuildAll ? [...tree.byUri.keys(), ...versions.keys()] : [...versions.keys()];
    const forBuilds = changed.filter((uri) => isProjectUri(uri) || isAnswerUri(uri));
    const built = yield* updateBuilds(rebuildAll ? NO_BUILDS : this.built, tree, forBuilds);
    const {
      entries,
      removed: removedBuilds,
      added: addedBuilds,
    } = yield* this.buildEntries.with(built, tree, rebuildAll);
    const removed = removedBuilds.flatMap(({ objects }) => objects);
    const added = addedBuilds.flatMap(({ objects }) => objects);

    const rewritten = new Set(changed.filter((uri) => !isAnswerUri(uri)));
    for (const { reads, place } of this.dependents.values())
      if (reads?.holdsIn(tree) === false) rewritten.add(place.uri);
    const uris = new Set(rewritten);
    addUrisAffected(uris, removedBuilds, addedBuilds);
    for (const uri of inOnlyOne(built.patchFiles, this.built.patchFiles)) uris.add(uri);
    for (const uri of inOnlyOne(built.secretFiles, this.built.secretFiles)) uris.add(uri);

    const files = new Map<string, FileEntry | undefined>();
    const dependents = new Map<string, FileEntry | undefined>();
    for (const uri of uris) {
      const file = tree.byUri.get(uri);
      const old = this.files.get(uri);
      const role = roleOf(uri, built, entries);
      if (old?.role === role && !rewritten.has(uri)) continue;
      const [fresh, [went, came]] = file ? fileEntry(file, role, tree, old) : [undefined, [old?.objects ?? [], []]];
      files.set(uri, fresh);
      if (isDependent(old) || isDependent(fresh)) dependents.set(uri, isDependent(fresh) ? fresh : undefined);
      for (const other of [...(old?.valuesFromOtherFiles.keys() ?? []), ...(fresh?.valuesFromOtherFiles.keys() ?? [])])
        uris.add(other);
      for (const object of went) removed.push(object);
      for (const object of came) added.push(object);
      yield;
    }
    // A file that was just taken away is not to be fetched again.
    for (const uri of versions.keys()) tree.wanted.files.delete(uri);
    const indexes = this.indexes.with(removed, added);
    return {
      workspace: new Workspace(tree, built, entries, this.files.with(files), this.dependents.with(dependents), indexes),
      change: { uris, removed, added, wanted: tree.wanted },
    };
  }

  get roots(): readonly string[] {
    return this.tree.roots;
  }

  get builds(): readonly Build[] {
    return this.built.all;
  }

  configurationOf(uri: string): SourceFile | undefined {
    return this.tree.configurationOf(uri);
  }

  sourceFile(uri: string): SourceFile | undefined {
    return this.files.get(uri)?.sourceFile;
  }

  /** The files of the project, storage or not, in no fixed order. */
  *sourceFiles(): Iterable<SourceFile> {
    for (const { sourceFile, place } of this.files.values()) if (place.inProject) yield sourceFile;
  }

  /** Every object as it is applied: written, built or declared. Patches are among them. */
  *objects(): Iterable<KubeObject> {
    for (const { objects } of this.files.values()) yield* objects;
    for (const { objects } of this.buildEntries.all) yield* objects;
  }

  /** The files of the project whose text is not the same in another snapshot, or that only one has. */
  urisDifferingFrom(other: Workspace): string[] {
    const isEdited = (uri: string): boolean => this.sourceFile(uri)?.text !== other.sourceFile(uri)?.text;
    return this.files.differingKeys(other.files).filter((uri) => isProjectUri(uri) && isEdited(uri));
  }

  /** Those of `objects` that another snapshot lacks. What the two share is not looked at. */
  *objectsNotIn(other: Workspace): Iterable<KubeObject> {
    type Entries = SharedMap<{ readonly objects: readonly KubeObject[] }>;
    const pairs: [Entries, Entries][] = [
      [this.files, other.files],
      [this.buildEntries.byId, other.buildEntries.byId],
    ];
    for (const [own, theirs] of pairs) {
      for (const key of own.differingKeys(theirs)) {
        const [ours, others] = changedItems(own.get(key)?.objects ?? [], theirs.get(key)?.objects ?? []);
        const shared = new Set(others);
        yield* ours.filter((object) => !shared.has(object));
      }
    }
  }

  /** Those of `objects` to which a file gives a key or a value. One base gives one for each build. */
  objectsFrom(uri: string): readonly KubeObject[] {
    const own = this.files.get(uri)?.objects ?? [];
    const built = this.buildEntries.of(uri).flatMap(({ objectsByOrigin }) => objectsByOrigin.get(uri) ?? []);
    const fromValues = this.objectsByValuesFile.get(uri) ?? [];
    const others = [...fromValues, ...built];
    return others.length > 0 ? [...own.filter((object) => !isSuperseded(object, others)), ...others] : own;
  }

  /** Those of `objectsFrom` that are built or declared. */
  derivedFrom(uri: string): readonly KubeObject[] {
    const hasAny =
      this.files.get(uri)?.declares || this.objectsByValuesFile.has(uri) || this.buildEntries.of(uri).length > 0;
    return hasAny ? this.objectsFrom(uri).filter(isDerived) : [];
  }

  /** The declared objects that take a value from each file other than their own. */
  private get objectsByValuesFile(): ReadonlyMap<string, readonly KubeObject[]> {
    if (this.knownByValuesFile) return this.knownByValuesFile;
    const fromValues = (this.knownByValuesFile = new Map<string, readonly KubeObject[]>());
    for (const { valuesFromOtherFiles } of this.dependents.values())
      for (const [uri, objects] of valuesFromOtherFiles)
        fromValues.set(uri, [...(fromValues.get(uri) ?? []), ...objects]);
    return fromValues;
  }

  /** Whether a build takes resources from the file, so that they are not applied as they are written. */
  isBuilt(uri: string): boolean {
    return this.files.get(uri)?.role === 'built';
  }

  buildsOf(uri: string): readonly Build[] {
    return this.buildEntries.of(uri).map(({ build }) => build);
  }

  buildOf(name: Pick<BuildName, 'id'> | undefined): Build | undefined {
    return name && this.buildEntries.byId.get(name.id)?.build;
  }

  /** All that a build deploys, with what checks leave out. */
  exactBuild({ id }: BuildName): FolderBuild | undefined {
    return rebuildExactly(this.built, this.tree, id);
  }

  /** What kustomize alone makes of a folder. Undefined if it has no kustomization. */
  kustomizeBuild(folder: string): FolderBuild | undefined {
    return buildFolder(this.tree, folder);
  }

  objectsOf({ id }: BuildName): readonly KubeObject[] {
    return this.buildEntries.byId.get(id)?.objects ?? [];
  }

  buildProblemsIn(uri: string): { build: Build; problem: BuildProblem }[] {
    return this.buildEntries
      .of(uri)
      .flatMap(({ build, problemsByUri }) => problemsByUri.get(uri)?.map((problem) => ({ build, problem })) ?? []);
  }

  /** Whether a build keeps a resource that the chunk defines. */
  keepsResourceOf(chunk: ChunkText): boolean {
    return this.buildEntries.of(chunk.uri).some(({ chunks }) => chunks.has(chunk));
  }

  /** What the builds make of a written object, one for each. */
  builtFrom(object: KubeObject): readonly KubeObject[] {
    return object.build || !this.isBuilt(object.chunk.uri) ? [] : this.buildEntries.builtFrom(object);
  }

  applied(object: KubeObject): KubeObject {
    return this.builtFrom(object)[0] ?? object;
  }

  /** Where a span of an object is written. Undefined for an object of another snapshot whose text has changed. */
  locate(object: KubeObject, span: Span): Location | undefined {
    return this.locateIn(chunkOf(object, span), span);
  }

  locateIn(chunk: ChunkText, span: Span): Location | undefined {
    const { uri } = chunk;
    const file = [this.sourceFile(uri), this.tree.byUri.get(uri)].find((version) => version?.has(chunk));
    return file && { uri, range: file.rangeOf(chunk, span) };
  }

  /** For what is written in a file. In one that builds include, it sees what the first of them does. */
  lookupFor(uri: string): ObjectLookup {
    const built = this.buildEntries
      .of(uri)
      .map(({ objectsByOrigin }) => objectsByOrigin.get(uri)?.[0])
      .find(Boolean);
    if (!built) return new Lookup(this, this.placeAt(uri));
    const namespaced = (this.sourceFile(uri)?.objects ?? []).filter(({ kindSpec }) => kindSpec?.namespaced !== false);
    const namespaces = new Map([
      [undefined, built.namespace],
      ...namespaced.map((object) => [object.namespace, this.applied(object).namespace ?? built.namespace] as const),
    ]);
    return new Lookup(this, this.placeOf(built), undefined, namespaces);
  }

  lookupFrom(object: KubeObject): ObjectLookup {
    return new Lookup(this, this.placeOf(this.applied(object)));
  }

  /** Whether one object can mean the other. */
  reaches(object: KubeObject, other: KubeObject): boolean {
    const place = this.placeOf(this.applied(other));
    return scopesOf(this.placeOf(this.applied(object))).nearestFirst.some((scope) => scope.holds(place));
  }

  private placeAt(uri: string): Place {
    return this.files.get(uri)?.place ?? placeOfFile(uri, this.tree);
  }

  placeOf({ build, chunk: { uri } }: KubeObject): Place {
    return (build && this.buildEntries.byId.get(build.id)?.places.get(uri)) ?? this.placeAt(uri);
  }

  offsetOf({ chunk, root }: KubeObject): number {
    return this.sourceFile(chunk.uri)?.toFileOffset(chunk, root.node?.start ?? 0) ?? 0;
  }

  bucket(key: IndexKey, value: string): Bucket {
    return this.indexes.bucket(key, value, this);
  }
}
