import { childOf, isInside } from '../service';
import { messageOf, OutsideError, type FileSystem, type FolderEntry } from './file-system';
import { IGNORE_FILE_NAMES, IgnoreFiles, stepsTo } from './ignore-files';

export const isManifestName = (name: string): boolean =>
  /(?:\.(?:ya?ml|json)$)/i.test(name) || /(?:^|\/)Kustomization$/.test(name);

/** What a link outside the repository leads to is not looked at, so its name must tell. */
const mayHoldManifests = (name: string): boolean => isManifestName(name) || !name.includes('.') || name.endsWith('.d');

async function typeBehindLink(fs: FileSystem, uri: string): Promise<FolderEntry['type'] | 'outside' | undefined> {
  try {
    return (await fs.stat(uri))?.type;
  } catch (error) {
    return error instanceof OutsideError ? 'outside' : undefined;
  }
}

export interface WalkOptions {
  /** Only the files right in the folder. */
  readonly shallow?: boolean;
  /** The walk ends once it has found more files than this. */
  readonly limit?: number;
  readonly onUnreadable?: (folder: string, cause: string) => void;
  /** Awaited before each folder. */
  readonly pause?: () => Promise<void> | undefined;
}

/**
 * The URIs of the manifests under `root`, in name order, without what ignore files name.
 * Each file comes once, however many symbolic links lead to it. A link that leads outside the repository is listed
 * like a file, so that reading it says so.
 */
export async function walk(
  fs: FileSystem,
  root: string,
  { shallow, limit = Infinity, onUnreadable, pause }: WalkOptions = {},
): Promise<string[]> {
  const realRoot = (await fs.realUri(root)) ?? root;
  const seen = new Set<string>();
  const found: string[] = [];

  const entriesOf = async (folder: string): Promise<FolderEntry[]> => {
    try {
      return (await fs.list(folder)).toSorted((a, b) => (a.name < b.name ? -1 : 1));
    } catch (error) {
      onUnreadable?.(folder, messageOf(error));
      return [];
    }
  };

  async function visit(
    folder: string,
    realFolder: string,
    entries: readonly FolderEntry[],
    ignoreFiles: IgnoreFiles,
  ): Promise<void> {
    await pause?.();
    for (const entry of entries) {
      if (found.length > limit) return;
      const { name } = entry;
      const isLink = entry.type === 'link';
      if (entry.type === 'file' && !isManifestName(name)) continue;
      const uri = childOf(folder, name);
      const real = isLink ? await fs.realUri(uri) : childOf(realFolder, name);
      if (real === undefined || seen.has(real)) continue;
      const type = isLink ? await typeBehindLink(fs, uri) : entry.type;
      if (type === 'outside' && mayHoldManifests(name) && !ignoreFiles.ignores(name, true)) found.push(uri);
      // What lies under the root is reached by its own path, and a link to above the root is a loop.
      if (isLink && (isInside(realRoot, real) || isInside(real, realRoot))) continue;
      const isFolder = type === 'folder';
      if (!(isFolder ? !shallow : type === 'file' && isManifestName(name)) || ignoreFiles.ignores(name, isFolder))
        continue;
      if (!isInside(realRoot, real)) seen.add(real);
      if (!isFolder) {
        found.push(uri);
        continue;
      }
      const inner = await entriesOf(uri);
      await visit(
        uri,
        real,
        inner,
        await ignoreFiles.enter(
          name,
          inner.map((each) => each.name),
        ),
      );
    }
  }

  await visit(root, realRoot, await entriesOf(root), await IgnoreFiles.at(fs, root));
  return found;
}

/** Whether ignore files keep `walk(fs, root)` from `uri`. True for one outside `root`. Only those named in `by` count. */
export async function isIgnored(
  fs: FileSystem,
  root: string,
  uri: string,
  isFolder = false,
  by = IGNORE_FILE_NAMES,
): Promise<boolean> {
  if (!isInside(root, uri)) return true;
  const steps = stepsTo(root, uri);
  let ignoreFiles = await IgnoreFiles.at(fs, root);
  for (const [index, name] of steps.entries()) {
    const isLast = index === steps.length - 1;
    if (ignoreFiles.ignores(name, isFolder || !isLast, by)) return true;
    if (!isLast) ignoreFiles = await ignoreFiles.enter(name);
  }
  return false;
}
