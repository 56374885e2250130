import { existsSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { readText } from './files';

export const IGNORE_FILE_NAMES: readonly string[] = ['.gitignore', '.ignore', '.kubestowignore'];
const NEVER_ENTERED = new Set(['.git', '.hg', '.svn', 'node_modules']);

interface Layer {
  readonly prefixLength: number;
  readonly patterns: Ignore;
}

/** The ignore files in force in one folder. */
export class IgnoreFiles {
  private constructor(
    private readonly folder: string,
    private readonly innermostFirst: readonly Layer[],
  ) {}

  /** Takes in those above `folder`, up to the top of its repository, unless they ignore the very folder that was asked for. */
  static at(folder: string): IgnoreFiles {
    const parts = [];
    let top = folder;
    for (; !existsSync(join(top, '.git')) && dirname(top) !== top; top = dirname(top))
      parts.unshift(top.slice(dirname(top).length).replace(sep, ''));
    const alone = (path: string): IgnoreFiles => new IgnoreFiles(path, []).withOwn();
    if (!existsSync(join(top, '.git'))) return alone(folder);
    return parts.reduce(
      (outer, name) => (outer.ignores(name, true) ? alone(join(outer.folder, name)) : outer.enter(name)),
      alone(top),
    );
  }

  private withOwn(): IgnoreFiles {
    const paths = IGNORE_FILE_NAMES.map((name) => join(this.folder, name)).filter((path) => existsSync(path));
    const texts = paths.map(readText).flatMap((read) => ('text' in read ? read.text : []));
    if (texts.length === 0) return this;
    const layer = {
      prefixLength: join(this.folder, sep).length,
      patterns: ignore({ allowRelativePaths: true }).add(texts.join('\n')),
    };
    return new IgnoreFiles(this.folder, [layer, ...this.innermostFirst]);
  }

  enter(name: string): IgnoreFiles {
    return new IgnoreFiles(join(this.folder, name), this.innermostFirst).withOwn();
  }

  ignores(name: string, isFolder: boolean): boolean {
    if (isFolder && NEVER_ENTERED.has(name)) return true;
    for (const { prefixLength, patterns } of this.innermostFirst) {
      const relativePath = join(this.folder, name).slice(prefixLength).replaceAll(sep, '/');
      const { ignored, unignored } = patterns.test(isFolder ? `${relativePath}/` : relativePath);
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}
