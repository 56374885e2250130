import type { Range } from 'vscode-languageserver-types';
import type { Chunk } from '../../model/chunk';
import type { FileView } from '../../workspace/view';
import { addTo } from '../../text/lists';
import { diagnose } from '../diagnoser';
import { findingsIn } from '../file-findings';
import { withText } from '../file-view';
import { candidateFor, holdsInText, textAfter, trialBuilds, type Candidate } from './trial';

// One fix can uncover another, as a migrated apiVersion does an old field. What is left after that is still reported.
const MAX_ROUNDS = 10;

/** The file's text with every safe fix applied. */
export function fixAll(file: FileView): string {
  let current = file;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const fixes = provenFixes(current);
    if (fixes.length === 0) break;
    current = withText(current, textAfter(current, current.sourceFile, fixes));
  }
  return current.sourceFile.text;
}

/** The first safe fix of each finding that the user has not silenced. */
function safeCandidates(file: FileView): Candidate[] {
  const keyOf = (code: string, { start }: Range): string => `${code} ${start.line} ${start.character}`;
  const shown = new Set(diagnose(file).map(({ code, range }) => keyOf(code, range)));
  return [...findingsIn(file)].flatMap(({ finding, range, objects: [object] }) => {
    const fix = object && shown.has(keyOf(finding.rule.code, range)) && finding.fixes?.().find(({ safe }) => safe);
    const candidate = object && fix ? candidateFor(file, object, finding, fix) : undefined;
    return candidate?.safe ? candidate : [];
  });
}

/** A fix that touches the stretch of an earlier one waits for the next round. */
function apart(candidates: readonly Candidate[]): Candidate[] {
  const startOf = ({ edits }: Candidate): number => Math.min(...edits.map(({ start }) => start));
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
  candidates: readonly Candidate[],
  holds: (some: readonly Candidate[]) => boolean,
): readonly Candidate[] {
  if (candidates.length === 0 || holds(candidates)) return candidates;
  if (candidates.length === 1) return [];
  const half = candidates.length >> 1;
  const first = passing(candidates.slice(0, half), holds);
  const second = passing(candidates.slice(half), holds);
  const both = [...first, ...second];
  return first.length === 0 || second.length === 0 || holds(both) ? both : first;
}

function provenFixes(file: FileView): readonly Candidate[] {
  const byChunk = new Map<Chunk, Candidate[]>();
  for (const candidate of safeCandidates(file)) addTo(byChunk, candidate.chunk, candidate);
  const inText = [...byChunk].flatMap(([chunk, own]) => passing(apart(own), (some) => holdsInText(file, chunk, some)));
  return passing(inText, (some) => trialBuilds(file, some)?.length === 0);
}
