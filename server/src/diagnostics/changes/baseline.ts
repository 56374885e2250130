// The earlier state that an edit is compared with.
import { isLive } from '../../model/objects';
import { SourceFile } from '../../model/source-file';
import { isInside, isProjectUri } from '../../text/uris';
import { finish } from '../../text/work';
import type { FileChange, Workspace } from '../../workspace/workspace';

export interface Baseline {
  /** Such as `HEAD` or `cluster.yaml`. */
  readonly label: string;
  readonly workspace: Workspace;
  /** The files that it was read from, where they lie. They are no part of what is compared with it. */
  readonly sources?: ReadonlySet<string>;
  /** The files and submodules that differ, and whose earlier state cannot be read. `cause` is a clause. */
  readonly unread?: readonly { readonly uri: string; readonly cause: string }[];
  /** The files of its charts that differ from those on disk, as they were. Most are no manifests. */
  readonly chartFiles?: ReadonlyMap<string, string | Uint8Array | undefined>;
  /** Its files lie in the folder `source`, and stand for those in `target`. */
  readonly moved?: { readonly source: string; readonly target: string };
}

/** `earlier` are the files that differ in the revision; one that it lacks has no text. */
export const revisionBaseline = (current: Workspace, label: string, earlier: Iterable<FileChange>): Baseline => ({
  label,
  workspace: current.with(earlier),
});

/** One step back to a revision. Its builds may then ask for files and folders that today's do not read. */
export function withEarlierFiles(
  current: Workspace,
  earlier: Iterable<FileChange>,
): { workspace: Workspace; wantedFiles: string[]; wantedFolders: string[] } {
  const { workspace, change } = finish(current.apply(earlier));
  return {
    workspace,
    wantedFiles: [...(change.wanted?.files ?? [])],
    wantedFolders: [...(change.wanted?.folders.keys() ?? [])],
  };
}

export interface EarlierFile {
  readonly uri: string;
  readonly text: string;
}

/** The folder whose files have the same paths as most of those in `folder`. */
function counterpartOf(
  folder: string,
  files: readonly EarlierFile[],
  current: Workspace,
  candidates: readonly string[],
): string {
  const shared = (other: string): number =>
    files.filter(({ uri }) => current.sourceFile(other + uri.slice(folder.length))).length;
  const others = candidates.filter((other) => other !== folder);
  return others.reduce((best, other) => (shared(other) > shared(best) ? other : best), others[0] ?? folder);
}

/**
 * `files` are a dump or earlier manifests, at or under `source`. `checked` are the files and folders that they may
 * stand for: earlier manifests take the place of their counterparts, so that builds and edits are found as in git.
 */
export function filesBaseline(
  current: Workspace,
  label: string,
  source: string,
  files: readonly EarlierFile[],
  checked: readonly string[],
): Baseline {
  const isFile = files.some(({ uri }) => uri === source);
  const candidates = [...checked, ...current.roots].filter((uri) => isFile === (current.sourceFile(uri) !== undefined));
  const target = isFile && candidates.length > 1 ? source : counterpartOf(source, files, current, candidates);
  const parsed = files.map(({ uri, text }) => ({ uri, text, sourceFile: new SourceFile(text, { uri }) }));
  const objects = parsed.flatMap(({ sourceFile }) =>
    sourceFile.objects.filter(({ role }) => role === 'storage' || role === 'workload'),
  );
  const isDump = objects.filter(isLive).length * 2 > objects.length;
  const replaced = (uri: string): boolean =>
    isDump || target === source || isInside(target, uri) || isInside(source, uri);
  const known = [...current.sourceFiles(), ...checked.flatMap((uri) => current.sourceFile(uri) ?? [])];
  const gone = known.filter(({ uri }) => replaced(uri)).map(({ uri }) => ({ uri, text: undefined }));
  const placed = isDump ? parsed : files.map(({ uri, text }) => ({ uri: target + uri.slice(source.length), text }));
  const sources = new Set(files.map(({ uri }) => uri));
  const moved = isDump || isFile ? undefined : { source, target };
  return { label, workspace: current.with([...gone, ...placed]), sources, moved };
}

/** The files whose text differs, that only one side has, or whose earlier text cannot be read. */
export function changedUris(
  { workspace: earlier, sources, chartFiles, unread = [] }: Baseline,
  current: Workspace,
): Set<string> {
  const differing = current.urisDifferingFrom(earlier).filter((uri) => !sources?.has(uri));
  return new Set([
    ...differing,
    ...(chartFiles?.keys() ?? []),
    ...unread.map(({ uri }) => uri),
    ...[...(sources ?? [])].filter((uri) => isProjectUri(uri) && earlier.sourceFile(uri)),
  ]);
}

/** What keeps earlier files from standing for all that was there, as sentences. */
export function gapsInEarlierFiles(
  files: readonly EarlierFile[],
  label: string,
  nameOf: (uri: string) => string,
): string[] {
  const parsed = files.map(({ uri, text }) => new SourceFile(text, { uri }));
  const broken = parsed.filter(({ chunks }) => chunks.some((chunk) => chunk.broken));
  const isEmpty = parsed.every(({ text, objects }) => objects.length === 0 && !/\bspec\b|persistence/.test(text));
  return [
    ...broken.map(({ uri }) => `Part of ${nameOf(uri)} cannot be read, so edits of the objects there are not checked.`),
    ...(isEmpty ? [`${label} holds no storage object, so there is nothing to compare with.`] : []),
  ];
}
