import { Manifest } from '../manifest/manifest';
import type { KubeObject } from '../manifest/objects';
import { Builds, UNLISTED } from './builds';
import { IndexedFile, locate } from './indexed-file';
import { KeyIndex } from './key-index';
import { folderOf, isKustomization, readKustomization, targetId, type Kustomization } from './kustomization';
import { Lookup, type Outlook, type Read, type Source } from './lookup';
import type { IndexKey, Neighbours } from './neighbours';
import { companyOf, scopesOf } from './scopes';

/** Objects indexed in one step. */
const STEP = 50;

interface Memo<T> {
  readonly value: T;
  readonly outlook: Outlook;
  readonly reads: readonly Read[];
  checkedAt: number;
}

/** What an edit took away and brought. It usually leaves a long run at either end alone. */
function difference(before: readonly KubeObject[], after: readonly KubeObject[]): [removed: KubeObject[], added: KubeObject[]] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  const [old, fresh] = [new Set(before.slice(head, before.length - tail)), new Set(after.slice(head, after.length - tail))];
  return [[...old].filter((object) => !fresh.has(object)), [...fresh].filter((object) => !old.has(object))];
}

const targetsIn = (objects: readonly KubeObject[]): string[] => objects.filter(({ owner }) => !owner).map(({ kind, name }) => targetId(kind, name));

/** Every known file, open or on disk, by URI. */
export class Workspace {
  /** Grows with every change that can alter an answer. */
  revision = 0;
  private readonly files = new Map<string, IndexedFile>();
  private readonly owners = new WeakMap<KubeObject, IndexedFile>();
  private readonly indexes = new Map<IndexKey, KeyIndex>();
  private outlooks = new WeakMap<IndexedFile, Outlook>();
  private roots: readonly string[] = [];
  /** By folder. */
  private readonly kustomizations = new Map<string, Kustomization>();
  private builds = new Builds(new Map(), () => undefined);
  /** Kustomizations or roots have changed. Files are placed again at the next question, so that loading many stays linear. */
  private unsettled = false;

  private readonly source: Source = {
    indexFor: (key) => this.indexes.get(key) ?? this.buildIndex(key),
    fileOf: (object) => this.owners.get(object),
    outlookOf: (file) => {
      const known = this.outlooks.get(file);
      if (known) return known;
      const outlook = { file, scopes: scopesOf(file), company: companyOf(file) };
      this.outlooks.set(file, outlook);
      return outlook;
    },
  };

  /** Keeps the text whatever it holds, as an open document needs. */
  set(uri: string, text: string): void {
    const known = this.files.get(uri);
    if (known?.manifest.text === text) return;
    const file = known ?? this.newFile(uri);
    this.files.set(uri, file);
    this.noteKustomization(file, text);
    this.update(file, text);
  }

  /** Like `set`, for a file that nobody is editing: one with no storage in it is not kept. */
  load(uri: string, text: string): void {
    this.set(uri, text);
    const manifest = this.files.get(uri)?.manifest;
    if (manifest?.units.length === 0 && !manifest.tooLarge) this.files.delete(uri);
  }

  /** `load` in short steps, for a large file. Questions may come in between. To give up, as when the file is set meanwhile, leave the loop. */
  *loadInSteps(uri: string, text: string): Generator<void> {
    const old = this.files.get(uri);
    if (old?.manifest.text === text) return;
    const file = this.newFile(uri);
    if (file.isPatch || isKustomization(file.path)) return this.load(uri, text);
    const { builds, roots } = this;
    yield* file.manifest.updateInSteps(text, { patch: false });
    const { objects } = file.manifest;
    for (let from = 0; from < objects.length; from += STEP) {
      const some = objects.slice(from, from + STEP);
      for (const object of some) this.owners.set(object, file);
      yield file.countLive(some);
    }
    try {
      while (old && old.indexed > 0) yield this.indexUpTo(old, old.indexed - STEP);
      this.files.delete(uri);
      for (const object of old?.manifest.objects ?? []) this.owners.delete(object);
      if (file.manifest.units.length === 0) return;
      this.files.set(uri, file);
      file.noteKinds();
      // Kustomizations may have changed while it was read.
      if (builds !== this.builds || roots !== this.roots) this.unsettle();
      while (file.indexed < objects.length) yield this.indexUpTo(file, file.indexed + STEP);
    } finally {
      const current = this.files.get(uri);
      if (current) this.indexUpTo(current, Infinity);
    }
  }

  /** Whether anything is kept of a file. */
  holds(uri: string): boolean {
    return this.files.has(uri) || (isKustomization(uri) && this.kustomizations.has(folderOf(locate(uri).path)));
  }

  delete(uri: string): void {
    const file = this.files.get(uri);
    this.noteKustomization(file ?? locate(uri), undefined);
    if (file) this.update(file, '');
    this.files.delete(uri);
  }

  /** The workspace folders, as URIs. A file's own folder is searched before the others. */
  setRoots(uris: readonly string[]): void {
    this.roots = uris.map((uri) => locate(uri).path.replace(/\/?$/, '/')).sort((a, b) => b.length - a.length);
    this.unsettle();
  }

  /** Builds these indexes now and keeps them current, so that no later question has to wait for them. */
  prepare(keys: readonly IndexKey[]): void {
    for (const key of keys) this.source.indexFor(key);
  }

  manifest(uri: string): Manifest | undefined {
    this.settle();
    return this.files.get(uri)?.manifest;
  }

  /** The files on disk that are kept, in no fixed order. */
  *manifests(): Iterable<[uri: string, manifest: Manifest]> {
    this.settle();
    for (const { uri, manifest, onDisk } of this.files.values()) if (onDisk) yield [uri, manifest];
  }

  uriOf(object: KubeObject): string | undefined {
    return this.owners.get(object)?.uri;
  }

  neighboursOf(uri: string): Neighbours {
    this.settle();
    return new Lookup(this.source, this.source.outlookOf(this.files.get(uri) ?? this.newFile(uri)));
  }

  /** Whether objects in the file at `uri` can mean those in the one at `otherUri`. */
  reaches(uri: string, otherUri: string): boolean {
    this.settle();
    const [file, other] = [this.files.get(uri), this.files.get(otherUri)];
    return file !== undefined && other !== undefined && this.source.outlookOf(file).scopes.some((scope) => scope.holds(other));
  }

  /** Wraps `compute` so that it runs again for an object only when a neighbour that it asked for has changed. */
  memoize<T>(compute: (object: KubeObject, neighbours: Neighbours) => T): (uri: string, object: KubeObject) => T {
    const memos = new WeakMap<KubeObject, Memo<T>>();
    return (uri, object) => {
      this.settle();
      const memo = memos.get(object);
      if (memo && (memo.checkedAt === this.revision || this.stillHolds(memo))) {
        memo.checkedAt = this.revision;
        return memo.value;
      }
      const outlook = this.source.outlookOf(this.files.get(uri) ?? this.newFile(uri));
      const reads: Read[] = [];
      const value = compute(object, new Lookup(this.source, outlook, reads));
      memos.set(object, { value, outlook, reads: reads.slice(), checkedAt: this.revision });
      return value;
    };
  }

  private stillHolds({ outlook, reads }: Memo<unknown>): boolean {
    for (const { index, value, version } of reads) if (index.version(value) !== version) return false;
    return this.outlooks.get(outlook.file) === outlook;
  }

  private newFile(uri: string): IndexedFile {
    const { path, onDisk } = locate(uri);
    const file = new IndexedFile(uri, path, onDisk, new Manifest(''));
    file.findRoot(this.roots);
    file.isPatch = this.builds.isPatch(path);
    file.placement = onDisk && !this.unsettled ? this.builds.place(path) : UNLISTED;
    return file;
  }

  private update(file: IndexedFile, text: string): void {
    this.indexUpTo(file, Infinity);
    const before = file.manifest.objects;
    file.manifest.update(text, { patch: file.isPatch });
    const after = file.manifest.objects;
    file.indexed = after.length;
    let [removed, added] = difference(before, after);
    if (removed.length + added.length === 0) return;
    if (file.isPatch && file.onDisk && String(targetsIn(removed)) !== String(targetsIn(added))) this.unsettle();
    if (file.count(removed, added)) {
      // The file now pairs with other files than before, so whatever looked at any of its objects must look again.
      [removed, added] = [[...before], [...after]];
      this.outlooks.delete(file);
    }
    this.withdraw(file, removed);
    this.enter(file, added);
    this.revision++;
  }

  /** Adds or removes objects until the file's first `count` are in the indexes. */
  private indexUpTo(file: IndexedFile, count: number): void {
    const { objects } = file.manifest;
    const end = Math.max(0, Math.min(count, objects.length));
    if (end === file.indexed) return;
    for (const index of this.indexes.values()) {
      for (const object of objects.slice(end, file.indexed)) index.remove(object, file);
      for (const object of objects.slice(file.indexed, end)) index.add(object, file);
    }
    file.indexed = end;
    this.revision++;
  }

  private withdraw(file: IndexedFile, objects: readonly KubeObject[]): void {
    for (const object of objects) {
      for (const index of this.indexes.values()) index.remove(object, file);
      this.owners.delete(object);
    }
  }

  private enter(file: IndexedFile, objects: readonly KubeObject[]): void {
    for (const object of objects) {
      this.owners.set(object, file);
      for (const index of this.indexes.values()) index.add(object, file);
    }
  }

  private buildIndex(key: IndexKey): KeyIndex {
    const index = new KeyIndex(key, (object) => this.owners.get(object) as IndexedFile);
    for (const file of this.files.values()) for (const object of file.manifest.objects.slice(0, file.indexed)) index.add(object, file);
    this.indexes.set(key, index);
    return index;
  }

  private noteKustomization({ path, onDisk }: { path: string; onDisk: boolean }, text: string | undefined): void {
    if (!onDisk || !isKustomization(path)) return;
    const folder = folderOf(path);
    const kustomization = text === undefined ? undefined : readKustomization(path, text);
    if (JSON.stringify(kustomization) === JSON.stringify(this.kustomizations.get(folder))) return;
    if (kustomization) this.kustomizations.set(folder, kustomization);
    else this.kustomizations.delete(folder);
    this.unsettle();
  }

  private unsettle(): void {
    this.unsettled = true;
    this.revision++;
  }

  private settle(): void {
    if (!this.unsettled) return;
    const patches = new Map<string, readonly string[]>();
    this.builds = new Builds(this.kustomizations, (path) => patches.get(path));
    for (const index of this.indexes.values()) index.forgetScopes();
    for (const file of this.files.values()) {
      if (file.isPatch !== this.builds.isPatch(file.path)) {
        file.isPatch = !file.isPatch;
        this.update(file, file.manifest.text);
      }
      if (file.isPatch && file.onDisk && file.manifest.objects.length > 0) patches.set(file.path, targetsIn(file.manifest.objects));
    }
    for (const file of this.files.values()) {
      const placement = file.onDisk ? this.builds.place(file.path) : UNLISTED;
      const moved = placement.namespace === file.placement.namespace ? [] : file.manifest.objects;
      if (moved.length > 0) this.indexUpTo(file, Infinity);
      this.withdraw(file, moved);
      file.placement = placement;
      file.findRoot(this.roots);
      this.enter(file, moved);
    }
    this.outlooks = new WeakMap();
    this.unsettled = false;
  }
}
