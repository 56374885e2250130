import ignore, { type Ignore } from 'ignore';
import { childOf, foldersAbove } from '../service';
import type { FileSystem } from './file-system';
import { readText } from './read-text';

export const IGNORE_FILE_NAMES: readonly string[] = ['.gitignore', '.ignore', '.kubestowignore', '.helmignore'];
const NEVER_ENTERED = new Set(['.git', '.hg', '.svn', 'node_modules']);

interface Layer {
  /** From the folder of the ignore files down to the one at hand. */
  readonly prefix: string;
  readonly patterns: Ignore;
  /** Helm does not render these templates. What else it leaves out of a package is still somebody's manifest. */
  readonly isHelm: boolean;
}

export const stepsTo = (folder: string, uri: string): string[] =>
  uri.slice(folder.length).split('/').slice(1).map(decodeURIComponent);

/** The top of the Git repository that holds a folder. */
export async function repositoryOf(fs: FileSystem, folder: string): Promise<string | undefined> {
  for (const above of foldersAbove(`${folder}/`))
    if (await fs.stat(`${above}/.git`).catch(() => undefined)) return above;
  return undefined;
}

/** The ignore files in force in one folder. */
export class IgnoreFiles {
  private constructor(
    private readonly fs: FileSystem,
    private readonly folder: string,
    private readonly innermostFirst: readonly Layer[],
  ) {}

  /** Takes in those above `folder`, up to the top of its repository, unless they ignore the very folder that was asked for. */
  static async at(fs: FileSystem, folder: string): Promise<IgnoreFiles> {
    const alone = (uri: string): Promise<IgnoreFiles> => new IgnoreFiles(fs, uri, []).withOwn();
    const top = (await repositoryOf(fs, folder)) ?? folder;
    let files = await alone(top);
    for (const name of stepsTo(top, folder))
      files = await (files.ignores(name, true) ? alone(childOf(files.folder, name)) : files.enter(name));
    return files;
  }

  private async withOwn(names = IGNORE_FILE_NAMES): Promise<IgnoreFiles> {
    const texts = await Promise.all(names.map((name) => readText(this.fs, `${this.folder}/${name}`)));
    const layers = names.flatMap((name, index) => {
      const text = texts[index];
      return typeof text === 'string'
        ? { prefix: '', patterns: ignore({ allowRelativePaths: true }).add(text), isHelm: name === '.helmignore' }
        : [];
    });
    return layers.length === 0
      ? this
      : new IgnoreFiles(this.fs, this.folder, [...layers.reverse(), ...this.innermostFirst]);
  }

  /** `entries`, the names in that folder, save looking for ignore files that are not there. */
  enter(name: string, entries?: readonly string[]): Promise<IgnoreFiles> {
    const layers = this.innermostFirst.map((layer) => ({ ...layer, prefix: `${layer.prefix}${name}/` }));
    return new IgnoreFiles(this.fs, childOf(this.folder, name), layers).withOwn(
      entries && IGNORE_FILE_NAMES.filter((own) => entries.includes(own)),
    );
  }

  ignores(name: string, isFolder: boolean): boolean {
    if (isFolder && NEVER_ENTERED.has(name)) return true;
    for (const { prefix, patterns, isHelm } of this.innermostFirst) {
      if (isHelm && !prefix.startsWith('templates/')) continue;
      const { ignored, unignored } = patterns.test(prefix + name + (isFolder ? '/' : ''));
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}
