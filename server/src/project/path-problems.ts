// Finds out why nothing was read at the paths that the workspace's files name.
import {
  folderOf,
  isInside,
  isRemotePath,
  KUSTOMIZATION_NAMES,
  pathKey,
  pathsNamedBy,
  resolveUri,
  type NamedPath,
  type PathProblem,
  type PathProblems,
  type Workspace,
} from '../service';
import { OutsideError, type FileSystem } from './file-system';
import { repositoryOf } from './ignore-files';
import { isIgnored } from './walk';

class PathProbe {
  private readonly tops = new Map<string, Promise<string | undefined>>();

  constructor(
    private readonly fs: FileSystem,
    private readonly workspace: Workspace,
    private readonly unread: ReadonlyMap<string, unknown>,
  ) {}

  /** The top of a folder's repository, or else its workspace folder. */
  private async topOf(folder: string): Promise<string> {
    if (!this.tops.has(folder)) this.tops.set(folder, repositoryOf(this.fs, folder));
    return (await this.tops.get(folder)) ?? this.workspace.roots.find((root) => isInside(root, folder)) ?? folder;
  }

  async problemAt(named: NamedPath): Promise<PathProblem | undefined> {
    const folder = folderOf(named.chunk.uri);
    const uri = resolveUri(named.from === 'file' ? folder : await this.topOf(folder), named.path).replace(/\/$/, '');
    const kustomizations = KUSTOMIZATION_NAMES.map((name) => `${uri}/${name}`);
    if ([uri, ...kustomizations].some((place) => this.workspace.sourceFile(place))) return undefined;
    try {
      const found = await this.fs.stat(uri);
      if (!found) return named.isResource ? await this.whyMissing(folder, uri) : undefined;
      if (found.type !== 'folder') return named.isResource && this.unread.has(uri) ? 'unreadable' : undefined;
      for (const place of named.isResource ? kustomizations : []) if (await this.fs.stat(place)) return undefined;
      return named.isResource ? 'no-kustomization' : undefined;
    } catch (error) {
      if (error instanceof OutsideError) return 'outside';
      return named.isResource ? 'unreadable' : undefined;
    }
  }

  private async whyMissing(folder: string, uri: string): Promise<PathProblem> {
    const top = await this.topOf(folder);
    return isInside(top, uri) && (await isIgnored(this.fs, top, uri, true, ['.gitignore'])) ? 'ignored' : 'missing';
  }
}

/** By the URI of the file that names them. `unread` has the files that are there and could not be read. */
export async function findPathProblems(
  fs: FileSystem,
  workspace: Workspace,
  unread: ReadonlyMap<string, unknown>,
  pause?: () => Promise<void> | undefined,
): Promise<Map<string, PathProblems>> {
  const probe = new PathProbe(fs, workspace, unread);
  const byUri = new Map<string, PathProblems>();
  for (const file of workspace.sourceFiles()) {
    const problems = new Map<string, PathProblem>();
    for (const named of pathsNamedBy(file)) {
      const problem = isRemotePath(named) ? undefined : await probe.problemAt(named);
      if (problem) problems.set(pathKey(named), problem);
    }
    if (problems.size > 0) byUri.set(file.uri, problems);
    await pause?.();
  }
  return byUri;
}
