// The files of a repository as they were at a revision, by the URIs that they have now.
import { childOf, isInside } from '../service';
import type { FileSystem } from './file-system';
import { stepsTo } from './ignore-files';
import { readText, type Unread } from './read-text';

/** A commit, with those of its submodules. Paths count from the top of the repository. */
export interface Revision {
  readonly root: string;
  /** The path of `root` and a slash. Empty where that is the top. */
  readonly rootPath: string;
  /** The regular files that it has. */
  readonly files: ReadonlyMap<string, unknown>;
  /** Its symbolic links, each with its target. */
  readonly links: ReadonlyMap<string, string>;
  /** The files and links that differ in the working tree, and the folders that are new as a whole. */
  readonly changed: ReadonlySet<string>;
  /** Each with why it cannot be compared, if so. */
  readonly submodules: ReadonlyMap<string, string | undefined>;
  /** The texts of those paths that are among `files`. */
  read(paths: readonly string[]): Promise<Map<string, string | Unread>>;
  /** The same as git stores them, for files that need not be text. */
  readBytes(paths: readonly string[]): Promise<Map<string, Uint8Array>>;
}

// The limit of Linux.
const MAX_LINKS = 40;

export class EarlierTree {
  constructor(
    readonly revision: Revision,
    private readonly fs: FileSystem,
  ) {}

  /** Undefined for a path that is not below the root. */
  uriOf(path: string): string | undefined {
    const { root, rootPath } = this.revision;
    return path.startsWith(rootPath) ? path.slice(rootPath.length).split('/').reduce(childOf, root) : undefined;
  }

  private pathOf(uri: string): string {
    return this.revision.rootPath + stepsTo(this.revision.root, uri).join('/');
  }

  /** Follows the links that the revision has. Undefined if they loop or lead out of the repository. */
  private resolve(path: string): string | undefined {
    const { links } = this.revision;
    if (links.size === 0) return path;
    const passed: string[] = [];
    const ahead = path.split('/');
    let followed = 0;
    for (let step = ahead.shift(); step !== undefined; step = ahead.shift()) {
      if (step === '' || step === '.') continue;
      if (step === '..') {
        if (passed.pop() === undefined) return undefined;
        continue;
      }
      const target = links.get([...passed, step].join('/'));
      if (target === undefined) passed.push(step);
      else if (target.startsWith('/') || ++followed > MAX_LINKS) return undefined;
      else ahead.unshift(...target.split('/'));
    }
    return passed.join('/');
  }

  private isChanged(path: string): boolean {
    const steps = path.split('/');
    return steps.some((_, index) => this.revision.changed.has(steps.slice(0, index + 1).join('/')));
  }

  /** Whether the URI may have led to another text than it does now. */
  mayDiffer(uri: string): boolean {
    const path = this.pathOf(uri);
    return this.isChanged(path) || this.resolve(path) !== path;
  }

  /** The files below a folder that was reached through a link. Any other folder's are known by their own URIs. */
  linkedFilesBelow(folder: string): string[] {
    const path = this.pathOf(folder);
    const real = this.resolve(path);
    if (real === undefined || real === path) return [];
    const below = [...this.revision.files.keys()].filter((file) => isInside(real, file));
    return below.flatMap((file) => this.uriOf(path + file.slice(real.length)) ?? []);
  }

  /** The texts then. A URI at which there was no file is left out. */
  async read(uris: readonly string[]): Promise<Map<string, string | Unread>> {
    const paths = new Map(uris.map((uri) => [uri, this.resolve(this.pathOf(uri))]));
    const isOnDisk = (path: string): boolean => !this.isChanged(path) && this.uriOf(path) !== undefined;
    const stored = await this.revision.read(
      [...new Set(paths.values())].filter((path) => path !== undefined).filter((path) => !isOnDisk(path)),
    );
    const texts = new Map<string, string | Unread>();
    for (const [uri, path] of paths) {
      if (path === undefined) continue;
      const text = isOnDisk(path) ? await readText(this.fs, this.uriOf(path) as string) : stored.get(path);
      // What cannot be read on the disk is lacking on both sides.
      if (typeof text === 'string' || (text && !isOnDisk(path))) texts.set(uri, text);
    }
    return texts;
  }
}
