// Keeps each file's place current as kustomizations, patches and workspace folders change.
import type { KubeObject } from '../manifest/objects';
import { Builds, UNLISTED, type Placement } from './builds';
import { locate, type IndexedFile } from './indexed-file';
import type { Indexes } from './indexes';
import { folderOf, isKustomization, targetId, type Kustomization } from './kustomization';

/** `now`: before the next answer. `later`: when `steps` is run; answers until then are those of the old places. */
export type Urgency = 'now' | 'later';

const targetsIn = (objects: readonly KubeObject[]): string[] => objects.filter(({ owner }) => !owner).map(({ kind, name }) => targetId(kind, name));

export class Placer {
  private roots: readonly string[] = [];
  /** By folder. */
  private readonly kustomizations = new Map<string, Kustomization>();
  private builds = new Builds(new Map(), () => undefined);
  /** Changes gather here, so that loading many kustomizations stays linear. */
  private due: Urgency | undefined;
  private rounds = 0;

  constructor(
    private readonly files: ReadonlyMap<string, IndexedFile>,
    private readonly indexes: Indexes,
    private readonly hooks: { reread(file: IndexedFile): void; moved(): void },
  ) {}

  private unsettle(urgency: Urgency): void {
    if (this.due !== 'now') this.due = urgency;
    if (urgency === 'now') this.indexes.revision++;
  }

  setRoots(uris: readonly string[]): void {
    this.roots = uris.map((uri) => locate(uri).path.replace(/\/?$/, '/')).sort((a, b) => b.length - a.length);
    this.unsettle('now');
  }

  holdsKustomization(path: string): boolean {
    return isKustomization(path) && this.kustomizations.has(folderOf(path));
  }

  /** Has no effect on a path of another name. */
  setKustomization(path: string, kustomization: Kustomization | undefined, urgency: Urgency): void {
    const folder = folderOf(path);
    if (!isKustomization(path) || JSON.stringify(kustomization) === JSON.stringify(this.kustomizations.get(folder))) return;
    if (kustomization) this.kustomizations.set(folder, kustomization);
    else this.kustomizations.delete(folder);
    this.unsettle(urgency);
  }

  /** A patch that names other objects than before changes the places of those. */
  noteChange(file: IndexedFile, removed: readonly KubeObject[], added: readonly KubeObject[], urgency: Urgency): void {
    const isMisread = file.isPatch !== this.isPatch(file.path);
    if (isMisread || (file.isPatch && file.onDisk && String(targetsIn(removed)) !== String(targetsIn(added)))) this.unsettle(urgency);
  }

  isPatch(path: string): boolean {
    return this.builds.isPatch(path);
  }

  private placementOf({ onDisk, path }: IndexedFile): Placement {
    return onDisk && this.due !== 'now' ? this.builds.place(path) : UNLISTED;
  }

  /** For a file of which nothing is indexed, or whose namespace stays. */
  place(file: IndexedFile): void {
    file.placement = this.placementOf(file);
    file.findRoot(this.roots);
  }

  settle(): void {
    if (this.due === 'now') for (const steps = this.steps(); !steps.next().done; );
  }

  /** Places every file again, if anything is due. Questions and edits may come in between. */
  *steps(): Generator<void> {
    if (!this.due) return;
    this.due = undefined;
    const round = ++this.rounds;
    const patches = new Map<string, readonly string[]>();
    const builds = new Builds(new Map(this.kustomizations), (path) => patches.get(path));
    for (const file of this.files.values()) {
      if (file.isPatch !== builds.isPatch(file.path)) {
        file.isPatch = !file.isPatch;
        this.hooks.reread(file);
      }
      if (file.isPatch && file.onDisk && file.manifest.objects.length > 0) patches.set(file.path, targetsIn(file.manifest.objects));
      yield;
      if (round !== this.rounds) return;
    }
    this.builds = builds;
    for (const file of this.files.values()) {
      yield* this.move(file);
      yield;
    }
  }

  private *move(file: IndexedFile): Generator<void> {
    // Objects are indexed under their namespace.
    if (this.placementOf(file).namespace !== file.placement.namespace) yield* this.indexes.drain(file);
    this.place(file);
    this.indexes.forgetScopes();
    this.hooks.moved();
    yield* this.indexes.fill(file);
  }
}
