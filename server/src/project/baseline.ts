// The earlier files of a baseline, for the editor and the command line alike.
import {
  folderOf,
  isInside,
  withEarlierFiles,
  type Baseline,
  type EarlierFile,
  type FileChange,
  type Workspace,
} from '../service';
import type { FileOverrides } from './charts';
import { ConfinedFiles } from './confined-files';
import { chartFilesAt } from './earlier-charts';
import { EarlierTree, type Revision } from './earlier-tree';
import type { FileSystem } from './file-system';
import { IGNORE_FILE_NAMES, repositoryOf, stepsTo } from './ignore-files';
import { mayBeData, readText } from './read-text';
import { isIgnored, isManifestName, walk } from './walk';

/** Why there is no baseline, in words for the user. */
export class BaselineError extends Error {}

/** How the workspace was read. */
export interface Project {
  readonly fs: FileSystem;
  /** The files that its builds have asked for, whether or not they are there now. */
  readonly needed: ReadonlySet<string>;
}

// A file that git tracked counts, whatever .gitignore says today.
const OTHER_IGNORE_FILES = IGNORE_FILE_NAMES.filter((name) => name !== '.gitignore');

/** Takes a workspace back to the revisions of its repositories. */
class Rewinding {
  readonly unread: { uri: string; cause: string }[] = [];
  private readonly trees: readonly EarlierTree[];
  private readonly visited = new Set<string>();

  constructor(
    revisions: readonly Revision[],
    private readonly current: Workspace,
    private readonly project: Project,
  ) {
    const innermostFirst = revisions.toSorted((one, other) => other.root.length - one.root.length);
    this.trees = innermostFirst.map((revision) => new EarlierTree(revision, project.fs));
    for (const tree of this.trees) {
      for (const [path, cause] of tree.revision.submodules) {
        const uri = tree.uriOf(path);
        if (cause !== undefined && uri !== undefined) this.unread.push({ uri, cause });
      }
    }
  }

  private treeOf(uri: string): EarlierTree | undefined {
    return this.trees.find(({ revision }) => isInside(revision.root, uri));
  }

  /** The files of the workspace that may have differed, and the manifests that are gone. */
  async differing(): Promise<string[]> {
    const { fs, needed } = this.project;
    const known = [...Array.from(this.current.sourceFiles(), ({ uri }) => uri), ...needed];
    const uris = known.filter((uri) => this.treeOf(uri)?.mayDiffer(uri));
    for (const tree of this.trees) {
      const { root, changed, files } = tree.revision;
      for (const path of changed) {
        const uri = files.has(path) && isManifestName(path) ? tree.uriOf(path) : undefined;
        if (uri === undefined || this.current.sourceFile(uri)) continue;
        // A file that is still there was left out of the workspace, and so is left out of the baseline.
        const isGone =
          !(await fs.stat(uri).catch(() => undefined)) || (await isIgnored(fs, root, uri, false, ['.gitignore']));
        if (isGone && !(await isIgnored(fs, root, uri, false, OTHER_IGNORE_FILES))) uris.push(uri);
      }
    }
    return uris;
  }

  linkedManifestsBelow(folder: string): string[] {
    return this.treeOf(folder)?.linkedFilesBelow(folder).filter(isManifestName) ?? [];
  }

  /** The earlier texts of those of `uris` that were not asked for before. */
  async changesFor(uris: readonly string[]): Promise<FileChange[]> {
    const fresh = [...new Set(uris)].filter((uri) => !this.visited.has(uri));
    for (const uri of fresh) this.visited.add(uri);
    const changes: FileChange[] = [];
    for (const tree of this.trees) {
      const own = fresh.filter((uri) => this.treeOf(uri) === tree);
      const texts = await tree.read(own);
      for (const uri of own) {
        const text = texts.get(uri);
        if (typeof text !== 'object') changes.push({ uri, text });
        else if (!mayBeData(uri)) this.unread.push({ uri, cause: text.message });
      }
    }
    return changes;
  }
}

/**
 * The workspace as it was at some revisions, with every file that its builds read then.
 * `saved` are the texts on disk of the documents that have unsaved edits, of which git knows nothing.
 */
export async function readBaseline(
  label: string,
  revisions: readonly Revision[],
  current: Workspace,
  project: Project,
  saved: readonly FileChange[] = [],
): Promise<Baseline & { readonly chartFiles: FileOverrides }> {
  const rewinding = new Rewinding(revisions, current, project);
  const earlier = [...saved, ...(await rewinding.changesFor(await rewinding.differing()))];
  let changes = [...new Map(earlier.map((change) => [change.uri, change])).values()];
  let workspace = current;
  while (changes.length > 0) {
    const step = withEarlierFiles(workspace, changes);
    workspace = step.workspace;
    const linked = step.wantedFolders.flatMap((folder) => rewinding.linkedManifestsBelow(folder));
    changes = await rewinding.changesFor([...step.wantedFiles, ...linked]);
  }
  return { label, workspace, unread: rewinding.unread, chartFiles: await chartFilesAt(revisions, project.fs) };
}

/** Whether one of `revisions` has a folder already, in its own repository or in a submodule. */
export async function isReadWith(revisions: readonly Revision[], folder: string, fs: FileSystem): Promise<boolean> {
  const top = (await repositoryOf(fs, folder)) ?? folder;
  return revisions.some(
    ({ root, submodules }) => root === top || (isInside(root, top) && submodules.has(stepsTo(root, top).join('/'))),
  );
}

/** Whether a revision has a file, a link, a submodule or a folder at a URI. */
export function hadPath(revisions: readonly Revision[], uri: string): boolean {
  return revisions.some(({ root, rootPath, files, links, submodules, changed }) => {
    const path = rootPath + stepsTo(root, uri).join('/');
    const isThere = files.has(path) || links.has(path) || submodules.has(path);
    return isInside(root, uri) && (isThere || [...changed].some((inner) => inner.startsWith(`${path}/`)));
  });
}

/** A dump, or the manifests in a folder. `nameOf` says what to call a file. Throws a `BaselineError`. */
export async function readEarlierFiles(
  unconfined: FileSystem,
  source: string,
  nameOf: (uri: string) => string,
): Promise<EarlierFile[]> {
  const fail = (uri: string, cause: string): never => {
    throw new BaselineError(`Cannot read ${nameOf(uri)}: ${cause}.`);
  };
  const isFolder = (await unconfined.stat(source).catch(() => undefined))?.type === 'folder';
  const fs = new ConfinedFiles(unconfined);
  await fs.allow(isFolder ? source : folderOf(source));
  const files: EarlierFile[] = [];
  for (const uri of isFolder ? await walk(fs, source, { onUnreadable: fail }) : [source]) {
    const text = await readText(fs, uri);
    if (typeof text === 'string') files.push({ uri, text });
    else if (!isFolder || text.problem !== 'binary') fail(uri, text.message);
  }
  return files;
}
