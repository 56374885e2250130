import type { Range } from 'vscode-languageserver-types';
import type { Chunk } from '../../model/chunk';
import type { FileView } from '../../workspace/view';
import { addTo } from '../../text/lists';
import { diagnose } from '../diagnoser';
import { findingsIn } from '../file-findings';
import { viewOf } from '../file-view';
import { tryInBuilds } from './build-trial';
import { candidateFor, holdsInText, textsAfter, type CandidateFix } from './trial';

// One fix can uncover another, as a migrated apiVersion does an old field. What is left after that is still reported.
const MAX_ROUNDS = 10;
const MAX_TRIALS = 10;

/** The file's text with every safe fix applied. */
export const fixAll = (file: FileView): string => fixFiles([file]).get(file.uri) ?? file.sourceFile.text;

/** The new texts of those files, all of one snapshot, that have safe fixes. Each round runs the builds for all at once. */
export function fixFiles(files: readonly FileView[]): Map<string, string> {
  const texts = new Map<string, string>();
  let current = files;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const changes = textsAfter(provenInBuilds(current.flatMap(provenInText)));
    if (changes.length === 0) break;
    for (const { uri, text } of changes) texts.set(uri, text);
    const workspace = (current[0] as FileView).workspace.with(changes);
    current = current.map(({ uri, release, isReleaseChosen }) =>
      viewOf(workspace, uri, isReleaseChosen ? release : undefined),
    );
  }
  return texts;
}

/** The first safe fix of each finding that the user has not silenced. */
function safeCandidates(file: FileView): CandidateFix[] {
  const keyOf = (code: string, { start }: Range): string => `${code} ${start.line} ${start.character}`;
  const shown = new Set(diagnose(file).map(({ code, range }) => keyOf(code, range)));
  if (shown.size === 0) return [];
  return [...findingsIn(file)].flatMap(({ finding, range, objects: [object] }) => {
    const fix = object && shown.has(keyOf(finding.rule.code, range)) && finding.fixes?.().find(({ safe }) => safe);
    const candidate = object && fix ? candidateFor(file, object, finding, fix) : undefined;
    return candidate?.safe ? candidate : [];
  });
}

/** A fix that touches the stretch of an earlier one waits for the next round. */
function apart(candidates: readonly CandidateFix[]): CandidateFix[] {
  const startOf = ({ edits }: CandidateFix): number => Math.min(...edits.map(({ start }) => start));
  let reached = -1;
  return candidates
    .toSorted((a, b) => startOf(a) - startOf(b))
    .filter((candidate) => {
      if (startOf(candidate) <= reached) return false;
      reached = Math.max(...candidate.edits.map(({ end }) => end));
      return true;
    });
}

/** Those that hold together. One trial proves thousands of fixes, and halving finds any that fail. */
function passing(
  candidates: readonly CandidateFix[],
  holds: (some: readonly CandidateFix[]) => boolean,
): readonly CandidateFix[] {
  if (candidates.length === 0 || holds(candidates)) return candidates;
  if (candidates.length === 1) return [];
  const half = candidates.length >> 1;
  const first = passing(candidates.slice(0, half), holds);
  const second = passing(candidates.slice(half), holds);
  const both = [...first, ...second];
  return first.length === 0 || second.length === 0 || holds(both) ? both : first;
}

function provenInText(file: FileView): readonly CandidateFix[] {
  const byChunk = new Map<Chunk, CandidateFix[]>();
  for (const candidate of safeCandidates(file)) addTo(byChunk, candidate.chunk, candidate);
  return [...byChunk].flatMap(([chunk, own]) => passing(apart(own), (some) => holdsInText(file, chunk, some)));
}

function holdsInBuilds(candidates: readonly CandidateFix[]): boolean {
  const { holds, otherBuilds } = tryInBuilds(candidates);
  return holds && otherBuilds.size === 0;
}

/** Leaves out the suspects of each trial until the rest hold. */
function withoutSuspects(candidates: readonly CandidateFix[]): readonly CandidateFix[] {
  let rest = candidates;
  for (let trial = 0; trial < MAX_TRIALS && rest.length > 0; trial++) {
    const { holds, suspects, otherBuilds } = tryInBuilds(rest);
    const failing = new Set([...suspects, ...[...otherBuilds.values()].flat()]);
    if (failing.size === 0) return holds ? rest : passing(rest, holdsInBuilds);
    rest = rest.filter((candidate) => !failing.has(candidate));
  }
  return [];
}

/** A sound fix is suspected along with a harmful one in the same resource, so each rule's fixes get a trial of their own. */
function provenInBuilds(candidates: readonly CandidateFix[]): readonly CandidateFix[] {
  const together = withoutSuspects(candidates);
  if (together.length > 0) return together;
  const byRule = new Map<string, CandidateFix[]>();
  for (const candidate of candidates) addTo(byRule, candidate.finding.rule.code, candidate);
  for (const own of byRule.size > 1 ? byRule.values() : []) {
    const proven = withoutSuspects(own);
    if (proven.length > 0) return proven;
  }
  return [];
}
