// From the fixes that a rule proposes to those that are proven to do what they say, and nothing else.
import type { TextEdit } from 'vscode-languageserver-types';
import { isPatch } from '../../model/certainty';
import { Chunk } from '../../model/chunk';
import { applyEdits, inOrder, type Edit, type Intent } from '../../model/edits';
import { isDerived, type KubeObject } from '../../model/objects';
import { isSignedBySops } from '../../model/sops';
import type { SourceFile } from '../../model/source-file';
import { WrittenYaml } from '../../model/written-fields';
import type { Fix } from '../../rules/rule';
import { addTo } from '../../text/lists';
import { listed } from '../../text/wording';
import type { FileView } from '../../workspace/view';
import { checkObject, checkText, type Finding } from '../findings';
import { aliasesReached, copiesOf, writeOut } from './aliases';
import { keepsTemplate, overlap, provenChunk } from './proof';
import { deployedWarning, editsDeclarer } from './warnings';
import { findingsFor } from '../object-findings';

/** A fix that has passed the checks that need no second parse. */
export interface CandidateFix extends Required<Pick<Fix, 'title' | 'safe' | 'preferred'>>, Pick<Fix, 'warning'> {
  /** The file of the finding. */
  readonly file: FileView;
  readonly object: KubeObject;
  readonly finding: Finding;
  /** Where the edits are made, which for a built object may be another file than that of the finding. */
  readonly chunk: Chunk;
  readonly sourceFile: SourceFile;
  readonly edits: readonly Edit[];
  readonly intents: readonly Intent[];
}

const aliasedErrors = new WeakMap<FileView, Map<Chunk, Map<string, number>>>();

/** How many places get the very same error from this value, through an alias. */
function countEchoes(file: FileView, chunk: Chunk, { span, message }: Finding): number {
  const byChunk = aliasedErrors.get(file) ?? new Map<Chunk, Map<string, number>>();
  const counts = byChunk.get(chunk) ?? new Map<string, number>();
  for (const object of byChunk.has(chunk) ? [] : chunk.objects) {
    for (const other of findingsFor(file)(file.workspace, object).value) {
      const key = `${other.anchor?.start} ${other.message}`;
      if (other.anchor && other.severity === 'error') counts.set(key, (counts.get(key) ?? 0) + 1);
    }
  }
  aliasedErrors.set(file, byChunk.set(chunk, counts));
  return counts.get(`${span.start} ${message}`) ?? 0;
}

/** An alias shares the repair if it shares the error. Any other gets a copy of the old value, which is the user's call. */
function throughAliases(file: FileView, candidate: CandidateFix): CandidateFix | undefined {
  const { intents, chunk, finding, edits, title } = candidate;
  const uses = aliasesReached(intents);
  const [only, another] = intents;
  if (uses.length === 0 || !only) return candidate;
  const copies = another || only.value === undefined ? [] : copiesOf(only);
  if (copies.length > 0 && copies.length === countEchoes(file, chunk, finding))
    return { ...candidate, intents: [only, ...copies] };
  const written = writeOut(uses);
  const names = [...new Set(uses.map(({ alias }) => chunk.text.slice(alias.start, alias.end)))];
  return (
    written && {
      ...candidate,
      title: `${title}, and write out ${listed(names, 'and')} so that its other uses stay as they are`,
      edits: [...edits, ...written],
      safe: false,
    }
  );
}

export function candidateFor(file: FileView, object: KubeObject, finding: Finding, fix: Fix): CandidateFix | undefined {
  const { title, edits = [] } = fix;
  const intents = edits.flatMap((edit) => edit.intents ?? []);
  const [yaml, otherYaml] = new Set(intents.map((intent) => intent.yaml));
  // A finding in a branch of a template comes from a variant of the object's chunk, which has the same text.
  const chunk = !isDerived(object) && yaml?.text === object.chunk.text ? object.chunk : yaml?.chunk;
  if (!yaml || otherYaml || !(chunk instanceof Chunk)) return undefined;
  const sourceFile = chunk.uri === file.uri ? file.sourceFile : file.workspace.sourceFile(chunk.uri);
  if (!sourceFile || isSignedBySops(sourceFile) || !file.workspace.locateIn(chunk, { start: 0, end: 0 }))
    return undefined;
  const warning = fix.warning ?? (fix.acceptedAsUpdate ? undefined : deployedWarning(object, finding, intents, file));
  const safe = fix.safe === true && !warning && sourceFile === file.sourceFile && !editsDeclarer(object, intents);
  const preferred = (fix.preferred ?? fix.safe ?? false) && !warning;
  const candidate = throughAliases(file, {
    title,
    safe,
    preferred,
    warning,
    file,
    object,
    finding,
    chunk,
    sourceFile,
    edits,
    intents,
  });
  return candidate && !overlap(candidate.edits) && keepsTemplate(yaml, candidate.edits, intents)
    ? candidate
    : undefined;
}

export const textEditsOf = ({ workspace }: FileView, chunk: Chunk, edits: readonly Edit[]): TextEdit[] =>
  inOrder(edits).flatMap((edit) => {
    const range = workspace.locateIn(chunk, edit)?.range;
    return range ? { range, newText: edit.text } : [];
  });

/** The texts of the files that candidates edit, with all of them made. */
export function textsAfter(candidates: readonly CandidateFix[]): { uri: string; text: string }[] {
  const editsByFile = new Map<SourceFile, Edit[]>();
  for (const { file, sourceFile, chunk, edits } of candidates) {
    const { lines } = sourceFile;
    for (const { range, newText } of textEditsOf(file, chunk, edits))
      addTo(editsByFile, sourceFile, {
        start: lines.offsetAt(range.start),
        end: lines.offsetAt(range.end),
        text: newText,
      });
  }
  return Array.from(editsByFile, ([{ uri, text }, edits]) => ({ uri, text: applyEdits(text, edits) }));
}

function countErrors(chunk: Chunk, file: FileView): number {
  const findings = [...checkText(chunk), ...chunk.objects.flatMap((object) => checkObject(object, file))];
  return findings.filter(({ severity }) => severity === 'error').length;
}

/** Whether candidates for one chunk, all made at once, change its text as they intend and add no error. */
export function holdsInText(file: FileView, chunk: Chunk, candidates: readonly CandidateFix[]): boolean {
  const changed = provenChunk(
    chunk,
    candidates.flatMap(({ edits }) => edits),
    candidates.flatMap(({ intents }) => intents),
    candidates.some(({ object }) => isPatch(object)),
  );
  if (!changed) return false;
  return candidates.some(({ object }) => isDerived(object)) || countErrors(changed, file) <= countErrors(chunk, file);
}

/** For edits that say nothing of their intent, as those for a syntax error cannot. They must at least lose nothing. */
export function losesNothing(chunk: Chunk, edits: readonly Edit[]): boolean {
  const yaml = WrittenYaml.of(chunk);
  const added = edits.map(({ text }) => text).join('\n');
  const comments = edits.flatMap((edit) => yaml.commentsIn(edit));
  return (
    !overlap(edits) &&
    keepsTemplate(yaml, edits, []) &&
    comments.every(({ start, end }) => added.includes(chunk.text.slice(start, end)))
  );
}
