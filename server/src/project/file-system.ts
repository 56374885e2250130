export interface FileStat {
  readonly type: 'file' | 'folder' | 'other';
  readonly size: number;
}

export interface FolderEntry {
  readonly name: string;
  readonly type: FileStat['type'] | 'link';
}

/** What git knows of a working tree that its ignore files do not say. */
export interface GitIndex {
  /** The paths of the files that it tracks, from the top. */
  readonly tracked: readonly string[];
  readonly ignoresCase: boolean;
  /** The text of `.git/info/exclude`. */
  readonly exclude: string;
}

/** A path or a link leads outside the repository, so nothing is read there. */
export class OutsideError extends Error {}

/** All that is needed of a disk, by URI. What it throws has a message that reads on after the file's name and a colon. */
export interface FileSystem {
  /** Follows links. Undefined if nothing is there. */
  stat(uri: string): Promise<FileStat | undefined>;
  /** `size` is a hint. */
  read(uri: string, size?: number): Promise<Uint8Array>;
  list(uri: string): Promise<readonly FolderEntry[]>;
  /** Without any link in it. Undefined for a broken link, or where links cannot be followed. */
  realUri(uri: string): Promise<string | undefined>;
  /** `top` is the top of a repository. Undefined where git cannot be asked. */
  gitIndex(top: string): Promise<GitIndex | undefined>;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
