// Where a finding about an edit stands: in a file that the edit touched, or on the object's owner.
import { Range, type Location } from 'vscode-languageserver-types';
import { kustomizationAt } from '../../account/deployment';
import { manifestOf, objectOf, type Gap, type Outcome } from '../../account/outcome';
import { buildById, buildChain } from '../../cluster/updates/identity';
import type { Build } from '../../derive/builds/build';
import { uriAt } from '../../derive/kustomize/folders';
import type { Field } from '../../model/field';
import type { KubeObject } from '../../model/objects';
import type { SourceFile } from '../../model/source-file';
import type { ChangeFinding } from '../../rules/changes/finding';
import type { ChunkText, Span } from '../../syntax/nodes';
import { cached } from '../../text/cached';
import { folderOf, foldersAbove } from '../../text/uris';
import type { Workspace } from '../../workspace/workspace';
import { hunksBetween, lineNow, linesOf, type Hunk } from './hunks';
import type { ComparedSnapshots } from './sides';

/** Undefined unless both sides have the file and it differs. */
export function hunksIn({ baseline, current, changed }: ComparedSnapshots, uri: string): readonly Hunk[] | undefined {
  const old = baseline.workspace.sourceFile(uri);
  const now = current.sourceFile(uri);
  return old && now && changed.has(uri) ? hunksBetween(old, now) : undefined;
}

/** The files that define an object, and then those of the Kustomizations and Applications above it. */
export function definingUris({ baseline }: ComparedSnapshots, before: KubeObject): string[] {
  const chain = buildChain(baseline.workspace, before.build?.id);
  return [before.chunk.uri, ...chain.flatMap(({ owner }) => owner?.resource.chunk.uri ?? [])];
}

/** `chunk` stands in where the span has no origin. */
export function locate(workspace: Workspace, span: Span | undefined, chunk?: ChunkText): Location | undefined {
  const holder = span?.origin?.chunk ?? chunk;
  return span && holder && workspace.locateIn(holder, span);
}

function wholeLine(file: SourceFile, line: number): Location {
  const lines = linesOf(file);
  const at = Math.max(0, Math.min(line, lines.length - 1));
  const text = lines[at] ?? '';
  return { uri: file.uri, range: Range.create(at, Math.max(0, text.search(/\S/)), at, text.trimEnd().length) };
}

/** An item of a list lies deeper than its key, even where it is not indented. */
const depthOf = (line: string): number => line.search(/\S/) + Number(/^\s*- /.test(line));
const hasContent = (line: string): boolean => !/^\s*(?:#|$)/.test(line);

/** How far up the key of a removed entry is looked for. */
const MAX_LINES_TO_PARENT = 200;

/** For text that was taken out at `line`: the line that replaces it, the key that held it, or the `---` beside it. */
function gapIn(file: SourceFile, hunks: readonly Hunk[], oldLine: number): Location {
  const lines = linesOf(file);
  const line = lineNow(hunks, oldLine);
  const hunk = hunks.findLast(({ oldStart }) => oldStart <= oldLine);
  const above = hunk?.oldLines.slice(0, oldLine - hunk.oldStart + 1).slice(-MAX_LINES_TO_PARENT) ?? [];
  const depth = Math.min(...above.filter(hasContent).map(depthOf));
  if (!hunk || oldLine >= hunk.oldEnd) return wholeLine(file, line);
  const newLines = lines.slice(hunk.newStart, hunk.newEnd);
  if (newLines.some(hasContent)) return wholeLine(file, line + newLines.findIndex(hasContent));
  for (let parent = line - 1; depth > 0 && parent >= Math.max(0, line - MAX_LINES_TO_PARENT); parent--) {
    const text = lines[parent] ?? '';
    if (hasContent(text) && depthOf(text) < depth) return wholeLine(file, parent);
  }
  if (lines[line - 1]?.startsWith('---')) return wholeLine(file, line - 1);
  const isAtEnd = line >= lines.length && file.text.endsWith('\n');
  return isAtEnd ? { uri: file.uri, range: Range.create(line, 0, line, 0) } : wholeLine(file, line);
}

export class FindingPlaces {
  /** The entries that the edit takes out of kustomizations, by the path that they named, alone and with their folder. */
  private droppedEntries: Map<string, () => Location> | undefined;

  constructor(private readonly sides: ComparedSnapshots) {}

  of({ outcome, at, was, wasIn }: ChangeFinding): Location {
    const { baseline, current, changed } = this.sides;
    const written = at && locate(current, at.span, manifestOf(outcome)?.chunk);
    const old = was && locate(baseline.workspace, was.span, (wasIn ?? outcome.before)?.chunk);
    if (written && changed.has(written.uri) && at.node) return written;
    if (written) {
      // The value changes because a line was taken out somewhere else, or because a kustomization adds a prefix.
      const folder = outcome.change === 'rename' ? buildById(current, outcome.after?.build?.id)?.folder : undefined;
      return this.gapAt(old) ?? this.firstEditIn(folder && kustomizationAt(current, folder)?.chunk.uri) ?? written;
    }
    // A backup is a resource of its own.
    const taken = old && (this.gapAt(old) ?? this.droppedEntry([old.uri], ''));
    return taken ?? (old && changed.has(old.uri) ? old : this.ofRemoval(outcome));
  }

  ofGap({ uri, line, isInBaseline }: Gap): Location {
    const { baseline, current } = this.sides;
    const file = (isInBaseline ? baseline.workspace : current).sourceFile(uri);
    const written = file ? wholeLine(file, line) : { uri, range: Range.create(line, 0, line, 0) };
    return (isInBaseline ? (this.gapAt(written) ?? this.droppedEntry([uri], '')) : undefined) ?? written;
  }

  /** The place of something that was taken out of a file that is still there. */
  private gapAt(old: Location | undefined): Location | undefined {
    const hunks = old && hunksIn(this.sides, old.uri);
    const file = old && this.sides.current.sourceFile(old.uri);
    return hunks && file && gapIn(file, hunks, old.range.start.line);
  }

  private indexDroppedEntries(): Map<string, () => Location> {
    const entries = new Map<string, () => Location>();
    for (const uri of this.sides.changed) {
      const file = this.sides.current.sourceFile(uri);
      const hunks = file && /\/kustomization[^/]*$/i.test(uri) ? hunksIn(this.sides, uri) : undefined;
      if (!file || !hunks) continue;
      for (const { oldLines, oldStart } of hunks) {
        oldLines.forEach((text, index) => {
          for (const word of text.split(/[\s"',[\]]+/).filter((one) => /\w/.test(one) && !one.endsWith(':'))) {
            const path = uriAt(folderOf(uri), word);
            const place = (): Location => gapIn(file, hunks, oldStart + index);
            entries.set(path, place).set(`${folderOf(uri)} ${path}`, place);
          }
        });
      }
    }
    return entries;
  }

  /** An entry that listed one of the files, or a folder above it. That of the build's own kustomization comes first. */
  private droppedEntry(uris: readonly string[], buildFolder: string): Location | undefined {
    const entries = (this.droppedEntries ??= this.indexDroppedEntries());
    const paths = uris.flatMap((uri) => [uri, ...foldersAbove(uri)]);
    const key = [...paths.map((path) => `${buildFolder} ${path}`), ...paths].find((one) => entries.has(one));
    return key === undefined ? undefined : entries.get(key)?.();
  }

  private firstEditIn(uri: string | undefined): Location | undefined {
    const [hunk] = (uri && hunksIn(this.sides, uri)) || [];
    const file = uri ? this.sides.current.sourceFile(uri) : undefined;
    if (!hunk || !file) return undefined;
    return hunk.newEnd > hunk.newStart ? wholeLine(file, hunk.newStart) : gapIn(file, [hunk], hunk.oldStart);
  }

  /** Such as the values of a chart, which switch a claim off. */
  private readonly firstEditReadBy = cached(({ reads }: Build) =>
    this.firstEditIn([...reads].find((uri) => hunksIn(this.sides, uri))),
  );

  ofRemoval(outcome: Outcome): Location {
    const { baseline, current, changed } = this.sides;
    const { owners, removed, cause, isDump, isUnbuilt } = outcome;
    const object = objectOf(outcome);
    const { root, chunk, build } = object.owner ?? object;
    const inBaseline = (field: Field): Location | undefined =>
      locate(baseline.workspace, field.at('metadata.name').span, chunk);
    const start = { line: 0, character: 0 };
    const old = inBaseline(removed ?? root) ?? { uri: chunk.uri, range: { start, end: start } };
    if (isDump) return old;
    if (cause?.brokenUri) return this.firstEditIn(cause.brokenUri) ?? { ...old, uri: cause.brokenUri };
    const top = locate(baseline.workspace, (removed ?? root).node, chunk);
    // Where a file still defines the resource, only a removal from it is an edit of its own lines.
    const isTakenOut = top && hunksIn(this.sides, top.uri) && (removed !== undefined || !isUnbuilt);
    const own = buildById(baseline.workspace, build?.id);
    const folder = own?.folder ?? folderOf(chunk.uri);
    const isGenerated = owners.some(({ tool }) => tool === 'application-set');
    const defined = inBaseline(root);
    const ownerUris = owners.flatMap((owner) => inBaseline(owner.root)?.uri ?? []);
    const kustomization = kustomizationAt(current, folder);
    return (
      (isTakenOut ? this.gapAt(top) : undefined) ??
      this.droppedEntry([top?.uri ?? old.uri, chunk.uri, ...ownerUris], folder) ??
      [kustomization?.chunk.uri, ...ownerUris].map((uri) => this.firstEditIn(uri)).find(Boolean) ??
      (own && this.firstEditReadBy(own)) ??
      // The template of an ApplicationSet is every app's, so it says less than the deleted file.
      (isGenerated && defined && changed.has(defined.uri) ? defined : undefined) ??
      owners.map((owner) => locate(current, owner.root.at('metadata.name').span)).find(Boolean) ??
      (build && kustomization && locate(current, kustomization.node.entries[0])) ??
      (changed.has(old.uri) ? old : undefined) ??
      (build && locate(baseline.workspace, kustomizationAt(baseline.workspace, folder)?.node.entries[0])) ??
      old
    );
  }
}
