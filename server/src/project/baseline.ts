// The earlier files of a baseline, for the editor and the command line alike.
import { SourceFile, type EarlierFile, type FileChange, type Workspace } from '../service';
import type { FileSystem } from './file-system';
import { readText, type Unread } from './read-text';
import { isIgnored, walk } from './walk';

/** Why there is no baseline, in words for the user. */
export class BaselineError extends Error {}

/** How a repository's working tree differs from a revision. */
export interface Revision {
  readonly root: string;
  /** As they were then; without a text, the file did not exist. */
  readonly files: readonly { readonly uri: string; readonly text: string | Unread | undefined }[];
}

/** The changes that take a workspace back to a revision. What is ignored or cannot be read now is left out on both sides. */
export async function changesBackTo(
  { root, files }: Revision,
  workspace: Workspace,
  fs: FileSystem,
  onUnread: (uri: string, cause: string) => void,
): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  for (const { uri, text } of files) {
    const isWanted =
      workspace.sourceFile(uri) !== undefined ||
      (!(await fs.stat(uri).catch(() => undefined)) && !(await isIgnored(fs, root, uri)));
    if (!isWanted) continue;
    if (typeof text === 'object') onUnread(uri, text.message);
    else changes.push({ uri, text });
  }
  return changes;
}

/** A dump, or the manifests in a folder. `nameOf` says what to call a file. Throws a `BaselineError`. */
export async function readEarlierFiles(
  fs: FileSystem,
  source: string,
  nameOf: (uri: string) => string,
): Promise<EarlierFile[]> {
  const fail = (uri: string, cause: string): never => {
    throw new BaselineError(`Cannot read ${nameOf(uri)}: ${cause}.`);
  };
  const isFolder = (await fs.stat(source).catch(() => undefined))?.type === 'folder';
  const files: EarlierFile[] = [];
  for (const uri of isFolder ? await walk(fs, source, { onUnreadable: fail }) : [source]) {
    const text = await readText(fs, uri);
    if (typeof text === 'string') files.push({ uri, text });
    else if (!isFolder || text.problem !== 'binary') fail(uri, text.message);
  }
  return files;
}

/** What keeps earlier files from standing for all that was there, as sentences. */
export function gapsIn(files: readonly EarlierFile[], label: string, nameOf: (uri: string) => string): string[] {
  const parsed = files.map(({ uri, text }) => new SourceFile(text, { uri }));
  const broken = parsed.filter(({ chunks }) => chunks.some((chunk) => chunk.broken));
  const isEmpty = parsed.every(({ text, objects }) => objects.length === 0 && !/\bspec\b|persistence/.test(text));
  return [
    ...broken.map(({ uri }) => `Part of ${nameOf(uri)} cannot be read, so edits of the objects there are not checked.`),
    ...(isEmpty ? [`${label} holds no storage object, so there is nothing to compare with.`] : []),
  ];
}
