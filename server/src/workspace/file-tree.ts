// The files of one snapshot, as builds and declarations read them.
import { CHOSEN_CONFIGURATION, CONFIGURATION_NAMES, isConfiguration, type ProjectFiles } from '../derive/project-files';
import type { SourceFile } from '../model/source-file';
import { SharedMap, type MapChanges } from '../text/shared-map';
import { folderOf, isProjectUri } from '../text/uris';

function firstAtOrAfter(sorted: readonly string[], text: string): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] as string) < text) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** What builds and charts looked for, so that a front end which has read only some files can fetch it. */
export interface Wanted {
  /** Those that were not there. */
  readonly files: Set<string>;
  /** Each with whether the folders below it were wanted too. */
  readonly folders: Map<string, boolean>;
}

export interface WorkspaceOptions {
  /** All files are dumps of one cluster, wherever they lie. */
  readonly isOneCluster?: boolean;
}

export class FileTree implements ProjectFiles {
  readonly wanted: Wanted = { files: new Set(), folders: new Map() };

  constructor(
    readonly options: WorkspaceOptions,
    readonly roots: readonly string[] = [],
    readonly byUri = new SharedMap<SourceFile>(),
    /** True if no file was added or removed since the last snapshot. */
    readonly hasSameUris = false,
    private sortedUris?: readonly string[],
    private readonly configurations = new Map<string, SourceFile | undefined>(),
  ) {}

  with(versions: MapChanges<SourceFile>, roots: readonly string[]): FileTree {
    const uris = [...versions.keys()];
    const hasSameUris = uris.every((uri) => this.byUri.has(uri) === (versions.get(uri) !== undefined));
    return new FileTree(
      this.options,
      roots,
      this.byUri.with(versions),
      hasSameUris,
      hasSameUris ? this.sortedUris : undefined,
      uris.some(isConfiguration) ? undefined : this.configurations,
    );
  }

  get(uri: string): SourceFile | undefined {
    const file = this.byUri.get(uri);
    if (!file && isProjectUri(uri)) this.wanted.files.add(uri);
    return file;
  }

  /** A document that is in no project takes that of the first workspace folder. */
  configurationOf(uri: string): SourceFile | undefined {
    return (
      this.byUri.get(CHOSEN_CONFIGURATION) ??
      this.configurationIn(isProjectUri(uri) ? folderOf(uri) : (this.roots[0] ?? ''))
    );
  }

  private configurationIn(folder: string): SourceFile | undefined {
    if (folder === '' || this.configurations.has(folder)) return this.configurations.get(folder);
    const found =
      CONFIGURATION_NAMES.map((name) => this.byUri.get(`${folder}/${name}`)).find(Boolean) ??
      this.configurationIn(folderOf(folder));
    this.configurations.set(folder, found);
    return found;
  }

  list(folder: string, deep = false): readonly string[] {
    if (isProjectUri(folder)) this.wanted.folders.set(folder, deep || this.wanted.folders.get(folder) === true);
    const sorted = (this.sortedUris ??= [...this.byUri.keys()].filter(isProjectUri).sort());
    // The digit 0 follows the slash in character order.
    const below = sorted.slice(firstAtOrAfter(sorted, `${folder}/`), firstAtOrAfter(sorted, `${folder}0`));
    return deep ? below : below.filter((uri) => folderOf(uri) === folder);
  }
}

/** Notes what is read, to tell later whether a result still holds. */
export class RecordedFiles implements ProjectFiles {
  readonly roots: readonly string[];
  private readonly got = new Map<string, SourceFile | undefined>();
  private readonly listed: { folder: string; deep: boolean; uris: string }[] = [];

  constructor(private files: ProjectFiles | undefined) {
    this.roots = files?.roots ?? [];
  }

  get(uri: string): SourceFile | undefined {
    const file = this.files?.get(uri);
    this.got.set(uri, file);
    return file;
  }

  list(folder: string, deep = false): readonly string[] {
    const uris = this.files?.list(folder, deep) ?? [];
    this.listed.push({ folder, deep, uris: uris.join('\n') });
    return uris;
  }

  configurationOf(uri: string): SourceFile | undefined {
    return this.files?.configurationOf(uri);
  }

  /** Lets go of the snapshot. Undefined if nothing was read. */
  close(): RecordedFiles | undefined {
    this.files = undefined;
    return this.got.size + this.listed.length > 0 ? this : undefined;
  }

  holdsIn(files: FileTree): boolean {
    for (const [uri, file] of this.got) if (files.byUri.get(uri) !== file) return false;
    return (
      files.hasSameUris || this.listed.every(({ folder, deep, uris }) => files.list(folder, deep).join('\n') === uris)
    );
  }
}
