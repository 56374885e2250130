import { Manifest } from '../manifest/manifest';
import type { KubeObject } from '../manifest/objects';
import { kustomizationIn, type Contents } from './contents';
import { IndexedFile, locate } from './indexed-file';
import { Indexes } from './indexes';
import { isKustomization } from './kustomization';
import { Lookup, type Outlook, type Read, type Source } from './lookup';
import type { IndexKey, Neighbours } from './neighbours';
import { Placer } from './placer';
import { companyOf, scopesOf } from './scopes';

interface Memo<T> {
  readonly value: T;
  readonly outlook: Outlook;
  readonly reads: readonly Read[];
  checkedAt: number;
}

type Difference = [removed: KubeObject[], added: KubeObject[]];

/** What an edit took away and brought. It usually leaves a long run at either end alone. */
function difference(before: readonly KubeObject[], after: readonly KubeObject[]): Difference {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  const [old, fresh] = [new Set(before.slice(head, before.length - tail)), new Set(after.slice(head, after.length - tail))];
  return [[...old].filter((object) => !fresh.has(object)), [...fresh].filter((object) => !old.has(object))];
}

/** Every known file, open or on disk, by URI. */
export class Workspace {
  private readonly files = new Map<string, IndexedFile>();
  private readonly indexes = new Indexes(this.files);
  private outlooks = new WeakMap<IndexedFile, Outlook>();
  private readonly placer = new Placer(this.files, this.indexes, {
    reread: (file) => this.update(file, file.manifest.text),
    moved: () => (this.outlooks = new WeakMap()),
  });
  /** The file that `replaceInSteps` is at. */
  private replacing: string | undefined;

  private readonly source: Source = {
    indexFor: (key) => this.indexes.indexFor(key),
    fileOf: (object) => this.indexes.fileOf(object),
    outlookOf: (file) => {
      const known = this.outlooks.get(file);
      if (known) return known;
      const outlook = { file, scopes: scopesOf(file), company: companyOf(file) };
      this.outlooks.set(file, outlook);
      return outlook;
    },
  };

  /** Grows with every change that can alter an answer. */
  get revision(): number {
    return this.indexes.revision;
  }

  /** Keeps the text whatever it holds, as an open document needs. */
  set(uri: string, text: string): void {
    const known = this.files.get(uri);
    if (this.replacing === uri) this.replacing = undefined;
    if (known) this.indexes.indexUpTo(known, Infinity);
    if (known?.manifest.text === text) return;
    const file = known ?? this.newFile(uri);
    this.files.set(uri, file);
    if (file.onDisk) this.placer.setKustomization(file.path, kustomizationIn(uri, text), 'now');
    this.placer.noteChange(file, ...this.update(file, text), 'now');
  }

  /** Like `set`, for a file that nobody is editing: one with no storage in it is not kept. */
  load(uri: string, text: string): void {
    this.set(uri, text);
    const manifest = this.files.get(uri)?.manifest;
    if (manifest?.units.length === 0 && !manifest.tooLarge) this.files.delete(uri);
  }

  /**
   * `load`, or without `contents` `delete`, in short steps and for one file at a time. Questions may come in between,
   * and setting the file ends it. What it means for other files' places waits for `settleInSteps`.
   */
  *replaceInSteps(uri: string, contents: Contents | undefined): Generator<void> {
    this.replacing = uri;
    for (const steps = this.replace(uri, contents); this.replacing === uri && !steps.next().done; ) yield;
  }

  private *replace(uri: string, { manifest, kustomization }: Contents = { manifest: new Manifest(''), kustomization: undefined }): Generator<void> {
    const old = this.files.get(uri);
    const file = this.newFile(uri, manifest);
    yield* file.countInSteps();
    if (old) yield* this.indexes.drain(old);
    this.placer.place(file);
    if (manifest.units.length > 0) this.files.set(uri, file);
    else this.files.delete(uri);
    if (file.onDisk) this.placer.setKustomization(file.path, kustomization, 'later');
    this.placer.noteChange(file, old?.manifest.objects ?? [], manifest.objects, 'later');
    yield* this.indexes.fill(file);
  }

  /** Not while `replaceInSteps` is under way. */
  settleInSteps(): Generator<void> {
    return this.placer.steps();
  }

  /** Whether a kustomization lists the file as a patch, as of the last settling. */
  isPatch(uri: string): boolean {
    return this.placer.isPatch(locate(uri).path);
  }

  /** Whether anything is kept of a file. */
  holds(uri: string): boolean {
    return this.files.has(uri) || (isKustomization(uri) && this.placer.holdsKustomization(locate(uri).path));
  }

  delete(uri: string): void {
    this.set(uri, '');
    const { path, onDisk } = locate(uri);
    if (onDisk) this.placer.setKustomization(path, undefined, 'now');
    this.files.delete(uri);
  }

  /** The workspace folders, as URIs. A file's own folder is searched before the others. */
  setRoots(uris: readonly string[]): void {
    this.placer.setRoots(uris);
  }

  /** Builds these indexes now and keeps them current, so that no later question has to wait for them. */
  prepare(keys: readonly IndexKey[]): void {
    for (const key of keys) this.source.indexFor(key);
  }

  manifest(uri: string): Manifest | undefined {
    this.placer.settle();
    return this.files.get(uri)?.manifest;
  }

  /** The files on disk that are kept, in no fixed order. */
  *manifests(): Iterable<[uri: string, manifest: Manifest]> {
    this.placer.settle();
    for (const { uri, manifest, onDisk } of this.files.values()) if (onDisk) yield [uri, manifest];
  }

  uriOf(object: KubeObject): string | undefined {
    return this.indexes.fileOf(object)?.uri;
  }

  neighboursOf(uri: string): Neighbours {
    this.placer.settle();
    return new Lookup(this.source, this.source.outlookOf(this.files.get(uri) ?? this.newFile(uri)));
  }

  /** Whether objects in the file at `uri` can mean those in the one at `otherUri`. */
  reaches(uri: string, otherUri: string): boolean {
    this.placer.settle();
    const [file, other] = [this.files.get(uri), this.files.get(otherUri)];
    return file !== undefined && other !== undefined && this.source.outlookOf(file).scopes.some((scope) => scope.holds(other));
  }

  /** Wraps `compute` so that it runs again for an object only when a neighbour that it asked for has changed. */
  memoize<T>(compute: (object: KubeObject, neighbours: Neighbours) => T): (uri: string, object: KubeObject) => T {
    const memos = new WeakMap<KubeObject, Memo<T>>();
    return (uri, object) => {
      this.placer.settle();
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

  private newFile(uri: string, manifest?: Manifest): IndexedFile {
    const { path, onDisk } = locate(uri);
    const file = new IndexedFile(uri, path, onDisk, manifest ?? new Manifest(''));
    file.isPatch = manifest?.isPatch ?? this.placer.isPatch(path);
    this.placer.place(file);
    this.indexes.register(file);
    return file;
  }

  private update(file: IndexedFile, text: string): Difference {
    this.indexes.indexUpTo(file, Infinity);
    const before = file.manifest.objects;
    file.manifest.update(text, { patch: file.isPatch });
    const after = file.manifest.objects;
    file.indexed = after.length;
    const [removed, added] = difference(before, after);
    if (removed.length + added.length === 0) return [removed, added];
    // Where the file now pairs with other files than before, whatever looked at any of its objects must look again.
    const pairsAnew = file.count(removed, added);
    if (pairsAnew) this.outlooks.delete(file);
    this.indexes.exchange(file, pairsAnew ? before : removed, pairsAnew ? after : added);
    return [removed, added];
  }
}
