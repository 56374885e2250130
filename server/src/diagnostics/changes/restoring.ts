// The quick fix that undoes an edit. Each way to do it is tried, and the smallest that works is offered.
import { TextDocument } from 'vscode-languageserver-textdocument';
import { Range, type TextEdit } from 'vscode-languageserver-types';
import { manifestOf, objectOf } from '../../account/outcome';
import { Quantity } from '../../catalog/quantity';
import { buildChain } from '../../cluster/updates/identity';
import { isList, isMap, SECRET_TEXT, UNKNOWN, valueText, type StoredValue } from '../../cluster/updates/values';
import { isKustomization } from '../../derive/builds/builds';
import { Chunk } from '../../model/chunk';
import { inOrder, lineEndOf, removeEntry, setValue, type Edit, type Literal } from '../../model/edits';
import { Field } from '../../model/field';
import { labelOf } from '../../model/field-label';
import type { KubeObject } from '../../model/objects';
import { chunkOf, originUris } from '../../model/origins';
import { isLineOfSecret } from '../../model/secret-lines';
import { isSignedBySops } from '../../model/sops';
import type { SourceFile } from '../../model/source-file';
import { writtenValue, WrittenYaml } from '../../model/written-fields';
import { shown, subjectOf } from '../../account/wording';
import type { ChunkText } from '../../syntax/nodes';
import { folderOf, isInside } from '../../text/uris';
import type { PlacedFix } from '../fixes/placing';
import { provenChunk } from '../fixes/proof';
import { changedUris, type EarlierFile } from './baseline';
import { findingsBetween, type PlacedFinding } from './findings';
import { linesOf, type Hunk } from './hunks';
import { definingUris, hunksIn } from './placing';
import { onlyRestores } from './restoring-proof';
import type { ComparedSnapshots } from './sides';

const MAX_TRIED_HUNKS = 4;

type Restoration = Pick<PlacedFix, 'uri' | 'edits'> & {
  readonly creates?: readonly EarlierFile[];
  /** It changes one value or one line, so its title can name that value. */
  readonly isOneValue?: boolean;
};

function literalOf(value: StoredValue): Literal {
  if (value instanceof Quantity) return value.text;
  if (isList(value)) return value.map(literalOf);
  if (isMap(value)) return Object.fromEntries(Array.from(value, ([key, inner]) => [key, literalOf(inner)]));
  return value === null || typeof value === 'object' ? '' : value;
}

function isKnown(value: StoredValue): boolean {
  if (valueText(value).includes(SECRET_TEXT)) return false;
  if (isList(value)) return value.every(isKnown);
  return isMap(value) ? [...value.values()].every(isKnown) : value !== UNKNOWN;
}

/** Sets the one value back, where it is written: in a base, a patch, an inline patch, a variable or Helm values. */
function fieldRestorations(
  { current }: ComparedSnapshots,
  { outcome, at, was, restore }: PlacedFinding,
): Restoration[] {
  const manifest = manifestOf(outcome);
  if (!at || !manifest || !restore) return [];
  const { chunk } = manifest;
  // Where the same key held a variable with a default, that is restored and not the value that it stood for.
  const oldChunk = was && chunkOf(objectOf(outcome), was.span);
  const old = oldChunk && was?.node && WrittenYaml.of(oldChunk).at(was.span.start).parsed.root;
  const oldField = old && Field.root(old, undefined, false).find(was.span.start)?.field;
  const isSameKey = oldField?.isPlaceholder && oldField.path === writtenValue(chunk, at)?.place.path;
  const value = isSameKey && oldField.node?.type === 'scalar' ? oldField.node.source : restore.value;
  if (value !== undefined && !isKnown(value)) return [];
  const ways =
    value === undefined
      ? [removeEntry(chunk, at)]
      : [setValue(chunk, at, literalOf(value)), outcome.isDump ? replaceWhole(chunk, at, literalOf(value)) : undefined];
  return ways.flatMap((edits = []) => {
    const intents = edits.flatMap((edit) => edit.intents ?? []);
    const edited = intents[0]?.yaml.chunk;
    if (!(edited instanceof Chunk) || !provenChunk(edited, edits, intents, false)) return [];
    const placed = inOrder(edits).flatMap((edit) => {
      const range = current.locateIn(edited, edit)?.range;
      return range ? { range, newText: edit.text } : [];
    });
    return { uri: edited.uri, edits: placed, isOneValue: true };
  });
}

/** Overwrites a list or a map, for which a dump has no lines to go back to. */
function replaceWhole(chunk: ChunkText, field: Field, value: Literal): Edit[] | undefined {
  const written = writtenValue(chunk, field);
  const { entry, node } = written?.place ?? {};
  if (!written || !entry || !node) return undefined;
  return [
    { start: entry.end, end: node.end, text: `: ${JSON.stringify(value)}`, intents: [{ ...written, field, value }] },
  ];
}

function revert(file: SourceFile, { newStart, newEnd, oldLines }: Hunk): TextEdit {
  const end = lineEndOf(file.text);
  const needsBreak = newStart >= linesOf(file).length && !file.text.endsWith('\n');
  return {
    range: Range.create(newStart, 0, newEnd, 0),
    newText: (needsBreak ? end : '') + oldLines.map((line) => line + end).join(''),
  };
}

/** No fix brings back a line of a Secret, since the editor would show it. `end` is excluded. */
const holdsSecret = (file: SourceFile, start: number, end: number): boolean =>
  Array.from({ length: end - start }, (_, index) => start + index).some((line) => isLineOfSecret(file, line));

/** The deleted files that an object of the baseline was put together from. */
function deletedFiles(sides: ComparedSnapshots, before: KubeObject): EarlierFile[] {
  const { baseline, current, changed } = sides;
  const origins = new Set([...definingUris(sides, before), ...(before.root.node ? originUris(before.root.node) : [])]);
  const folders = buildChain(baseline.workspace, before.build?.id)
    .slice(0, 1)
    .map(({ folder }) => folder);
  const listsOrigin = (uri: string): boolean =>
    isKustomization(uri) && [...origins].some((origin) => isInside(folderOf(uri), origin));
  const hasLostItsBuild = (uri: string): boolean =>
    folders.some((folder) => isInside(folder, uri) && !current.builds.some((build) => build.folder === folder));
  return [...changed].flatMap((uri) => {
    const old = current.sourceFile(uri) ? undefined : baseline.workspace.sourceFile(uri);
    const isNeeded = origins.has(uri) || listsOrigin(uri) || hasLostItsBuild(uri);
    return old && isNeeded && !holdsSecret(old, 0, linesOf(old).length) ? { uri, text: old.text } : [];
  });
}

const isOneLine = ({ range, newText }: TextEdit): boolean =>
  range.end.line - range.start.line <= 1 && newText.trimEnd().split('\n').length === 1;

/** Reverts the hunks of one file: each alone, and then ever more of them, the nearest to `line` first. */
function reverts(sides: ComparedSnapshots, uri: string, line: number): Restoration[] {
  const file = sides.current.sourceFile(uri);
  const distance = ({ newStart, newEnd }: Hunk): number =>
    Math.max(0, newStart - line, line - Math.max(newStart, newEnd - 1));
  const old = sides.baseline.workspace.sourceFile(uri);
  const hunks = (hunksIn(sides, uri) ?? []).filter((hunk) => !old || !holdsSecret(old, hunk.oldStart, hunk.oldEnd));
  const nearestFirst = hunks.toSorted((a, b) => distance(a) - distance(b));
  const edits = file ? nearestFirst.slice(0, MAX_TRIED_HUNKS).map((hunk) => revert(file, hunk)) : [];
  const ways = [...edits.map((edit) => [edit]), ...edits.slice(1).map((_, index) => edits.slice(0, index + 2))];
  return ways.map((way) => ({ uri, edits: way, isOneValue: way.length === 1 && way.every(isOneLine) }));
}

function* candidates(sides: ComparedSnapshots, finding: PlacedFinding): Generator<Restoration> {
  const {
    outcome,
    location: { uri, range },
  } = finding;
  yield* fieldRestorations(sides, finding);
  if (outcome.isDump) return;
  const creates = deletedFiles(sides, objectOf(outcome));
  const others = definingUris(sides, objectOf(outcome)).filter((other) => other !== uri);
  const ways = [...reverts(sides, uri, range.start.line), ...others.flatMap((other) => reverts(sides, other, 0))];
  if (creates.length === 0 || finding.at) yield* ways;
  if (creates.length > 0) for (const way of [...ways, { uri, edits: [] }]) yield { ...way, creates };
}

function titleOf({ restore, at, outcome }: PlacedFinding, { edits, isOneValue }: Restoration): string {
  if (restore?.value !== undefined && isOneValue) return `Restore ${shown(restore.value)}`;
  if (!at) return `Restore ${subjectOf(objectOf(outcome))}`;
  return edits.every(({ newText }) => newText === '') ? `Remove ${labelOf(at)}` : 'Restore these lines';
}

/** Whether the finding is about where the object is or what it is called, and not about its fields. */
const isMoved = ({ outcome: { change } }: PlacedFinding): boolean =>
  ['removal', 'rename', 'handover', 'namespace'].includes(change);

export function restoringFix(sides: ComparedSnapshots, finding: PlacedFinding): PlacedFix[] {
  const { baseline, current } = sides;
  const brokenIn = (version: SourceFile | undefined): number =>
    version?.allChunks.filter(({ broken }) => broken).length ?? 0;
  // The claims of a StatefulSet are made anew for each account, from the same template.
  const isAboutIt = ({ outcome }: PlacedFinding): boolean =>
    objectOf(outcome).root === objectOf(finding.outcome).root &&
    objectOf(outcome).name === objectOf(finding.outcome).name;
  const keyOf = ({ rule, was }: PlacedFinding): string => `${rule.code} ${was?.path}`;
  const others = new Set(findingsBetween(sides).filter(isAboutIt).map(keyOf));
  others.delete(keyOf(finding));
  for (const restoration of candidates(sides, finding)) {
    const { uri } = restoration;
    const file = current.sourceFile(uri);
    if (file && isSignedBySops(file)) continue;
    const text = file && TextDocument.applyEdits(TextDocument.create(uri, 'yaml', 0, file.text), restoration.edits);
    const tried = current.with([{ uri, text }, ...(restoration.creates ?? [])]);
    if (brokenIn(tried.sourceFile(uri)) > brokenIn(file)) continue;
    if (!onlyRestores(baseline, current, tried, manifestOf(finding.outcome))) continue;
    const left = findingsBetween({ ...sides, current: tried, changed: changedUris(baseline, tried) }).filter(isAboutIt);
    // Undoing a rename may bring another edit of the same object to light.
    const isFixed = left.every((other) => others.has(keyOf(other)) || (isMoved(finding) && !isMoved(other)));
    if (!isFixed) continue;
    return [
      {
        uri,
        edits: restoration.edits,
        creates: restoration.creates,
        title: `${titleOf(finding, restoration)}, as in ${baseline.label}`,
        safe: false,
        preferred: false,
      },
    ];
  }
  return [];
}
