export interface FileStat {
  readonly type: 'file' | 'folder' | 'other';
  readonly size: number;
}

export interface FolderEntry {
  readonly name: string;
  readonly type: FileStat['type'] | 'link';
}

/** All that is needed of a disk, by URI. What it throws has a message that reads on after the file's name and a colon. */
export interface FileSystem {
  /** Follows links. Undefined if nothing is there. */
  stat(uri: string): Promise<FileStat | undefined>;
  /** `size` is a hint. */
  read(uri: string, size?: number): Promise<Uint8Array>;
  list(uri: string): Promise<readonly FolderEntry[]>;
  /** Without any link in it. Undefined for a broken link, or where links cannot be followed. */
  realUri(uri: string): Promise<string | undefined>;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
