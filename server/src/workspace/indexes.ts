import type { Manifest } from '../manifest/manifest';
import type { KubeObject } from '../manifest/objects';
import type { IndexedFile } from './indexed-file';
import { KeyIndex } from './key-index';
import type { IndexKey } from './neighbours';

/** Objects handled between two pauses. */
const STEP = 50;

/** One index for each key that has been asked for, and the file of each object. */
export class Indexes {
  /** Grows with every change. */
  revision = 0;
  private readonly owners = new WeakMap<Manifest, IndexedFile>();
  private readonly byKey = new Map<IndexKey, KeyIndex>();

  constructor(private readonly files: ReadonlyMap<string, IndexedFile>) {}

  register(file: IndexedFile): void {
    this.owners.set(file.manifest, file);
  }

  fileOf({ unit: { manifest } }: KubeObject): IndexedFile | undefined {
    return manifest && this.owners.get(manifest);
  }

  indexFor(key: IndexKey): KeyIndex {
    const known = this.byKey.get(key);
    if (known) return known;
    const index = new KeyIndex(key, (object) => this.fileOf(object) as IndexedFile);
    for (const file of this.files.values()) for (const object of file.manifest.objects.slice(0, file.indexed)) index.add(object, file);
    this.byKey.set(key, index);
    return index;
  }

  exchange(file: IndexedFile, removed: readonly KubeObject[], added: readonly KubeObject[]): void {
    for (const index of this.byKey.values()) {
      for (const object of removed) index.remove(object, file);
      for (const object of added) index.add(object, file);
    }
    this.revision++;
  }

  /** Adds or removes objects until the file's first `count` are in the indexes. */
  indexUpTo(file: IndexedFile, count: number): void {
    const { objects } = file.manifest;
    const end = Math.max(0, Math.min(count, objects.length));
    if (end === file.indexed) return;
    this.exchange(file, objects.slice(end, file.indexed), objects.slice(file.indexed, end));
    file.indexed = end;
  }

  /** `drain` and then `fill` pause only in a large file, so no question finds a small one missing. */
  *drain(file: IndexedFile): Generator<void> {
    while (file.indexed > STEP) yield this.indexUpTo(file, file.indexed - STEP);
    this.indexUpTo(file, 0);
  }

  *fill(file: IndexedFile): Generator<void> {
    for (this.indexUpTo(file, file.indexed + STEP); file.indexed < file.manifest.objects.length; this.indexUpTo(file, file.indexed + STEP)) yield;
  }

  /** For when a file has changed its place. */
  forgetScopes(): void {
    for (const index of this.byKey.values()) index.forgetScopes();
    this.revision++;
  }
}
