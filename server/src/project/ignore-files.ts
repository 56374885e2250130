// Which files and folders the ignore files leave out.
import ignore, { type Ignore } from 'ignore';
import { cached, childOf, foldersAbove } from '../service';
import type { FileSystem, GitIndex } from './file-system';
import { readText } from './read-text';

export const IGNORE_FILE_NAMES: readonly string[] = ['.gitignore', '.ignore', '.kubestowignore', '.helmignore'];
const NEVER_ENTERED = new Set(['.git', '.hg', '.svn', 'node_modules']);

/** The patterns of one ignore file. */
interface Layer {
  readonly fileName: string;
  /** The path from the folder of the ignore file down to the one at hand. */
  readonly prefix: string;
  readonly patterns: Ignore;
}

/** Where a folder lies in its repository. */
interface InRepository {
  readonly index: GitIndex;
  /** The folder's path and a slash. Empty at the top. */
  readonly prefix: string;
}

export const stepsTo = (folder: string, uri: string): string[] =>
  uri.slice(folder.length).split('/').slice(1).map(decodeURIComponent);

/** The top of the Git repository that holds a folder. */
export async function repositoryOf(fs: FileSystem, folder: string): Promise<string | undefined> {
  for (const above of foldersAbove(`${folder}/`))
    if (await fs.stat(`${above}/.git`).catch(() => undefined)) return above;
  return undefined;
}

/** The files that git tracks, and the folders that hold any. */
const trackedPaths = cached(({ tracked }: GitIndex): ReadonlySet<string> => {
  const paths = new Set<string>();
  for (const file of tracked)
    for (let path = file; path !== '' && !paths.has(path); path = path.slice(0, Math.max(0, path.lastIndexOf('/'))))
      paths.add(path);
  return paths;
});

function layerOf(fileName: string, text: string, repository: InRepository | undefined): Layer {
  const ignorecase = repository?.index.ignoresCase ?? false;
  return { fileName, prefix: '', patterns: ignore({ allowRelativePaths: true, ignorecase }).add(text) };
}

/** The ignore files in force in one folder. */
export class IgnoreFiles {
  private constructor(
    private readonly fs: FileSystem,
    private readonly folder: string,
    private readonly innermostFirst: readonly Layer[],
    private readonly repository?: InRepository,
  ) {}

  /** Takes in those above `folder`, up to the top of its repository, unless they ignore the very folder that was asked for. */
  static async at(fs: FileSystem, folder: string): Promise<IgnoreFiles> {
    const top = (await repositoryOf(fs, folder)) ?? folder;
    let files = await new IgnoreFiles(fs, top, []).withOwn();
    for (const name of stepsTo(top, folder)) {
      const above = files.ignores(name, true) ? new IgnoreFiles(fs, files.folder, [], files.repository) : files;
      files = await above.enter(name);
    }
    return files;
  }

  /** Adds the folder's own ignore files. `entries`, the names in it, save looking for those that are not there. */
  private async withOwn(entries?: readonly string[]): Promise<IgnoreFiles> {
    const { fs, folder } = this;
    let { innermostFirst: layers, repository } = this;
    const isTop = entries?.includes('.git') ?? (await fs.stat(`${folder}/.git`).catch(() => undefined));
    const index = isTop ? await fs.gitIndex(folder) : undefined;
    if (index) {
      // What a repository ignores does not reach into a submodule.
      repository = { index, prefix: '' };
      const others = layers.filter(({ fileName }) => fileName !== '.gitignore');
      layers = [...others, layerOf('.gitignore', index.exclude, repository)];
    }
    for (const fileName of IGNORE_FILE_NAMES.filter((name) => entries?.includes(name) ?? true)) {
      const text = await readText(fs, `${folder}/${fileName}`);
      if (typeof text === 'string') layers = [layerOf(fileName, text, repository), ...layers];
    }
    return new IgnoreFiles(fs, folder, layers, repository);
  }

  enter(name: string, entries?: readonly string[]): Promise<IgnoreFiles> {
    const below = <T extends { prefix: string }>(place: T): T => ({ ...place, prefix: `${place.prefix}${name}/` });
    const repository = this.repository && below(this.repository);
    return new IgnoreFiles(this.fs, childOf(this.folder, name), this.innermostFirst.map(below), repository).withOwn(
      entries,
    );
  }

  private isTracked(name: string): boolean {
    return this.repository !== undefined && trackedPaths(this.repository.index).has(this.repository.prefix + name);
  }

  /** Only the ignore files named in `by` count. */
  ignores(name: string, isFolder: boolean, by = IGNORE_FILE_NAMES): boolean {
    if (isFolder && NEVER_ENTERED.has(name)) return true;
    for (const { fileName, prefix, patterns } of this.innermostFirst) {
      // Helm does not render ignored templates. What else it leaves out of a package is still somebody's manifest.
      if (!by.includes(fileName) || (fileName === '.helmignore' && !prefix.startsWith('templates/'))) continue;
      const { ignored, unignored } = patterns.test(prefix + name + (isFolder ? '/' : ''));
      if (ignored && fileName === '.gitignore' && this.isTracked(name)) continue;
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}
