// The one place that keeps Kubestow inside the repository, whatever paths its files name and wherever its links lead.
import { CONFIGURATION_NAMES, fileNameOf, folderOf, foldersAbove, isInside } from '../service';
import { OutsideError, type FileStat, type FileSystem, type FolderEntry, type GitIndex } from './file-system';
import { repositoryOf } from './ignore-files';

interface Boundary {
  readonly uri: string;
  /** Without any link in it. */
  readonly realUri: string;
  readonly isRepository: boolean;
}

// Git's own folder may hold a token, as it does in a CI job. Some disks ignore case, and Windows has short names.
const GIT_FOLDER = /\/(?:\.git(?:\.|%20)*|git~1)(?:\/|$)/i;

/** Whether a URI lies in the part of a repository or folder that its files may lead to. */
export const mayRead = (top: string, uri: string): boolean =>
  isInside(top, uri) && !GIT_FOLDER.test(uri.slice(top.length));

export class ConfinedFiles implements FileSystem {
  private readonly boundaries: Boundary[] = [];
  private readonly gitIndexes = new Map<string, { size: number | undefined; index: Promise<GitIndex | undefined> }>();

  /** `unconfined` is only for a path that the user gives, such as that of a dump. */
  constructor(readonly unconfined: FileSystem) {}

  /** Opens the repository of a folder that the user chose, or the folder alone if it is in none. */
  async allow(folder: string): Promise<void> {
    const top = await repositoryOf(this.unconfined, folder);
    const uri = top ?? folder;
    const realUri = (await this.unconfined.realUri(uri)) ?? uri;
    if (!this.boundaries.some((known) => known.uri === uri))
      this.boundaries.push({ uri, realUri, isRepository: top !== undefined });
  }

  /** For a file that the user opened. One that a link of an open folder leads to opens nothing more. */
  async allowAround(file: string): Promise<void> {
    if (!this.boundaries.some(({ uri }) => isInside(uri, file))) await this.allow(folderOf(file));
  }

  /** What is not there counts as lying where the nearest folder above it does. */
  private async isAllowed(uri: string): Promise<boolean> {
    if (!this.boundaries.some((boundary) => mayRead(boundary.uri, uri) || mayRead(boundary.realUri, uri))) return false;
    for (const place of foldersAbove(`${uri}/`)) {
      const real = await this.unconfined.realUri(place);
      if (real !== undefined) return this.boundaries.some(({ realUri }) => mayRead(realUri, real));
      if (this.boundaries.some((boundary) => boundary.uri === place)) break;
    }
    return true;
  }

  /** A configuration above the repository is the user's own, and Kubestow looks for it by itself. */
  private isConfigurationAbove(uri: string): boolean {
    const folder = folderOf(uri);
    return (
      CONFIGURATION_NAMES.includes(fileNameOf(uri)) &&
      this.boundaries.some((boundary) => isInside(folder, boundary.uri)) &&
      !this.boundaries.some((boundary) => isInside(boundary.uri, folder))
    );
  }

  private async check(uri: string): Promise<void> {
    if (this.isConfigurationAbove(uri) || (await this.isAllowed(uri))) return;
    const isInRepository = this.boundaries.some(({ isRepository }) => isRepository);
    throw new OutsideError(`it leads outside ${isInRepository ? 'the repository' : 'the folders that are checked'}`);
  }

  async stat(uri: string): Promise<FileStat | undefined> {
    // That a folder is the top of a repository is no secret.
    await this.check(fileNameOf(uri) === '.git' ? folderOf(uri) : uri);
    return this.unconfined.stat(uri);
  }

  async read(uri: string, size?: number): Promise<Uint8Array> {
    await this.check(uri);
    return this.unconfined.read(uri, size);
  }

  async list(uri: string): Promise<readonly FolderEntry[]> {
    await this.check(uri);
    return this.unconfined.list(uri);
  }

  realUri(uri: string): Promise<string | undefined> {
    return this.unconfined.realUri(uri);
  }

  /** Git is asked again only when its index has grown or shrunk. */
  async gitIndex(top: string): Promise<GitIndex | undefined> {
    const size = (await this.unconfined.stat(`${top}/.git/index`).catch(() => undefined))?.size;
    let known = this.gitIndexes.get(top);
    if (!known || known.size !== size) {
      known = { size, index: this.unconfined.gitIndex(top) };
      this.gitIndexes.set(top, known);
    }
    return known.index;
  }
}
