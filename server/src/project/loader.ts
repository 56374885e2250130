// Brings files into the engine, for the editor and the command line alike.
import {
  CONFIGURATION_NAMES,
  finishInSlices,
  foldersAbove,
  isInside,
  KUSTOMIZATION_NAMES,
  mapInSteps,
  SourceFile,
  type FileChange,
  type Service,
} from '../service';
import type { ConfinedFiles } from './confined-files';
import { repositoryOf } from './ignore-files';
import { findPathProblems } from './path-problems';
import { readText, type Unread } from './read-text';
import { isIgnored, walk } from './walk';

/** Files that are read only as the surroundings of those that were asked for. */
const MAX_SURROUNDING_FILES = 20_000;
const TOO_MANY_FILES = `has more than ${MAX_SURROUNDING_FILES} YAML and JSON files, which is Kubestow's limit`;

export interface LoaderOptions {
  /** Told of a folder that is not read whole. `message` reads on after its name. */
  readonly onTooManyFiles: (folder: string, message: string) => void;
  /** Awaited often, so that requests can be answered in between. */
  readonly pause?: () => Promise<void> | undefined;
  /** An open document outranks its file. */
  readonly isOpen?: (uri: string) => boolean;
}

/** Files are read one by one, and reach the engine together, with `commit`. */
export class ProjectLoader {
  /** The files that are there and could not be read. */
  readonly unread = new Map<string, Unread>();
  /** Files that count wherever they lie: what stands above a manifest, and what a build or a chart names. */
  readonly needed = new Set<string>();
  private readonly listed = new Set<string>();
  private readonly staged = new Map<string, FileChange>();

  constructor(
    readonly fs: ConfinedFiles,
    private readonly service: Service,
    private readonly options: LoaderOptions,
  ) {}

  private has(uri: string): boolean {
    return this.staged.has(uri) || this.unread.has(uri) || this.service.snapshot.sourceFile(uri) !== undefined;
  }

  /** Returns why the file could not be read, if so. */
  async read(uri: string): Promise<Unread | undefined> {
    return this.options.isOpen?.(uri) ? undefined : this.add(uri, await readText(this.fs, uri));
  }

  /** For text that came another way. */
  async add(uri: string, text: string | Unread): Promise<Unread | undefined> {
    this.unread.delete(uri);
    if (typeof text === 'string') {
      await this.stage(uri, text);
      return undefined;
    }
    this.remove(uri);
    if (text.problem !== 'missing') this.unread.set(uri, text);
    return text;
  }

  remove(uri: string): void {
    this.unread.delete(uri);
    if (this.has(uri)) this.staged.set(uri, { uri, text: undefined });
  }

  private async stage(uri: string, text: string): Promise<void> {
    const { pause } = this.options;
    await pause?.();
    const known = this.service.snapshot.sourceFile(uri);
    const file = known && !known.hasRole ? known.withText(text) : new SourceFile(text, { uri });
    // A long dump is parsed here, an object at a time, so that the commit does not have to in one step.
    await finishInSlices(
      mapInSteps(file.chunks, (chunk) => chunk.objects),
      pause,
    );
    this.staged.set(uri, { uri, text: file.text, sourceFile: file });
  }

  private async readNew(uris: Iterable<string>): Promise<void> {
    for (const uri of uris) if (!this.has(uri)) await this.read(uri);
  }

  private async need(uris: Iterable<string>): Promise<void> {
    for (const uri of uris) {
      if (this.needed.has(uri)) continue;
      this.needed.add(uri);
      // A path that leads outside is reported in the file that names it.
      if (!this.has(uri) && (await this.read(uri))?.problem === 'outside') this.unread.delete(uri);
      await this.options.pause?.();
    }
  }

  private async list(folder: string, shallow: boolean): Promise<string[]> {
    const found = await walk(this.fs, folder, { shallow, limit: MAX_SURROUNDING_FILES });
    if (found.length <= MAX_SURROUNDING_FILES) return found;
    this.options.onTooManyFiles(folder, `${TOO_MANY_FILES}, so the rest are not read.`);
    return found.slice(0, MAX_SURROUNDING_FILES);
  }

  /** The configurations and kustomizations beside and above some files. They say what a file is, and by which release. */
  async readAbove(uris: Iterable<string>): Promise<void> {
    const seen = new Set<string>();
    for (const uri of uris) {
      let isInRepository = true;
      for (const folder of foldersAbove(uri)) {
        if (seen.has(folder)) break;
        seen.add(folder);
        await this.need(
          [...CONFIGURATION_NAMES, ...(isInRepository ? KUSTOMIZATION_NAMES : [])].map((name) => `${folder}/${name}`),
        );
        isInRepository &&= !(await this.fs.stat(`${folder}/.git`).catch(() => undefined));
      }
    }
  }

  /**
   * The rest of the Git repository that holds each folder, or else the folder's own files.
   * `covered` have been read whole. Returns the repositories.
   */
  async readAround(folders: Iterable<string>, covered: readonly string[]): Promise<string[]> {
    const repositories: string[] = [];
    const tooLarge: string[] = [];
    for (const folder of folders) {
      if (repositories.some((known) => isInside(known, folder) && !tooLarge.includes(known))) continue;
      const top = await repositoryOf(this.fs, folder);
      const isTracked =
        top !== undefined && !repositories.includes(top) && !(await isIgnored(this.fs, top, folder, true));
      const all = isTracked && !covered.includes(top) ? await walk(this.fs, top, { limit: MAX_SURROUNDING_FILES }) : [];
      if (isTracked) repositories.push(top);
      if (isTracked && all.length > MAX_SURROUNDING_FILES) tooLarge.push(top);
      if (isTracked && all.length <= MAX_SURROUNDING_FILES) await this.readNew(all);
      else if (!covered.includes(folder)) await this.readNew(await this.list(folder, true));
    }
    for (const top of tooLarge)
      this.options.onTooManyFiles(top, `${TOO_MANY_FILES}, so each file is checked only with those beside it.`);
    return repositories;
  }

  /**
   * Hands over what was read, and then whatever builds and charts turn out to need. `covered` are read whole anyway.
   * With `needed`, the files of a scan that is under way stay behind.
   */
  async commit(roots: readonly string[], covered: readonly string[], which: 'all' | 'needed' = 'all'): Promise<void> {
    const due = (): FileChange[] =>
      [...this.staged.values()].filter(({ uri }) => which === 'all' || this.needed.has(uri));
    do {
      const changes = due();
      const closed = changes.filter(({ uri }) => !this.options.isOpen?.(uri));
      if (which === 'needed') this.service.apply(closed, roots);
      else await finishInSlices(this.service.applyInSteps(closed, roots), this.options.pause);
      // Only now, since a document that was opened meanwhile may have needed some of them at once.
      for (const change of changes) if (this.staged.get(change.uri) === change) this.staged.delete(change.uri);
      const { files, folders } = this.service.takeWanted();
      await this.need(files);
      for (const [folder, deep] of folders) {
        const isKnown = this.listed.has(`${deep} ${folder}`) || covered.some((whole) => isInside(whole, folder));
        if (isKnown || (deep && roots.some((root) => isInside(folder, root)))) continue;
        this.listed.add(`${deep} ${folder}`);
        await this.need(await this.list(folder, !deep));
      }
    } while (due().length > 0);
    if (which === 'all')
      this.service.setPathProblems(
        await findPathProblems(this.fs, this.service.snapshot, this.unread, this.options.pause),
      );
  }
}
