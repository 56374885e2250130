// Where a finding about an edit stands: on the line that was edited, in a file that still exists.
import { Range, type Location } from 'vscode-languageserver-types';
import { buildChain } from '../../cluster/updates/identity';
import type { KubeObject } from '../../model/objects';
import type { SourceFile } from '../../model/source-file';
import type { Change, ChangeFinding } from '../../rules/changes/change';
import { fileNameOf, folderOf, foldersAbove, isInside } from '../../text/uris';
import { hunksBetween, lineNow, linesOf, type Hunk } from './hunks';
import type { Sides } from './sides';

/** Undefined unless both sides have the file and it differs. */
export function hunksIn({ baseline, current, changed }: Sides, uri: string): readonly Hunk[] | undefined {
  const old = baseline.workspace.sourceFile(uri);
  const now = current.sourceFile(uri);
  return old && now && changed.has(uri) ? hunksBetween(old, now) : undefined;
}

/** The first line with content from `line` on, or else the last one before it. */
function contentNear(file: SourceFile, line: number): Location {
  const lines = linesOf(file);
  const hasContent = (text: string): boolean => !/^\s*(?:#|$)/.test(text);
  const next = lines.findIndex((text, index) => index >= line && hasContent(text));
  const at = Math.max(0, next < 0 ? lines.findLastIndex(hasContent) : next);
  const text = lines[at] ?? '';
  return { uri: file.uri, range: Range.create(at, Math.max(0, text.search(/\S/)), at, text.trimEnd().length) };
}

/** The place of something that was taken out of a file that is still there. */
function gapAt(sides: Sides, old: Location | undefined): Location | undefined {
  const [hunks, file] = old ? [hunksIn(sides, old.uri), sides.current.sourceFile(old.uri)] : [];
  return old && hunks && file && contentNear(file, lineNow(hunks, old.range.start.line));
}

/** The files that define an object, and then those of the Kustomizations and Applications above it. */
export function definingUris({ baseline }: Sides, before: KubeObject): string[] {
  const chain = buildChain(baseline.workspace, before.build?.id);
  return [before.chunk.uri, ...chain.flatMap(({ owner }) => owner?.resource.chunk.uri ?? [])];
}

/** An entry that listed the file, or a folder above it, and was taken out. */
function droppedEntry(sides: Sides, uris: readonly string[]): Location | undefined {
  const distance = (lister: string): number =>
    Math.min(...uris.map((uri) => [...foldersAbove(lister)].findIndex((folder) => isInside(folder, uri))));
  const listers = [...sides.changed]
    .filter((uri) => hunksIn(sides, uri))
    .sort((a, b) => distance(a) - distance(b) || b.length - a.length);
  const paths = uris.flatMap((uri) => [uri, ...foldersAbove(uri)]);
  for (const lister of listers) {
    const names = paths.filter((path) => !isInside(path, lister)).map((path) => decodeURIComponent(fileNameOf(path)));
    const lists = (line: string): boolean => line.split(/[\s/"',[\]]+/).some((word) => names.includes(word));
    const hunk = hunksIn(sides, lister)?.find(({ oldLines }) => oldLines.some(lists));
    const file = sides.current.sourceFile(lister);
    // The line above the gap belongs to the same list.
    if (hunk && file) return contentNear(file, hunk.newEnd > hunk.newStart ? hunk.newStart : hunk.newStart - 1);
  }
  return undefined;
}

/** A kustomization if there is one, in the nearest folder that has any file left. */
function nearestFile({ current, baseline }: Sides, uri: string): Location | undefined {
  const files = [...current.sourceFiles()].filter(
    (file) => !baseline.sources?.has(file.uri) && /\.ya?ml$/.test(file.uri),
  );
  const rank = (file: SourceFile): string => `${Number(!fileNameOf(file.uri).startsWith('kustomization'))} ${file.uri}`;
  for (const folder of foldersAbove(uri)) {
    const [first] = files.filter((file) => folderOf(file.uri) === folder).sort((a, b) => (rank(a) < rank(b) ? -1 : 1));
    if (first) return contentNear(first, 0);
    if (current.roots.includes(folder)) break;
  }
  const [any] = files.filter((file) => current.roots.some((root) => isInside(root, uri) && isInside(root, file.uri)));
  return any && contentNear(any, 0);
}

function placeOfRemoval(sides: Sides, { before, after, isDump }: Change): Location {
  const { baseline, current } = sides;
  const { uri } = before.chunk;
  const name = before.root.at('metadata.name');
  const inBaseline = baseline.workspace.locate(before, name.span) ?? { uri, range: Range.create(0, 0, 0, 0) };
  if (isDump) return inBaseline;
  const owners = buildChain(baseline.workspace, before.build?.id).flatMap(({ owner }) => owner?.resource ?? []);
  const ownerGaps = owners.map(({ chunk, node }) => gapAt(sides, baseline.workspace.locateIn(chunk, node)));
  const start = before.root.node && baseline.workspace.locate(before, before.root.node);
  return (
    (after ? undefined : gapAt(sides, start)) ??
    droppedEntry(sides, definingUris(sides, before)) ??
    ownerGaps.find(Boolean) ??
    (after && current.locate(after, after.root.at('metadata.name').span)) ??
    (current.sourceFile(uri) && current.locate(before, name.span)) ??
    nearestFile(sides, uri) ?? { uri, range: Range.create(0, 0, 0, 0) }
  );
}

export function placeOf(sides: Sides, change: Change, { at, was }: ChangeFinding): Location {
  const { baseline, current, changed } = sides;
  const written = at && change.after && current.locate(change.after, at.span);
  if (!written) return placeOfRemoval(sides, change);
  // A value falls back to a shared default because a line was taken out somewhere else.
  const elsewhere =
    !changed.has(written.uri) && was && gapAt(sides, baseline.workspace.locate(change.before, was.span));
  return elsewhere || written;
}
